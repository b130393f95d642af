#pragma once

#include "sql/ast/statement.h"

// The statements of streams-and-tasks pipelines: DML, Snowflake Scripting, and DDL on what only they use.
namespace dtplan::ast {

using Body = std::vector<Statement>;

// A stage as COPY or LOCATION names it.
struct Location {
  enum class Kind { named, user, table, url };

  Kind kind = Kind::url;
  ObjectName name;  // the stage's, or for `@%t` the table's
};

struct Assignment {
  std::string column;  // empty when an INSERT names no columns
  Expression value;
};

struct MergeClause {
  enum class Action { update, remove, insert };

  Action action = Action::update;
  Span keyword;
  std::unique_ptr<Expression> condition;
  std::vector<Assignment> assignments;
  bool by_name = false;
};

// A statement that reads or changes rows. An expression of a block is a `select`.
struct Dml {
  enum class Verb { select, insert, update, remove, merge, truncate, load, unload };

  Verb verb = Verb::select;
  Span head;
  std::vector<ObjectName> targets;
  std::string target_alias;  // a MERGE's; the last part of its name if it has none
  bool overwrite = false;
  bool multi_table = false;  // INSERT ALL or INSERT FIRST
  std::vector<std::string> columns;
  std::unique_ptr<Query> query;
  JoinTree from;                          // also USING, and the table that COPY unloads
  std::unique_ptr<Expression> condition;  // WHERE, or a MERGE's ON
  std::vector<Expression> values;         // every other expression
  std::vector<MergeClause> clauses;
  std::optional<Location> location;
  std::vector<Option> options;
  std::string text;  // as rendered; kept only in a body
};

struct Invoke {
  ObjectName procedure;
  std::size_t arguments = 0;
};

enum class Transaction { begin, commit, rollback };

// RETURN or RAISE.
struct Leave {};

struct Block {
  enum class Kind {
    sequence,  // one body
    choice,    // IF or CASE: one of the bodies runs
    for_each,  // FOR
    loop,      // WHILE, REPEAT or LOOP
    handlers,  // EXCEPTION: after a failure, one of the bodies may run
  };

  Kind kind = Kind::sequence;
  std::vector<Body> bodies;
};

// Something whose effects cannot be seen.
struct Opaque {
  std::string why;  // a clause
};

// A statement that touches no rows.
struct Other {
  bool is_ddl = false;
  std::string needs_caller;  // what it does that owner's rights forbid: "runs ALTER SESSION"
};

struct UseRole {
  ObjectName role;
};

struct Define {
  enum class Verb { create, alter, drop, undrop, execute, enable, grant };  // enable: SYSTEM$TASK_DEPENDENTS_ENABLE
  enum class Thing { task, task_graph, procedure, stage, file_format, pipe, integration, account };

  Verb verb = Verb::create;
  Thing thing = Thing::task;
  ObjectName name;
  Span or_replace;
  bool or_alter = false;  // DEFINE too
  bool guarded = false;   // IF EXISTS or IF NOT EXISTS
  bool temporary = false;
  bool unreadable = false;  // only the fields above hold

  std::vector<Option> options;  // a procedure's LANGUAGE and EXECUTE AS, and a task's EXECUTE AS USER, too
  std::vector<std::string> unset;
  std::vector<Identifier> flags;  // RESUME, SUSPEND, STARTED, REMOVE and the like
  std::vector<ObjectName> after;
  std::optional<ObjectName> clone_of;
  std::optional<ObjectName> renamed_to;
  Span when_keyword;
  std::optional<Expression> when;
  std::optional<Body> body;

  std::vector<std::string> parameter_types;
  std::size_t required_parameters = 0;

  std::string grantee;  // a role
  bool gives_ownership = false;
  bool whole_schema = false;  // ALL or FUTURE ... IN: `name` is a schema, or a database with no second part
  bool whole_database = false;

  const Identifier* flag(std::string_view word) const {
    for (const Identifier& candidate : flags) {
      if (candidate.name == word) return &candidate;
    }
    return nullptr;
  }
};

struct Command {
  std::variant<Dml, Invoke, Transaction, Leave, Block, Opaque, Other, UseRole, Define> node;
};

template <typename Node>
Statement make_command(Span span, Node node) {
  return {span, std::make_shared<const Command>(Command{std::move(node)})};
}

template <typename Node>
const Node* command_as(const Statement& statement) {
  const auto* command = std::get_if<std::shared_ptr<const Command>>(&statement.node);
  return command ? std::get_if<Node>(&(*command)->node) : nullptr;
}

}  // namespace dtplan::ast
