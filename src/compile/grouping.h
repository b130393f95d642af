#pragma once

#include "compile/rule.h"

namespace dtplan::compile {

// Finds the columns that a grouped SELECT reads outside its keys and its aggregates.
class Grouping {
 public:
  Grouping(const Statement& statement, const resolve::Scan& scan);

  // Empty when a placeholder or an unresolved name could make any column a key.
  std::vector<const Expression*> ungrouped_in(const Expression& expression) const;

  bool is_inside_key(ColumnId column) const { return inside_keys_.contains(column); }

 private:
  const Statement& statement_;
  resolve::ScanId block_;
  bool is_checked_ = false;
  FlatSet<resolve::ValueNumber> keys_;
  FlatSet<ColumnId> inside_keys_;  // columns used within a key, like `a` in GROUP BY a + 1
  FlatSet<ColumnId> inside_unselected_keys_;
  FlatSet<ColumnId> converted_in_keys_;
  FlatSet<std::string_view> loose_names_;  // names in keys that could mean any column of that name
};

}  // namespace dtplan::compile
