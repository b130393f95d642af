#pragma once

#include "analysis/conversions.h"
#include "model/tasks.h"
#include "pipelines/accessed.h"
#include "pipelines/retention.h"
#include "pipelines/streams.h"

namespace dtplan::analysis {

using Objects = std::vector<const catalog::Object*>;

// Everything that an analysis holds about one of model::Tasks::all.
struct TaskView {
  TaskView(const Analysis& whole, std::size_t index);

  const Analysis& analysis;
  const model::Task& task;
  const catalog::Object& object;
  const pipelines::Run& run;
  const cost::TaskResult& result;
  const std::optional<cost::Range>& credits;
  const Fit& fit;

  std::string_view state() const;
  std::optional<std::string> warehouse() const;
  std::optional<std::string> schedule() const;  // its own, as written
  Objects parents() const;
  Objects children() const;
  Objects gates() const;
  pipelines::Accessed accessed() const { return pipelines::accessed_by(run); }
  std::string when() const;  // for people: "every 5 minutes", "after LOAD"
};

struct StreamView {
  StreamView(const Analysis& whole, const catalog::Object& stream);

  const catalog::Object* source;
  std::string_view mode;
  pipelines::Window window;
  Objects consumers;                          // tasks, and procedures that nothing calls
  std::vector<Span> statements;               // the statements in scripts that consume it
  std::optional<double> longest_gap_seconds;  // between the runs of its most frequent consuming task

  std::optional<double> stale_after_seconds() const;
  // Meaningful only if both figures are known.
  bool is_consumed_in_time() const { return longest_gap_seconds < stale_after_seconds(); }
};

// A table that is not dynamic.
struct StoredView {
  StoredView(const Analysis& whole, std::size_t source);

  const Analysis& analysis;
  const model::Stored& stored;
  const catalog::Object& object;
  const cost::Storage& storage;
  const settings::Source& known;
  Objects writers;
  std::vector<Span> statements;

  std::string_view type() const;  // "permanent", "transient", "temporary" or "hybrid"
  int retention_days() const;
  Span retention_set_at() const;
  double dollars() const;
};

const pipelines::Dataflow& dataflow_of(const Analysis& analysis);

// The objects in the PATHs. Tasks of the same task graph are kept together.
std::vector<std::size_t> listed_tasks(const Analysis& analysis);
Objects listed_streams(const Analysis& analysis);
std::vector<std::size_t> listed_stored(const Analysis& analysis);

std::size_t task_index(const Analysis& analysis, const catalog::Object& task);  // an index into model::Tasks::all

// An index of Pipeline::sources. Null for a table that has no model::Stored.
std::optional<std::size_t> stored_index(const Analysis& analysis, const catalog::Object& table);

}  // namespace dtplan::analysis
