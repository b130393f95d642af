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
  void use(const ast::Use& use);
  void enter(Kind kind, const Name& name);  // makes a database or schema current; ignores other kinds

  // A variable with no known value becomes a placeholder.
  std::string evaluate(const ast::Text& text) const;
  ast::Option evaluated(ast::Option option) const;
  Name written(const ast::ObjectName& name) const;
  Name qualified(Name name) const;
  Name qualified(const ast::ObjectName& name, Kind kind) const;
};

// When a statement runs.
struct LogPosition {
  std::uint32_t history = 0;  // one loose file, or all of a project's migrations
  std::uint32_t order = 0;
  bool ordered = false;      // false in a dump, in declarative files such as DCM's, and in a block that branches
  bool conditional = false;  // in such a block
  bool applied = false;      // in a versioned migration that has already run, and so cannot be edited

  bool precedes(const LogPosition& later) const {
    return ordered && later.ordered && history == later.history && order < later.order;
  }
};

}  // namespace dtplan::catalog
