#include "compile/grouping.h"

#include "base/placeholder.h"

namespace dtplan::compile {
namespace {

// The column `x` in `x::DATE`, `DATE(x)` or `TO_DATE(x)`. Snowflake may treat all three as the same grouping key.
const ColumnRef* converted_column(const resolve::Tree& tree, const Expression& expression) {
  const auto* call = expression.as<Call>();
  const bool converts = expression.as<resolve::Cast>() ||
                        (call && (call->name.starts_with("TO_") || call->name == "DATE" || call->name == "TIME"));
  return converts && expression.operand_count > 0 ? tree[tree.operands(expression).front()].as<ColumnRef>() : nullptr;
}

}  // namespace

Grouping::Grouping(const Statement& statement, const resolve::Scan& scan) : statement_(statement), block_(scan.id) {
  const resolve::Tree& tree = statement.tree;
  const SelectScan& select = *scan.as<SelectScan>();
  const auto& clause = select.syntax->group_by;
  is_checked_ =
      statement.bound.shapes[scan.id].groups && !(clause && clause->all && scan.open) && !select.syntax->connect_by;
  if (!is_checked_) return;
  // In `FROM t {{ more }}` the placeholder parses as an alias, but it could expand to a GROUP BY.
  for (const resolve::Source& source : select.from.sources) is_checked_ &= !is_only_placeholder(source.alias);
  std::vector<ExpressionId> pending = select.group_by;
  FlatSet<resolve::ValueNumber> items;
  for (const ColumnId id : scan.columns) {
    const Expression& item = tree[*tree[id].value];
    items.insert(statement.bound.values[item]);
    if (clause && clause->all && !statement.bound.traits[item].aggregated) pending.push_back(item.id);
  }
  FlatSet<ColumnId> followed;
  while (!pending.empty()) {
    const Expression& key = tree[pending.back()];
    pending.pop_back();
    keys_.insert(statement.bound.values[key]);
    tree.walk(key, [&](const Expression& part) {
      if (const auto* unbound = part.as<Unbound>()) {
        is_checked_ &= unbound->why == Unbound::Why::unknown && !unbound->name.empty();
        loose_names_.insert(unbound->name);
      }
      is_checked_ &= !part.as<resolve::Variable>() || &part != &key;
      if (const auto* converted = converted_column(tree, part)) converted_in_keys_.insert(converted->column);
      const auto* reference = part.as<ColumnRef>();
      if (!reference) return true;
      const resolve::Column& column = tree[reference->column];
      if (reference->doubtful || select.from.joins_on_names) loose_names_.insert(column.name);
      if (reference->is_item() && followed.insert(reference->column).second) pending.push_back(*column.value);
      if (&part != &key) inside_keys_.insert(reference->column);
      if (!items.contains(statement.bound.values[key])) inside_unselected_keys_.insert(reference->column);
      return true;
    });
  }
}

std::vector<const Expression*> Grouping::ungrouped_in(const Expression& expression) const {
  std::vector<const Expression*> found;
  if (!is_checked_) return found;
  const resolve::Tree& tree = statement_.tree;
  tree.walk(expression, [&](const Expression& part) {
    if (keys_.contains(statement_.bound.values[part])) return false;
    const auto* converted = converted_column(tree, part);
    if (converted && converted_in_keys_.contains(converted->column)) return false;
    // Skip the arguments of an unknown function, which may be an aggregate, and of GROUPING, which only names keys.
    if (const auto* call = part.as<Call>())
      return !call->is_aggregate() && !call->is_unknown() && call->overrule == resolve::Overrule::none &&
             !call->name.starts_with("GROUPING");
    const auto* reference = part.as<ColumnRef>();
    if (!reference || reference->is_item() || reference->doubtful || reference->block != block_) return true;
    // Snowflake may see that an expression equals a key that is written differently, so allow columns that a key uses.
    // In the select list, allow that only for keys that no item matches exactly.
    const auto& respelt = expression.clause == Clause::select_list ? inside_unselected_keys_ : inside_keys_;
    const bool may_be_in_key = &part != &expression && respelt.contains(reference->column);
    if (!may_be_in_key && !loose_names_.contains(tree[reference->column].name)) found.push_back(&part);
    return false;
  });
  return found;
}

}  // namespace dtplan::compile
