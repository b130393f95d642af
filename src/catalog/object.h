#pragma once

#include <map>
#include <memory>

#include "base/name.h"
#include "project/project.h"
#include "sql/ast/statement.h"

namespace dtplan::catalog {

using Kind = ast::ObjectKind;

// What a script's earlier statements have set.
struct Session {
  std::size_t project = 0;
  const project::Script* script = nullptr;
  std::string database;
  std::string schema;
  std::shared_ptr<const std::map<std::string, std::string>> variables;

  void assign(const ast::Set& set);

  // A variable with no known value becomes a placeholder.
  std::string evaluate(const ast::Text& text) const;
  Name written(const ast::ObjectName& name) const;
  Name qualified(Name name) const;
  Name qualified(const ast::ObjectName& name, Kind kind) const;
};

struct Policy {
  ast::Policy::Kind kind = ast::Policy::Kind::other;
  Name name;
  std::string column;  // for a masking or projection policy
  Span span;
};

// A definition, with every later ALTER applied. A database or warehouse has only `name.object`; a schema has
// `name.database` too.
struct Object {
  std::size_t id = 0;
  Kind kind = Kind::table;
  Name name;
  Span span;  // of the name
  Span statement;
  Session session;
  const ast::Create* written = nullptr;
  const ast::Create* definition = nullptr;  // the same, or for a clone what it copies
  Name home;                                // where the definition's own unqualified names are looked up
  std::optional<Label> unreadable;

  std::vector<ast::ColumnDefinition> columns;
  bool columns_complete = false;
  std::vector<ast::Key> keys;
  std::map<std::string, ast::Option> options;  // LAG is stored as TARGET_LAG
  std::vector<Policy> policies;
  const ast::Expression* frozen = nullptr;
  Span frozen_keyword;
  const ast::Expression* body = nullptr;  // a function's or a policy's

  bool altered = false;  // in its options, columns or policies
  bool suspended = false;
  bool dropped = false;                   // by the loose script that created it
  const Object* superseded_by = nullptr;  // a later definition of its name
  const Object* clashes_with = nullptr;   // an object of another kind that had its name when it was created
  bool defined_twice = false;

  const ast::Option* option(const std::string& key) const;
  bool is_temporary() const;
  bool has_query() const { return kind == Kind::view || kind == Kind::dynamic_table; }
};

std::string_view to_string(Kind kind);

}  // namespace dtplan::catalog
