#include "compile/rule.h"

namespace dtplan::compile {
namespace {

// An aggregate that reads only outer columns belongs to the outer query.
bool reads_only_outer_columns(const resolve::Tree& tree, const Expression& aggregate) {
  bool reads_outer = false;
  bool reads_own = false;
  tree.walk(aggregate, [&](const Expression& part) {
    if (const auto* reference = part.as<ColumnRef>())
      (reference->block == part.block && !reference->doubtful ? reads_own : reads_outer) = true;
    return true;
  });
  return reads_outer && !reads_own;
}

void check_condition(const Statement& statement, const Expression& condition, Report& report) {
  const Expression* alias = nullptr;
  const Expression* aggregate = statement.find_call(condition, Call::Role::aggregate, &alias);
  if (!aggregate || reads_only_outer_columns(statement.tree, *aggregate)) return;
  const bool in_where = condition.clause == Clause::where;
  const std::string hint = in_where ? "filter on it in HAVING" : "aggregate in a subquery first";
  if (alias && in_where) {
    report.error(
        alias->span,
        fmt("aggregate function alias '{}' cannot be used in the WHERE clause", fold_identifier(alias->span.text())),
        Statement::may_be_column(alias), hint);
  } else {
    report.error(
        alias ? alias->span : aggregate->as<Call>()->span(),
        fmt("Invalid aggregate function in {} clause [{}]", in_where ? "where" : "ON", quoted(aggregate->span)),
        Statement::may_be_column(alias), hint);
  }
}

}  // namespace

void misplaced_aggregate(const Statement& statement, Report report) {
  const resolve::Tree& tree = statement.tree;
  for (const resolve::Scan& scan : tree.scans) {
    const auto check = [&](const resolve::Expressions& conditions) {
      for (const ExpressionId condition : conditions) check_condition(statement, tree[condition], report);
    };
    if (scan.as<SelectScan>()) check(scan.as<SelectScan>()->where);
    if (scan.as<resolve::ModifyScan>()) check(scan.as<resolve::ModifyScan>()->conditions);
    for (const resolve::Join& join : scan.from() ? std::span(scan.from()->joins) : std::span<const resolve::Join>())
      check(join.conditions);
  }
  for (const auto& [outer, call] : tree.all<Call>()) {
    if (!call.is_aggregate() || call.name.starts_with("GROUPING")) continue;
    for (const ExpressionId operand : tree.operands(outer)) {
      const Expression* alias = nullptr;
      const Expression* inner = statement.bound.traits[operand].windowed
                                    ? nullptr
                                    : statement.find_call(tree[operand], Call::Role::aggregate, &alias);
      if (!inner || inner->as<Call>()->name.starts_with("GROUPING")) continue;
      report.error(
          alias ? alias->span : inner->as<Call>()->span(),
          fmt("Aggregate functions cannot be nested: [{}] nested in [{}]", quoted(inner->span), quoted(outer.span)),
          Statement::may_be_column(alias));
    }
  }
}

}  // namespace dtplan::compile
