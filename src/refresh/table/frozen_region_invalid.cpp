#include "base/text.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

using Op = ast::Operation::Kind;

std::optional<std::string_view> column_fault(const Table& table, std::string_view name,
                                             const resolve::Provenance& provenance) {
  if (name.starts_with("METADATA$")) return "is a metadata column";
  if (provenance.computed_over_rows) return "an aggregate or a window function produces";
  if (provenance.varies) return "a non-deterministic function produces";
  if (provenance.crossed_window) return "passes through a window that is not partitioned by it";
  const auto lacks_it = [&](const ast::Key& key) { return key.rely && !std::ranges::contains(key.columns, name); };
  if (std::ranges::any_of(table.object.keys, lacks_it)) return "is missing from one of its RELY keys";
  return std::nullopt;
}

// +1 if the value grows as time passes, -1 if it falls, and 0 if it does neither or that cannot be told.
int drift(const resolve::Tree& tree, resolve::ExpressionId id) {
  const Expression& node = tree[id];
  const auto operands = tree.operands(node);
  const Call* call = node.as<Call>();
  if (node.is(Op::minus)) return -drift(tree, operands.front());
  if (!call && !node.is(Op::sum) && !node.as<resolve::Cast>()) return 0;
  if (call && call->is(FunctionClass::clock)) return 1;
  if (call && call->name.ends_with("DIFF") && operands.size() == 3)
    return drift(tree, operands[2]) - drift(tree, operands[1]);
  if (call && call->name == "MONTHS_BETWEEN" && operands.size() == 2)
    return drift(tree, operands[0]) - drift(tree, operands[1]);
  int total = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool is_subtracted =
        i > 0 && node.is(Op::sum) &&
        node.as<resolve::Operation>()->syntax->arithmetic[i - 1] == ast::Operation::Arithmetic::subtract;
    total += drift(tree, operands[i]) * (is_subtracted ? -1 : 1);
  }
  return total;
}

const Expression* find_shrinking(const resolve::Tree& tree, const Expression& node, bool negated) {
  const auto operands = tree.operands(node);
  if (node.is(Op::conjunction) || node.is(Op::disjunction) || node.is(Op::negation)) {
    for (const resolve::ExpressionId operand : operands) {
      if (const auto* found = find_shrinking(tree, tree[operand], negated != node.is(Op::negation))) return found;
    }
    return nullptr;
  }
  if (!node.is_range() && !node.is(Op::equal)) return nullptr;
  const int gap = (drift(tree, operands[0]) - drift(tree, operands[1])) * (negated ? -1 : 1);
  if (node.is(Op::equal)) return gap != 0 ? &node : nullptr;
  if (node.as<resolve::Operation>()->syntax->negated) return nullptr;
  return (node.is(Op::less) || node.is(Op::less_or_equal) ? gap > 0 : gap < 0) ? &node : nullptr;
}

}  // namespace

void frozen_region_invalid(const Table& table, Report report) {
  const auto predicate = table.model.custom ? nullptr : table.resolved.bind_frozen_region(table.object);
  if (!predicate) return;
  const resolve::Tree& tree = predicate->tree;
  for (const auto& [expression, subquery] : tree.all<resolve::Subquery>())
    report.forbidden(subquery.syntax->keyword, "a frozen region cannot hold a subquery");
  if (!tree.all<resolve::Subquery>().empty()) return;
  for (const auto& [expression, call] : tree.all<Call>()) {
    if (call.defined || (call.varies() && !call.is(FunctionClass::clock)))
      report.forbidden(call, "is not allowed in a frozen region");
  }
  for (const Expression& expression : tree.expressions) {
    if (!expression.is_name()) continue;
    const auto* unbound = expression.as<resolve::Unbound>();
    const std::string_view name = unbound ? unbound->name : tree[expression.as<resolve::ColumnRef>()->column].name;
    const auto fault = unbound && unbound->why == resolve::Unbound::Why::missing
                           ? "is not a column of the table"
                           : column_fault(table, name, predicate->traits[expression].provenance);
    if (fault) report.forbidden(expression.span, fmt("the frozen region names `{}`, which {}", name, *fault));
  }
  if (const Expression* shrinking =
          find_shrinking(tree, tree[predicate->output().as<resolve::ExpressionScan>()->value], false))
    report.forbidden(shrinking->span, "this frozen region shrinks as time passes");
}

}  // namespace dtplan::refresh
