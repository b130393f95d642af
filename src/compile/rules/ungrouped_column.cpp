#include "compile/grouping.h"
#include "compile/rule.h"

namespace dtplan::compile {

void ungrouped_column(const Statement& statement, Report report) {
  const resolve::Tree& tree = statement.tree;
  for (const auto& [scan, select] : tree.all<SelectScan>()) {
    if (!statement.bound.shapes[scan.id].groups) continue;
    const Grouping grouping(statement, scan);
    // In `SELECT UPPER(a) AS b ... GROUP BY b`, the key is the table's column `b` if there is one, not the alias. The
    // live table may not have that column, so the error is then only likely.
    FlatSet<std::string_view> aliases;
    for (const ColumnId item : scan.columns) {
      if (!tree[*tree[item].value].is_name()) aliases.insert(tree[item].name);
    }
    const bool has_hidden_key = std::ranges::any_of(select.group_by, [&](ExpressionId id) {
      const auto* key = tree[id].as<ColumnRef>();
      return key && !key->is_item() && tree[tree[key->column].scan].rests_on_table &&
             aliases.contains(tree[key->column].name);
    });
    const auto check = [&](const Expression& whole) {
      for (const Expression* column : grouping.ungrouped_in(whole)) {
        const ColumnRef& reference = *column->as<ColumnRef>();
        const resolve::Source& source = select.from.sources[reference.source];
        const std::string name =
            fmt("{}{}{}", source.alias, source.alias.empty() ? "" : ".", tree[reference.column].name);
        const bool is_selected =
            whole.clause == Clause::select_list && select.syntax->group_by && !statement.bound.traits[whole].windowed;
        const bool hides_alias = whole.clause != Clause::select_list && aliases.contains(tree[reference.column].name);
        report.error(column->span,
                     is_selected ? fmt("'{}' in select clause is neither an aggregate nor in the group by clause", name)
                                 : fmt("[{}] is not a valid group by expression", name),
                     (reference.via == ColumnRef::Via::star && scan.rests_on_table) || has_hidden_key ||
                         (column != &whole && grouping.is_inside_key(reference.column)) ||
                         (select.syntax->group_by && select.syntax->group_by->all),
                     hides_alias || has_hidden_key
                         ? "a column of the table takes precedence over an alias of the same name"
                         : "group by it, or aggregate it");
      }
    };
    for (const ColumnId item : scan.columns) check(tree[*tree[item].value]);
    for (const auto* conditions : {&select.having, &select.qualify}) {
      for (const ExpressionId condition : *conditions) check(tree[condition]);
    }
  }
}

}  // namespace dtplan::compile
