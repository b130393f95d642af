#pragma once

#include "catalog/session.h"

namespace dtplan::catalog {

struct Object;
struct Cadence;

using Options = std::map<std::string, ast::Option, std::less<>>;

struct Policy {
  ast::Policy::Kind kind = ast::Policy::Kind::other;
  Name name;
  std::string column;  // for a masking or projection policy
  Span span;
};

// A name in a definition, and what had that name when the definition ran.
struct Link {
  Object* object = nullptr;
  Span span;
  Confidence match = Confidence::certain;
  std::uint32_t order = 0;
};

// The statement that replaced, dropped or swapped an object.
struct Removal {
  enum class How { replaced, dropped, swapped };

  How how = How::replaced;
  Span span;
  const project::Script* script = nullptr;
  LogPosition position;
};

struct Task {
  std::vector<Link> after;
  std::optional<Link> finalizes;
  const ast::Expression* when = nullptr;
  bool started = false;
  bool ever_started = false;
  bool enables_dependents = false;  // SYSTEM$TASK_DEPENDENTS_ENABLE was called on it
  bool executed = false;            // by EXECUTE TASK
  Span suspended_at;

  // Known once every script has run.
  Object* root = nullptr;    // null in or below a cycle
  Object* graph = nullptr;   // the task graph object of which it is the root
  std::optional<Label> cut;  // the DROP or REPLACE that left it with no parent
  const Cadence* cadence = nullptr;
};

// A definition with every later ALTER applied, or a stand-in. A stand-in records a name that a history (one file, or a
// project's migrations) uses but does not define. An object outside any schema, such as a warehouse, has only
// `name.object`; a schema has `name.database` too.
struct Object {
  std::size_t id = 0;
  Kind kind = Kind::table;
  Name name;
  Span span;  // of the name
  Span statement;
  Session session;
  LogPosition position;  // CREATE OR ALTER leaves its `order` as it was
  bool defined = false;
  bool local = false;                       // created by a task or procedure at run time
  const ast::Create* written = nullptr;     // its CREATE; null for a stand-in, or if `define` is set
  const ast::Create* definition = nullptr;  // `written`, or for a cloned dynamic table its source's
  const ast::Define* define = nullptr;
  Name home;  // where the definition's own unqualified names are looked up
  std::optional<Label> unreadable;

  std::vector<ast::ColumnDefinition> columns;
  bool columns_complete = false;
  std::vector<const ast::Alter::Change*> column_changes;  // the ALTERs that add, drop, rename or redefine columns
  std::vector<ast::Key> keys;
  Options options;  // LAG is stored as TARGET_LAG
  std::vector<Policy> policies;
  const ast::Expression* frozen = nullptr;
  Span frozen_keyword;
  Span clustered;
  const ast::Expression* body = nullptr;     // a function's or a policy's
  const ast::Body* program = nullptr;        // what a task, a procedure or a pipe runs
  std::vector<std::string> parameter_types;  // a procedure's or a function's

  bool altered = false;  // in its options, columns or policies
  bool columns_altered = false;
  bool key_dropped = false;  // ALTER dropped a constraint, which may be any of `keys`
  bool suspended = false;
  Span suspended_at;  // the ALTER that suspended it; empty for a clone, which starts suspended

  // CREATE OR ALTER keeps the fields in this group.
  Object* schema = nullptr;  // this and `database` are null unless its own history defines them
  Object* database = nullptr;
  std::optional<Link> source;           // what a stream is on, or what a clone copies
  const ast::Create* stream = nullptr;  // the CREATE STREAM that says what it is on
  std::vector<Link> bound;              // the tables, views, stages and formats whose replacement breaks it
  std::string owner_role;               // empty unless USE ROLE or GRANT OWNERSHIP names it
  std::vector<Label> grants;            // each GRANT on it, with the role's name
  std::unique_ptr<Task> task;
  std::vector<Removal> removals;
  Object* replaced = nullptr;            // the object that its OR REPLACE replaced
  const Object* clashes_with = nullptr;  // an object of another kind that had its name when it was created

  bool dropped = false;                   // its own history dropped or replaced it
  const Object* superseded_by = nullptr;  // a later definition of its name
  bool defined_twice = false;             // another file defines the name too, and this one won
  bool contested = false;                 // another file defines or drops it too, whichever won
  Link current;  // the object that has its name in the end: itself, unless it is a stand-in or was redefined

  void set(ast::Option option, const Session& in);
  const ast::Option* option(std::string_view key) const;
  bool is_true(std::string_view key) const;
  std::optional<long long> number(std::string_view key) const;

  const ast::Identifier* modifier(std::string_view word) const { return written ? written->modifier(word) : nullptr; }
  project::Deployment deployment() const { return session.script->deployment; }
  std::string quoted() const { return '`' + name.text() + '`'; }
  bool is_temporary() const { return written && written->temporary(); }
  bool is_table() const { return kind <= Kind::hybrid_table; }
  bool has_query() const { return kind == Kind::view || kind == Kind::dynamic_table; }
  bool has_key() const { return !keys.empty() && !key_dropped; }

  bool counts() const { return defined && !local && current.object == this; }  // the name's final definition
  bool is_live() const { return counts() && !dropped; }
  bool is_worth_checking() const { return defined && (is_live() || !position.applied); }

  // Whether a later statement of its own script always replaces it.
  bool is_overwritten() const;

  // The first removal after `earlier`, in the same history.
  const Removal* removed_after(const LogPosition& earlier) const;
};

// Builds an object from its CREATE alone. The replay adds the links to other objects.
Object object_from(const ast::Create& create, Span statement, const Session& session, LogPosition position = {});
Object object_from(const ast::Define& define, Span statement, const Session& session, LogPosition position = {});

// The object that a stand-in was matched to, or `object` itself if it is a definition.
inline const Object& referent_of(const Object& object) { return *(object.defined ? &object : object.current.object); }

// A stream's source, once every script has run.
Link source_of(const Object& stream);

// The object's session, with its own database and schema as the current ones. Names in its definition are read in this.
Session home_of(const Object& object);

std::string_view to_string(Kind kind);
std::string_view to_string(Removal::How how);

}  // namespace dtplan::catalog
