#pragma once

#include "catalog/index.h"

namespace dtplan::catalog {

// The state of a task just after a statement that names it.
struct TaskState {
  Options options;               // empty unless the statement changed its definition
  std::vector<Object*> parents;  // its parents before the statement, followed by those after it
  std::vector<Object*> parents_after;
  bool is_finalizer = false;
};

// An entry of the catalog's log: one thing that a script's statement did.
struct Action {
  enum class Verb {
    create,
    redefine,  // CREATE OR ALTER of what exists
    copy,      // CLONE or LIKE: `other` is made from the object
    alter,
    rename,
    swap,  // with `other`
    drop,
    undrop,  // `object` is null if nothing was dropped; `other` is what already has the name, if anything
    grant,   // `object` is null for a grant on everything in a schema or database
    execute,
    enable,  // resumes a task and its descendants
    write,
    run,  // a query, DML, a call or a block: what it reads and writes is for the caller to trace
  };

  Verb verb = Verb::run;
  const ast::Statement* statement = nullptr;
  Session session;
  LogPosition position;
  Kind kind = Kind::table;
  const ast::ObjectName* name = nullptr;
  Object* object = nullptr;  // as found in its own history: may be a stand-in, or null for a write
  Match target;              // the definition that the name means, in any file; its `object` may be null
  Object* other = nullptr;
  Span no_retention;  // for UNDROP, the setting that made the retention 0 at the drop
  std::unique_ptr<const TaskState> task;
  bool is_last = true;  // no later statement changes the object's definition

  const ast::Define* define() const { return statement->as<ast::Define>(); }
  bool is_move() const { return verb == Verb::rename || verb == Verb::swap || verb == Verb::undrop; }
  bool is_worth_checking() const { return !position.applied || (is_last && object->is_live()); }

  std::span<const ast::Option> options() const;  // the options that the statement sets, as written
  Span place() const;                            // where to report a rename, swap or undrop
};

}  // namespace dtplan::catalog
