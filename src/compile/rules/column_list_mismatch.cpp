#include "base/placeholder.h"
#include "compile/rule.h"

namespace dtplan::compile {
namespace {

using resolve::Scan;

bool is_countable(const Scan& scan, std::span<const ast::Identifier> names) {
  return !scan.open && std::ranges::none_of(names, has_placeholder, &ast::Identifier::name);
}

void report_alias_list(Report& report, Span span, std::string_view name, const Scan& rows, std::size_t listed) {
  report.error(
      span, fmt("Mismatch between number of columns produced by '{}' and the number of aliases specified", name),
      rows.rests_on_table, fmt("the list names {}, but there are {}", counted(listed, "column"), rows.columns.size()));
}

void check_alias_lists(const Statement& statement, Report& report) {
  const resolve::Tree& tree = statement.tree;
  for (const auto& [scan, query] : tree.all<resolve::QueryScan>()) {
    for (const auto& [cte, id, is_read] : query.ctes) {
      if (!cte->columns.empty() && is_countable(tree[id], cte->columns) &&
          cte->columns.size() != tree[id].columns.size())
        report_alias_list(report, cte->name.span, cte->name.name, tree[id], cte->columns.size());
    }
  }
  // `FROM t AS x (a, b)` may name fewer columns than `t` has, but not more. The position test skips a CTE's list, which
  // comes before the name that reads it and was checked above.
  for (const auto& [scan, alias] : tree.all<resolve::AliasScan>()) {
    const Scan& input = tree[alias.input];
    if (alias.names.size() > input.columns.size() && is_countable(input, alias.names) &&
        alias.name.end <= alias.names.front().span.begin)
      report_alias_list(report, alias.name, fold_identifier(alias.name.text()), input, alias.names.size());
  }
}

void check_definition(const Statement& statement, Report& report) {
  const ast::Properties& written = statement.defined->properties;
  const Scan& output = statement.bound.output();
  std::vector<ast::Identifier> names;
  names.reserve(written.columns.size());
  for (const ast::ColumnDefinition& column : written.columns) {
    if (!column.is_virtual) names.push_back(column.name);
  }
  if (!names.empty() && is_countable(output, names) && names.size() != output.columns.size()) {
    report.error(written.column_list, "Invalid column definition list", output.rests_on_table,
                 fmt("the column list names {}, but the query gives {}", counted(names.size(), "column"),
                     output.columns.size()));
  }
  FlatSet<std::string_view> seen;
  const auto check_name = [&](std::string_view name, Span span, bool only_likely) {
    if (!name.empty() && !has_placeholder(name) && !seen.insert(name).second)
      report.error(span, fmt("duplicate column name '{}'", name), only_likely, fmt("two columns are named `{}`", name));
  };
  for (const ast::Identifier& name : names) check_name(name.name, name.span, false);
  for (const ColumnId id : names.empty() ? std::span(output.columns) : std::span<const ColumnId>())
    check_name(statement.tree[id].name, statement.tree[id].span, output.rests_on_table);
}

}  // namespace

void column_list_mismatch(const Statement& statement, Report report) {
  check_alias_lists(statement, report);
  if (statement.defined) check_definition(statement, report);
}

}  // namespace dtplan::compile
