#include "base/overloaded.h"
#include "resolve/facts/facts.h"

namespace dtplan::resolve {
namespace {

using Op = ast::Operation::Kind;

class NullFinder {
 public:
  explicit NullFinder(const Bound& bound) : bound_(bound), tree_(bound.tree), found_(tree_) {
    for (const auto& [scan, select] : tree_.all<SelectScan>()) {
      for (const ExpressionId id : select.where) {
        const Expression& condition = tree_[id];
        if (condition.is(Op::is_null) && condition.as<Operation>()->syntax->negated && !bound.traits[id].outer_marked &&
            !select.from.joins_on_names)
          tested_.emplace(scan.id, bound.values[tree_.operands(condition).front()]);
        if (bound.traits[id].outer_marked) old_style_outer_joins_.insert(scan.id);
      }
    }
  }

  Annotations<Nullability> run() && {
    const auto fact = [](bool never_null) { return never_null ? Nullability::never_null : Nullability::nullable; };
    tree_.in_order([&](ColumnId id, const Column& column) { found_[id] = fact(is_filled(column)); },
                   [&](const Expression& expression) { found_[expression] = fact(is_filled(expression)); });
    return std::move(found_);
  }

 private:
  bool all_filled(const auto& ids) const {
    return std::ranges::all_of(ids, [&](auto id) { return found_[id] == Nullability::never_null; });
  }

  bool is_filled(const Column& column) const {
    if (column.value) return found_[*column.value] == Nullability::never_null;
    if (column.stored)
      return !column.stored->nullable && tree_[column.scan].as<TableScan>()->match == Confidence::certain;
    // An unlisted column skips the check for outer joins as `*` passes it on, so it may be NULL.
    return column.presence == Presence::listed && !column.has_unknown_inputs && !column.inputs.empty() &&
           all_filled(column.inputs);
  }

  bool is_filled(const Expression& expression) const {
    const auto* select = tree_[expression.block].as<SelectScan>();
    const bool is_after_where = expression.clause != Clause::from && expression.clause != Clause::join_condition;
    // ROLLUP, CUBE and GROUPING SETS give NULL for the keys that a subtotal row is not grouped by.
    const bool may_be_rolled_up = select && select->syntax->group_by && !select->syntax->group_by->elements.empty() &&
                                  is_after_where && expression.clause != Clause::where;
    if (may_be_rolled_up && !bound_.traits[expression].aggregated) return false;
    if (is_after_where && !tested_.empty() && tested_.contains({expression.block, bound_.values[expression]}))
      return true;
    const auto operands = tree_.operands(expression);
    return std::visit(
        Overloaded{
            [&](const Constant&) {
              const auto kind = expression.syntax->as<ast::Literal>()->kind;
              return kind != ast::Literal::Kind::null && kind != ast::Literal::Kind::folded;
            },
            [&](const ColumnRef& reference) {
              const From* from = tree_[reference.block].from();
              const bool is_padded = !reference.is_item() && (!from || from->sources[reference.source].padded ||
                                                              old_style_outer_joins_.contains(reference.block));
              return !reference.doubtful && !is_padded && found_[reference.column] == Nullability::never_null;
            },
            [&](const Call& call) {
              if (!call.signature) return false;
              const bool coalesces = call.name == "COALESCE" || call.name == "NVL" || call.name == "IFNULL";
              return call.signature->never_null || (coalesces && std::ranges::any_of(operands, [&](ExpressionId id) {
                                                      return found_[id] == Nullability::never_null;
                                                    }));
            },
            [&](const Operation& operation) { return is_filled(expression, operation.syntax->kind); },
            // Casting a VARIANT that holds a JSON null gives SQL NULL.
            [&](const Cast& cast) {
              const Type& from = bound_.types[operands.front()];
              return !cast.syntax->is_try && from.is_known() && from.family != Type::variant && all_filled(operands);
            },
            [](const Subquery& subquery) { return subquery.syntax->kind == ast::Subquery::Kind::exists; },
            [](const auto&) { return false; },
        },
        expression.node);
  }

  bool is_filled(const Expression& expression, Op kind) const {
    const auto operands = tree_.operands(expression);
    switch (kind) {
      case Op::is_null:
      case Op::distinct_from:
      case Op::array:
      case Op::object: return true;
      case Op::searched_case: return operands.size() % 2 == 1 && all_filled(results_of(tree_, expression));
      case Op::simple_case: return operands.size() % 2 == 0 && all_filled(results_of(tree_, expression));
      case Op::element:
      case Op::outer_mark:
      case Op::prior: return false;
      default:
        return all_filled(operands) && std::ranges::all_of(operands, [&](ExpressionId id) {
                 return bound_.types[id].is_known() && bound_.types[id].family != Type::variant;
               });
    }
  }

  const Bound& bound_;
  const Tree& tree_;
  Annotations<Nullability> found_;
  FlatSet<std::pair<ScanId, ValueNumber>> tested_;  // values that WHERE tests with IS NOT NULL
  FlatSet<ScanId> old_style_outer_joins_;
};

}  // namespace

Annotations<Nullability> find_nullability(const Bound& bound) { return NullFinder(bound).run(); }

}  // namespace dtplan::resolve
