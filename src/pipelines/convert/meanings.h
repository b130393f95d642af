#pragma once

#include "resolve/resolve.h"

namespace dtplan::pipelines {

inline bool is_metadata(std::string_view column) { return column.starts_with("METADATA$"); }

// What the resolved tree says of the expressions of one INSERT or MERGE.
class Meanings {
 public:
  Meanings(const ast::Dml& statement, const resolve::Environment& environment);

  // The expression that a name stands for, through aliases, CTEs and subqueries: for `rn`, the call in `ROW_NUMBER()
  // OVER (...) AS rn`. Returns its argument if there is none.
  const ast::Expression& origin(const ast::Expression& expression) const;

  bool same_value(const ast::Expression& a, const ast::Expression& b) const;  // a and b must be in one SELECT
  bool same_origin(const ast::Expression& a, const ast::Expression& b) const;

  // Whether the expression uses a column of the statement's target table, at any depth.
  bool uses_target(const ast::Expression& expression) const;
  bool uses_metadata(const ast::Expression& expression) const;  // METADATA$ columns, even aliased

  bool follows_every_name() const;  // false if the origin of some name is not known, as when it is ambiguous

 private:
  struct Origin {
    resolve::ValueNumber value{};
    const ast::Expression* syntax = nullptr;  // null for a stored column, or one with several inputs
    bool is_metadata = false;
  };

  const resolve::Expression* bound(const ast::Expression& expression) const;

  const ast::Dml& statement_;
  resolve::Tree tree_;
  resolve::Annotations<resolve::ValueNumber> values_;
  resolve::Annotations<Origin> origins_;
  std::unordered_map<const ast::Expression*, resolve::ExpressionId> ids_;
};

}  // namespace dtplan::pipelines
