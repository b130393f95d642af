#pragma once

#include <utility>

#include "base/finding.h"
#include "sql/ast/query.h"

namespace dtplan::ast {

// The order matters. The kinds up to `stream` share one namespace, so a table and a view cannot have the same name. The
// kinds from `warehouse` on do not belong to a schema.
enum class ObjectKind {
  table,
  dynamic_table,
  external_table,
  hybrid_table,
  view,
  materialized_view,
  semantic_view,
  stream,
  function,
  procedure,
  policy,
  task,
  task_graph,
  stage,
  file_format,
  pipe,
  warehouse,
  integration,
  account,
  database,
  schema,
};

struct Option {
  std::string key;
  std::string value;  // a string's content, or the text as written
  Text computed;      // when a session variable gives the value
  Span span;          // key and value
};

struct Policy {
  enum class Kind { masking, row_access, projection, aggregation, other };

  Kind kind = Kind::other;
  ObjectName name;  // in a removal, an empty name means every policy of this kind
  std::string column;
};

struct ColumnDefinition {
  Identifier name;
  std::optional<DataType> type;
  std::optional<std::string> collation;
  bool not_null = false;
  bool is_virtual = false;  // AS (expression): nothing is written to it
};

struct Key {
  bool primary = false;
  std::vector<std::string> columns;
  Span rely;
};

// What a CREATE states, or an ALTER adds.
struct Properties {
  std::vector<ColumnDefinition> columns;
  Span column_list;
  std::vector<Key> keys;
  std::vector<Option> options;
  std::vector<Identifier> flags;  // words that stand alone, as in REQUIRE USER
  std::vector<Policy> policies;
  std::unique_ptr<Expression> frozen;
  Span frozen_keyword;
  Span backfill;
  Span start_at;
  Span cluster_by;
};

// REFRESH USING (...)
struct CustomRefresh {
  Span keyword;
  ObjectName target;
  std::unique_ptr<Query> reads;  // for a MERGE, this is SELECT * FROM its source
};

// A function or a policy.
struct Routine {
  std::vector<std::string> parameters;
  std::vector<std::string> parameter_types;  // tells overloads apart
  std::size_t required_parameters = 0;
  std::string language = "SQL";  // EXTERNAL for one that runs outside Snowflake
  bool immutable = false;
  bool returns_table = false;
  std::optional<DataType> returns;
  std::optional<Expression> body;  // a query is stored as a scalar subquery
  bool body_is_query = false;
  std::optional<Label> unreadable;  // why a SQL body is missing
};

struct Create {
  ObjectKind kind = ObjectKind::table;
  ObjectName name;
  std::vector<Identifier> modifiers;  // TRANSIENT, SECURE, ICEBERG and the like
  Span or_replace;
  bool or_alter = false;  // DEFINE too
  Span if_not_exists;
  Properties properties;
  std::unique_ptr<Query> query;
  std::string head_text;   // as rendered: all that comes before `query`, or the whole statement if there is none
  std::string query_text;  // as rendered; also of REFRESH USING
  std::unique_ptr<CustomRefresh> custom;
  std::optional<ObjectName> copy_of;  // CLONE or LIKE
  bool is_clone = false;
  Span restored;                     // FROM BACKUP SET, FROM SHARE
  std::optional<ObjectName> source;  // a stream's
  Identifier source_kind;            // a stream's: "DYNAMIC TABLE"
  std::unique_ptr<Moment> moment;    // a stream's or a clone's
  std::unique_ptr<Routine> routine;
  std::optional<Label> unreadable;  // the statement was not understood: at most the fields up to `properties` hold
  bool has_syntax_error = false;    // it or its routine is unreadable because the SQL is certainly wrong

  const Identifier* modifier(std::string_view word) const {
    for (const Identifier& candidate : modifiers) {
      if (candidate.name == word) return &candidate;
    }
    return nullptr;
  }

  const Identifier* temporary() const {
    for (const char* word : {"TEMPORARY", "TEMP", "VOLATILE"}) {
      if (const Identifier* found = modifier(word)) return found;
    }
    return nullptr;
  }
};

struct Alter {
  struct Rename {
    ObjectName to;
  };
  struct Swap {
    ObjectName with;
  };
  struct Suspend {
    bool suspended = true;
  };
  struct Change {
    Properties added;
    std::vector<std::string> unset;
    std::vector<Policy> removed_policies;
    std::vector<std::string> dropped_columns;
    std::vector<ColumnDefinition> retyped_columns;
    std::optional<std::pair<std::string, std::string>> renamed_column;
    std::optional<bool> key_relied_on;
    bool alters_columns = false;  // in their names, their types or NOT NULL
    bool guards_columns = false;  // ADD COLUMN IF NOT EXISTS, or DROP COLUMN IF EXISTS
    bool drops_key = false;
    bool unfreezes = false;
    std::optional<Expression> body;     // a policy's
    std::vector<ObjectName> refreshed;  // by REFRESH, which may name several tables
  };

