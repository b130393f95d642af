#pragma once

#include "change/fix/rewrite.h"

// Helpers shared by the rewrites that turn a subquery into a join.
namespace dtplan::change {

// The operands of the top-level AND: `a` and `(b AND c)` in `a AND (b AND c)`. Only these can be removed without
// editing inside brackets.
std::vector<const ast::Expression*> outermost_conditions(const ast::Expression& where);
std::vector<const Expression*> outermost_conditions(const resolve::Tree& tree, const SelectScan& select);

// The equalities that correlate a subquery with its outer query, such as `o.id = i.order_id`. They become the join's
// ON.
class Correlation {
 public:
  struct Pair {
    const Expression* outer;
    const Expression* inner;  // null if the subquery is wrapped unchanged instead of rewritten
    resolve::Type inner_type;
  };

  Correlation(const Definition& definition, resolve::ScanId outer, const Expression& subquery);

  std::vector<Pair> pairs;
  std::vector<const ast::Expression*> ties;  // the conditions in the subquery's WHERE that the pairs came from
  std::string declined;
  // Whether to assume that an unqualified name is the subquery's own column. If that is wrong, the fix will not
  // compile.
  bool may_assume = false;
  std::string assumed_name;  // the first name for which that was assumed

  bool decline(std::string why);
  void pair_conditions(const SelectScan& select);

  // Whether the subquery can move into FROM and be joined on the pairs. `select` is its SELECT, whose list will be
  // replaced, or null if the subquery is wrapped unchanged.
  bool can_be_joined(const resolve::Scan* select);

  std::string equalities(const std::string& alias, std::span<const std::string> keys, Span at) const;

 private:
  bool is_outer(const Expression& node) const;
  bool reads_outer(const Expression& node) const;
  bool reads_inner(const Expression& node) const;
  bool has_no_other_tie(const resolve::Scan* select);
  bool can_join_on(const Pair& pair);

  const Definition& definition_;
  const resolve::Tree& tree_;
  resolve::ScanId outer_;
  const Expression& subquery_;
  resolve::ScanId rows_;
  std::set<ExpressionId> moved_;  // outer expressions that move into the join's ON
};

bool can_gain_a_table(const Definition& definition, const resolve::Scan& scan, const SelectScan& select);

// Prepares a SELECT for one more join: `*` must not return the new table's columns, and comma joins become CROSS JOIN
// so that the new ON can see their tables. Returns false if that cannot be done.
bool make_room_for_join(const Code& code, const SelectScan& select, std::span<const std::string> columns,
                        std::vector<Edit>& edits);

// Puts more joins, or a WHERE, at the end of the FROM clause.
Edit after_from(const Code& code, const ast::Select& select, std::span<const std::string> clauses);

}  // namespace dtplan::change
