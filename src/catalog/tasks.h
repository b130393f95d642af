#pragma once

#include "calendar/schedule.h"
#include "catalog/object.h"

namespace dtplan::catalog {

inline constexpr double seconds_per_day = 86400;
inline constexpr std::size_t most_tasks_in_graph = 1000;
inline constexpr std::size_t most_neighbours = 100;  // Snowflake's limit on a task's parents, and on its children

struct Cadence {
  calendar::Schedule schedule;
  double runs_per_day = 0;
  double longest_gap_seconds = 0;

  double mean_gap_seconds() const { return schedule.cron ? seconds_per_day / runs_per_day : schedule.interval_seconds; }
};

struct Gate {
  const Object* object = nullptr;
  Span span;
  Confidence match = Confidence::certain;
};

// The task or task graph object whose schedule and options govern a task. Null in a cycle.
const Object* driver_of(const Object& task);

// A task's own option, or else what TASK_DEFAULTS gives it.
const ast::Option* task_option(const Object& task, std::string_view key);

}  // namespace dtplan::catalog
