#pragma once

#include "catalog/catalog.h"

namespace dtplan::pipelines {

using catalog::Action;
using catalog::Cadence;
using catalog::Days;
using catalog::Edge;
using catalog::Gate;
using catalog::Kind;
using catalog::Link;
using catalog::LogPosition;
using catalog::lookup;
using catalog::Lookup;
using catalog::most_neighbours;
using catalog::most_tasks_in_graph;
using catalog::Object;
using catalog::Removal;
using catalog::seconds_per_day;
using catalog::Task;
using catalog::to_string;

// A table, view or stream that a statement names, or reaches through a view.
struct Access {
  const Object* object = nullptr;
  Span span;
  Confidence match = Confidence::certain;
  const ast::Moment* moment = nullptr;
  bool through_view = false;
};

// One statement of a run, with its names resolved.
struct Step {
  enum class Effect { none, appends, changes, rewrites, creates, replaces, drops, swaps };

  const ast::Statement* statement = nullptr;
  const ast::Dml* dml = nullptr;
  Span head;
  Effect effect = Effect::none;
  std::vector<Access> reads;
  std::vector<Access> targets;
  const Object* made = nullptr;        // what a CREATE defines
  const Object* stage = nullptr;       // the named stage, or the table of the table stage, that it reads or unloads to
  const Object* renamed_to = nullptr;  // a table's new name
  std::vector<const Object*> refreshed;  // by ALTER DYNAMIC TABLE ... REFRESH
  bool consumes = false;                 // it advances the offsets of the streams among `reads`
  bool is_ddl = false;
  bool conditional = false;
  std::string needs_caller;

  catalog::Session scope;                // the session in which its names are looked up
  const Object* within = nullptr;        // the task or procedure whose body holds it
  const Object* owner_rights = nullptr;  // the outermost procedure that makes it run with owner's rights
  std::vector<Label> calls;              // the CALL statements that lead to it from the run's own body

  bool removes() const { return effect >= Effect::replaces; }
};

using Effect = Step::Effect;

// A stream that is read after an earlier statement has moved its offset.
struct Reread {
  std::size_t step = 0;
  Access read;
  Span consumed_at;
  Span commit;  // the DDL that ended their transaction early, if any
  Confidence confidence = Confidence::certain;
};

// What a task, a procedure, a pipe or one statement of a script does, with the procedures that it calls.
struct Run {
  const Object* owner = nullptr;  // null for a script's statement
  Span statement;                 // the script's statement, or the owner's CREATE
  const catalog::Session* session = nullptr;
  LogPosition position;
  std::vector<Step> steps;
  std::vector<Reread> rereads;
  std::vector<Label> unseen;  // what could not be traced, each with a clause that says why
  bool is_called = false;     // a procedure that some other run reaches
  bool has_control_flow = false;

  bool is_task() const { return owner && owner->kind == Kind::task; }
  bool is_opaque() const { return !unseen.empty(); }
};

// A run that consumes a stream or writes a table, with the first place where it does.
struct Use {
  const Run* run = nullptr;
  const Step* step = nullptr;
  const Access* access = nullptr;
};

}  // namespace dtplan::pipelines
