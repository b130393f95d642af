#pragma once

#include "resolve/relation.h"

namespace dtplan::resolve {

// The names that an expression can see: a FROM clause's tables, the select list's aliases, and the scopes around it.
struct Scope {
  struct Table {
    std::string alias;
    std::shared_ptr<const Relation> relation;
  };

  struct Lookup {
    std::optional<Value> value;  // null when no such column can exist
    bool is_alias = false;
  };

  const Scope* outer = nullptr;
  std::vector<Table> tables;
  const Relation* aliases = nullptr;
  std::vector<std::string> parameters;  // of a function or a lambda
  std::vector<std::string> shared;      // the columns of USING and NATURAL, which `*` lists once

  Lookup find(const ast::Column& column, bool prefer_alias) const;

 private:
  Lookup find_here(const ast::Column& column, bool prefer_alias) const;
};

// A column as the next query block sees it.
Value as_seen_in(Value value, int table);

}  // namespace dtplan::resolve
