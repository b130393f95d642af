#pragma once

#include "model/pipeline.h"

namespace dtplan::model {

// The times of a CRON schedule.
struct RunTimes {
  double period = 0;           // in seconds
  std::vector<double> phases;  // when each run starts, as a fraction of the period; sorted
};

struct Task {
  struct Write {
    enum class Kind { metadata, appends, changes, rewrites };

    std::size_t source = 0;
    Kind kind = Kind::metadata;
    std::optional<std::size_t> origin;  // the source whose rows it takes by CLONE, SWAP or RENAME
    bool discards = false;              // by TRUNCATE, DROP or a replacement
    bool leaves_nothing = false;        // the run ends with the table dropped or renamed

    bool loads() const { return kind != Kind::metadata || origin; }
  };

  std::string project;
  Name name;
  Span span;  // of the name
  Span statement;
  std::size_t object = 0;       // its id in the catalog
  State state = State::active;  // suspended too when its root is; manual when only EXECUTE TASK starts its graph
  Span stopped_at;              // the statement that suspends or drops it or its root

  std::optional<std::size_t> warehouse;  // an index of Pipeline::warehouses; null for a serverless task
  std::string serverless_size;           // as written; empty for the default

  // The timing of its task graph. If both are null, it is not known when the task runs.
  std::optional<double> every_seconds;    // the mean time between scheduled runs
  std::optional<double> trigger_seconds;  // the least time between runs that a stream triggers
  double longest_gap_seconds = 0;
  std::shared_ptr<const RunTimes> times;  // null when the runs are evenly spaced, starting at midnight

  std::size_t root = 0;  // `root` and `parents` index Tasks::all, and come no later than this task
  std::vector<std::size_t> parents;

  std::vector<Input> gates;    // the sources of the streams that WHEN tests, if it tests nothing else
  std::vector<Input> changes;  // read through streams
  std::vector<Input> scans;
  std::vector<Input> unloads;  // written whole to files
  std::vector<Write> writes;
  std::vector<std::size_t> refreshes;  // indexes of Pipeline::tables
  std::size_t statements = 0;          // how many of its statements need a warehouse
  bool may_take_warehouse = false;     // it calls a procedure or runs a SELECT, even if `statements` is 0
  bool calls_ai = false;
  bool opaque = false;

  bool runs() const { return state == State::active && (every_seconds || trigger_seconds); }
};

// How a table that is not dynamic keeps its history.
struct Stored {
  std::size_t object = 0;
  bool temporary = false;
  bool transient = false;
  int retention_days = 1;
  int fail_safe_days = permanent_fail_safe_days;
  std::optional<std::size_t> clone_of;  // an index of Pipeline::sources
  bool piped = false;                   // a pipe loads it
};

struct Tasks {
  std::vector<Task> all;                // parents first
  std::vector<std::size_t> flow_order;  // parents first, and writers before readers except in a cycle
  std::vector<std::optional<Stored>>
      sources;  // indexed like Pipeline::sources; null for what the project does not make
};

inline const Tasks& tasks_of(const Pipeline& pipeline) {
  static const Tasks none;
  return pipeline.tasks ? *pipeline.tasks : none;
}

}  // namespace dtplan::model
