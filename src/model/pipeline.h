#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/name.h"
#include "base/recorded.h"
#include "model/operators.h"
#include "model/verdict.h"

// What the SQL says, as plain values. Verdicts, schedules and costs are worked out from this alone, so a what-if is a
// changed copy.
namespace dtplan::model {

inline constexpr int permanent_fail_safe_days = 7;

struct Lag {
  enum class Kind { none, downstream, duration, unknown };  // unknown: a placeholder, or not readable

  Kind kind = Kind::none;
  double seconds = 0;
  std::string written;  // without quotes
  Span span;            // the whole option
};

enum class State { active, suspended, manual, dropped };  // manual: SCHEDULER = DISABLE

// Something that a table reads, directly or through views. It is listed twice if it is read both with and without a
// refresh boundary.
struct Input {
  enum class Kind { source, dynamic_table };

  Kind kind = Kind::source;
  std::size_t index = 0;                   // of Pipeline::sources or Pipeline::tables
  bool boundary = false;                   // read through DYNAMIC_TABLE_REFRESH_BOUNDARY
  Span span;                               // the reference in the table's own definition
  Confidence match = Confidence::certain;  // likely when a database was unknown or a placeholder
};

// Whether Snowflake can derive a unique key for the table, as from GROUP BY. With one, an incremental table may read it
// even when it is FULL. `possible` means that dtplan cannot tell.
enum class Key { none, derived, possible };

struct Table {
  std::string project;
  Name name;
  Span span;                    // of the name
  Span statement;               // the whole definition
  std::size_t object = 0;       // its id in the catalog
  std::string_view query_text;  // the rendered SQL after AS, in the parsed script

  State state = State::active;  // as set on this table; a suspended upstream table is not reflected here
  Span stopped_at;              // the statement that suspends or drops it
  bool superseded = false;      // a duplicate that lost to another definition: checked, but not listed

  std::optional<Mode> declared_mode = Mode::automatic;  // null for a placeholder or a wrong word
  std::string declared_mode_written = "AUTO";
  Span mode_span;  // the whole option, if it was written
  Lag lag;
  std::optional<std::size_t> warehouse;  // an index of Pipeline::warehouses
  std::optional<std::size_t> initialization_warehouse;
  bool transient = false;             // itself, or by its schema or database
  std::optional<int> retention_days;  // its own or inherited
  bool iceberg = false;
  bool stored_outside = false;            // on an external volume, which has no fail-safe
  bool altered = false;                   // an ALTER changed it, so `statement` is incomplete
  bool custom = false;                    // REFRESH USING
  bool frozen = false;                    // has a frozen region
  bool managed_by_dbt = false;            // dbt refreshes a manual table on each run, and does not support ADAPTIVE
  bool replaced_on_every_run = false;     // CREATE OR REPLACE in an always-run script
  bool may_have_unread_consumer = false;  // an unreadable definition names this table, or a view over it
  Key key = Key::none;
  std::optional<Recorded::Size> recorded_size;

  std::vector<Input> inputs;
  std::vector<std::size_t> dependencies;  // see Pipeline::dependencies_of
  std::vector<std::size_t> view_runs;     // dependencies that start a chain in Pipeline::next_plain_views
  std::vector<std::pair<std::string, Span>> replaced_inputs;  // direct inputs that dbt replaces on every run
  Operators operators;
  std::vector<Reason> obstacles;  // in its own definition and its views, whatever the mode

  Outcome outcome;  // set by refresh::decide
};

struct Source {
  Name name;
  Span span;                           // where the project defines it; none for an outside table
  bool replaced_on_every_run = false;  // the source is replaced, or a view through which it is read
  Recorded recorded;
};

struct Option {
  std::string value;  // without quotes, in the user's letter case
  Span span;
};

struct Warehouse {
  std::string name;                       // as Snowflake stores it: upper case unless it was quoted
  Span span;                              // where the project defines it; none when nothing does
  std::map<std::string, Option> options;  // by upper-case name, after every ALTER
};

struct Tasks;  // see tasks.h

struct Pipeline {
  std::vector<Table> tables;  // by project, then name
  std::vector<Source> sources;
  std::vector<Warehouse> warehouses;    // those defined or used, by name
  std::vector<Finding> compile_errors;  // of all but the dynamic tables
  std::shared_ptr<const Tasks> tasks;   // may be null
  // From a view's catalog id to the next one's; see refresh/view_runs.h.
  std::map<std::size_t, std::size_t> next_plain_views;

  // The catalog's ids of the table and of all that it reads or calls.
  std::vector<std::size_t> dependencies_of(const Table& table) const;
};

}  // namespace dtplan::model
