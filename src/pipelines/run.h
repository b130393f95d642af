#pragma once

#include "pipelines/object.h"

namespace dtplan::pipelines {

// A table, view or stream that a statement names, or reaches through a view.
struct Touch {
  const Object* object = nullptr;
  Span span;
  Confidence match = Confidence::certain;
  const ast::Moment* moment = nullptr;
  bool through_view = false;
};

// One statement of a run, with its names resolved.
struct Act {
  enum class Effect { none, appends, changes, rewrites, creates, replaces, drops, swaps };

  const ast::Statement* statement = nullptr;
  const ast::Dml* dml = nullptr;
  Span head;
  Effect effect = Effect::none;
  std::vector<Touch> reads;
  std::vector<Touch> targets;
  const Object* made = nullptr;   // what a CREATE defines
  const Object* stage = nullptr;  // the named stage, or the table of the table stage, that it reads or unloads to
  bool consumes = false;          // the streams among `reads`
  bool is_ddl = false;
  bool conditional = false;
  std::string needs_caller;

  catalog::Session scope;                // in which its names are looked up
  const Object* within = nullptr;        // the task or procedure whose body holds it
  const Object* owner_rights = nullptr;  // the outermost procedure that makes it run with owner's rights
  std::vector<Label> calls;              // the way to it from the run's own body

  bool removes() const { return effect >= Effect::replaces; }
};

using Effect = Act::Effect;

// A stream that is read after an earlier statement has moved its offset.
struct Reread {
  std::size_t act = 0;
  Touch read;
  Span consumed_at;
  Span commit;  // the DDL that ended their transaction early, if any
  Confidence confidence = Confidence::certain;
};

// What a task, a procedure, a pipe or one statement of a script does, with the procedures that it calls.
struct Run {
  const Object* owner = nullptr;  // null for a script's statement
  const Site* site = nullptr;
  std::vector<Act> acts;
  std::vector<Reread> rereads;
  std::vector<Label> unseen;  // what is out of sight, each with a clause that says why
  bool is_called = false;     // a procedure that some other run reaches
  bool has_control_flow = false;

  bool is_task() const { return owner && owner->kind == Kind::task; }
  bool is_opaque() const { return !unseen.empty(); }
};

// A run that consumes a stream or writes a table, with the first place where it does.
struct Use {
  const Run* run = nullptr;
  const Act* act = nullptr;
  const Touch* touch = nullptr;
};

}  // namespace dtplan::pipelines