  ObjectKind kind = ObjectKind::table;
  ObjectName name;
  bool if_exists = false;
  std::variant<Rename, Swap, Suspend, Change> action;
};

struct Drop {
  ObjectKind kind = ObjectKind::table;
  ObjectName name;
  bool if_exists = false;
  bool undo = false;                                        // UNDROP
  std::optional<std::vector<std::string>> parameter_types;  // a function's
};

struct Use {
  std::optional<ObjectKind> kind;
  ObjectName name;
};

struct Set {
  std::vector<std::pair<std::string, Text>> variables;  // the text is empty when the value is not known
  bool names_local = false;                             // the enclosing block has a local with the first name too
};

struct Statement;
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
  Span name;  // of the column
};

struct MergeClause {
  enum class Action { update, remove, insert };

  Action action = Action::update;
  Span keyword;
  std::unique_ptr<Expression> condition;
  std::vector<Identifier> columns;  // that an INSERT names
  std::vector<Assignment> assignments;
  bool by_name = false;
};

// One INTO of a multi-table INSERT. Each pair is a range of indices into Dml::values.
struct Route {
  std::vector<Identifier> columns;
  std::pair<std::size_t, std::size_t> conditions;  // the WHENs that decide which rows it gets
  std::pair<std::size_t, std::size_t> values;      // empty when it takes the query's columns
};

// A statement that reads or changes rows. A query inside a scripting expression, as in IF (...), is a `select` too.
struct Dml {
  enum class Verb { select, insert, update, remove, merge, truncate, load, unload };

  Verb verb = Verb::select;
  Span head;
  bool head_only = false;  // the rest is rows of data, or was not understood: only the target and OVERWRITE are known
  std::vector<ObjectName> targets;
  std::string target_alias;  // the target's alias, or else the last part of its name
  bool overwrite = false;
  bool multi_table = false;  // INSERT ALL or INSERT FIRST
  std::vector<Identifier> columns;
  std::unique_ptr<Query> query;
  JoinTree from;                              // also USING, and the table that COPY unloads
  std::unique_ptr<Expression> condition;      // WHERE, or a MERGE's ON
  std::vector<std::vector<Expression>> rows;  // of INSERT ... VALUES
  std::vector<Assignment> assignments;        // an UPDATE's
  std::vector<Expression> values;             // every other expression
  std::vector<MergeClause> clauses;
  std::vector<Route> routes;  // one for each target of a multi-table INSERT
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
  std::string why;  // for messages: "it calls an anonymous procedure"
};

// A statement that touches no rows.
struct Other {
  bool is_ddl = false;
  std::string needs_caller;  // what it does that owner's rights forbid: "runs ALTER SESSION"
};

struct UseRole {
  ObjectName role;
};

// Comes before the key of each option that a task graph object gives in TASK_DEFAULTS.
inline constexpr std::string_view task_default = "TASK_DEFAULTS ";

// DDL on a task, a procedure, a stage or the like, all of which share one grammar of options.
struct Define {
  enum class Verb { create, alter, drop, undrop, execute, enable, grant };  // enable: SYSTEM$TASK_DEPENDENTS_ENABLE

  Verb verb = Verb::create;
  ObjectKind kind = ObjectKind::task;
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

// These nodes are large, so a Statement holds them by pointer. That keeps every other statement small.
template <typename Node>
concept LargeNode =
    std::same_as<Node, Create> || std::same_as<Node, Alter> || std::same_as<Node, Dml> || std::same_as<Node, Define>;

struct Statement {
  template <typename Node>
  Statement(Span where, Node given) : span(where), node(held(std::move(given))) {}

  Span span;
  std::variant<std::unique_ptr<Create>, std::unique_ptr<Alter>, Drop, std::unique_ptr<Define>, std::unique_ptr<Dml>,
               Use, UseRole, Set, Invoke, Transaction, Leave, Block, Opaque, Other>
      node;

  // Null for a statement of another kind.
  template <typename Node>
  const Node* as() const {
    if constexpr (LargeNode<Node>) {
      const auto* box = std::get_if<std::unique_ptr<Node>>(&node);
      return box ? box->get() : nullptr;
    } else {
      return std::get_if<Node>(&node);
    }
  }

  template <typename Node>
  Node* as() {
    return const_cast<Node*>(std::as_const(*this).as<Node>());
  }

  template <typename Visitor>
  void visit(const Visitor& visitor) const {
    std::visit([&](const auto& stored) { visitor(*unboxed(stored)); }, node);
  }

 private:
  template <typename Node>
  static auto held(Node given) {
    if constexpr (LargeNode<Node>) {
      return std::make_unique<Node>(std::move(given));
    } else {
      return given;
    }
  }

  template <typename Node>
  static const Node* unboxed(const Node& stored) {
    return &stored;
  }

  template <typename Node>
  static const Node* unboxed(const std::unique_ptr<Node>& stored) {
    return stored.get();
  }
};

}  // namespace dtplan::ast
