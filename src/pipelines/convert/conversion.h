#pragma once

#include <expected>
#include <functional>

#include "pipelines/dataflow.h"
#include "resolve/resolve.h"

namespace dtplan::pipelines {

// A dynamic table that would do a task's work.
struct Conversion {
  enum class Shape { rebuild, append, latest_row };

  Shape shape = Shape::rebuild;
  const Object* task = nullptr;
  const Object* target = nullptr;
  std::vector<std::string> columns;  // as Snowflake stores the names; empty when the query names them
  std::string query;
  double lag_seconds = 0;
  bool follows_deletes = false;  // the task deletes from its target what was deleted from its source
  bool source_has_no_updates = false;
  std::vector<std::string> differences;  // each a sentence
};

// Lets the caller spell the query differently, for example with the template's own placeholders.
struct Wording {
  std::string statement;  // in place of the rendered DML, or of a CREATE TABLE's query
  std::function<std::string(const Object&)> name = [](const Object& object) { return object.name.text(); };
};

// Whether the task's last statement reads a stream whose source is never updated.
bool reads_no_updates(const Object& task, const Dataflow& dataflow, const settings::Settings& settings);

// Converts the task, or returns why a dynamic table cannot do its work, such as "it loads or unloads files".
std::expected<Conversion, std::string> convert(const Object& task, const Dataflow& dataflow,
                                               const resolve::Resolved& resolved, bool source_has_no_updates,
                                               const Wording& wording = {});

}  // namespace dtplan::pipelines
