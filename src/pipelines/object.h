#pragma once

#include "calendar/schedule.h"
#include "catalog/object.h"
#include "sql/ast/command.h"

namespace dtplan::pipelines {

// Up to `stream` they share their names.
enum class Kind {
  table,
  dynamic_table,
  external_table,
  hybrid_table,
  view,
  materialized_view,
  semantic_view,
  stream,
  task,
  task_graph,
  procedure,
  stage,
  file_format,
  pipe,
  integration,
  account,
  schema,
  database,
};

std::string_view to_string(Kind kind);
std::optional<Kind> kind_of(ast::ObjectKind kind);
Kind kind_of(ast::Define::Thing thing);

// Where and when a statement runs.
struct Site {
  Span statement;
  catalog::Session session;
  std::string role;         // empty when no USE ROLE came before
  std::size_t history = 0;  // one loose file, or all of a project's migrations
  std::size_t order = 0;
  bool ordered = false;  // false in a dump, in a declared state, and in a block that branches
  bool applied = false;  // a versioned migration that later ones follow, which nobody can edit

  bool precedes(const Site& later) const {
    return ordered && later.ordered && history == later.history && order < later.order;
  }
  project::Deployment deployment() const { return session.script->deployment; }
};

struct Object;

// A name in a definition, and what had that name when the definition ran.
struct Link {
  Object* object = nullptr;
  Span span;
  Confidence match = Confidence::certain;
  std::size_t order = 0;
};

// The moment at which an object stopped being what its name meant.
struct Removal {
  enum class How { replaced, dropped, swapped };

  How how = How::replaced;
  Span span;
  Site site;
};

std::string_view to_string(Removal::How how);

class Options {
 public:
  void set(const ast::Option& option, const catalog::Session& session);
  void inherit(const Options& other) { all_.insert(other.all_.begin(), other.all_.end()); }
  void unset(const std::string& key) { all_.erase(key); }
  const ast::Option* find(std::string_view key) const;
  bool is_true(std::string_view key) const;
  std::optional<long long> number(std::string_view key) const;
  const std::map<std::string, ast::Option, std::less<>>& all() const { return all_; }

 private:
  std::map<std::string, ast::Option, std::less<>> all_;
};

std::optional<long long> number_in(const ast::Option& option);

inline constexpr double seconds_per_day = 86400;

struct Cadence {
  calendar::Schedule schedule;
  double runs_per_day = 0;
  double longest_gap_seconds = 0;

  double mean_gap_seconds() const { return schedule.cron ? seconds_per_day / runs_per_day : schedule.interval_seconds; }
};

inline constexpr std::size_t most_tasks_in_graph = 1000;
inline constexpr std::size_t most_neighbours = 100;  // parents of one task, or children

struct Task {
  std::vector<Link> after;
  std::optional<Link> finalizes;
  const ast::Expression* when = nullptr;
  bool started = false;
  bool ever_started = false;
  bool enables_dependents = false;  // asked of a task that another file defines
  bool executed = false;            // by EXECUTE TASK
  Span suspended_at;

  // Settled once every script has run.
  std::vector<Object*> parents;  // for a finalizer, its root
  std::vector<Object*> children;
  std::vector<Link> gates;   // the streams that WHEN tests
  Object* root = nullptr;    // null in or below a cycle
  Object* graph = nullptr;   // the task graph object of which it is the root
  std::optional<Label> cut;  // where it lost its last parent
  const Cadence* cadence = nullptr;
};

// A definition with every later ALTER applied, or a stand-in for a name that its own history does not define.
struct Object {
  std::size_t id = 0;
  Kind kind = Kind::table;
  Name name;
  Span span;  // of the name
  Site site;
  bool defined = false;
  bool local = false;  // made by a body when it runs
  const ast::Create* create = nullptr;
  const ast::Define* define = nullptr;
  Options options;
  bool temporary = false;
  bool has_key = false;
  bool columns_altered = false;
  Span clustered;
  Object* schema = nullptr;
  Object* database = nullptr;

  std::optional<Link> source;           // a stream's, or what a clone copies
  const ast::Create* stream = nullptr;  // the CREATE STREAM that says what it is on
  std::vector<Link> bound;              // all that it is tied to by identity: tables and views, a stage, a file format
  const ast::Body* body = nullptr;
  std::vector<std::string> parameter_types;
  std::vector<Label> grants;  // to roles
  std::unique_ptr<Task> task;

  std::vector<Removal> removals;
  Object* replaced = nullptr;  // what OR REPLACE took the name from
  bool gone = false;
  bool contested = false;  // another loose file defines or drops it too
  Link current;            // what has its name in the end: itself, unless it is a stand-in or was defined again

  const ast::Identifier* modifier(std::string_view word) const { return create ? create->modifier(word) : nullptr; }
  bool counts() const { return defined && !local && current.object == this; }  // though a loose script may drop it
  bool is_live() const { return counts() && !gone; }
  bool is_worth_checking() const { return defined && (is_live() || !site.applied); }
  bool is_table() const { return kind <= Kind::hybrid_table; }
  std::string quoted() const { return '`' + name.text() + '`'; }

  // The first removal after `earlier`, in the same history.
  const Removal* removed_after(const Site& earlier) const;
};

// What a CREATE says, apart from the names in it.
Object describe(const ast::Create& create, Kind kind, const Site& site);
Object describe(const ast::Define& define, const Site& site);

Name qualified(const catalog::Session& session, const ast::ObjectName& name, Kind kind);

}  // namespace dtplan::pipelines
