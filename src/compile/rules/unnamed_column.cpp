#include "base/placeholder.h"
#include "compile/rule.h"

namespace dtplan::compile {

// Dynamic tables are not checked: no report says whether they accept an unnamed column.
void unnamed_column(const Statement& statement, Report report) {
  const ast::Create* defined = statement.defined;
  if (!defined || defined->kind == ast::ObjectKind::dynamic_table || !defined->properties.columns.empty()) return;
  const auto* query = statement.bound.output().as<resolve::QueryScan>();
  // Only the outermost SELECT is checked. In a subquery or a CTE, an expression's text becomes its name.
  const auto* select = statement.tree[query->branches.front()].as<SelectScan>();
  for (const ast::SelectItem& item : select ? std::span(select->syntax->items) : std::span<const ast::SelectItem>()) {
    if (item.alias || item.value.as<ast::Column>() || item.value.as<ast::Star>() || item.value.as<ast::Variable>() ||
        has_placeholder(item.value.span.text()))
      continue;
    report.error(item.value.span, "Missing column specification", true, "give the expression an alias");
  }
}

}  // namespace dtplan::compile
