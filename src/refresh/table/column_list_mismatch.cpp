#include <algorithm>
#include <set>

#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {

void column_list_mismatch(const Table& table, Report report) {
  if (!table.body() || table.model.custom) return;
  const ast::Properties& written = table.object.definition->properties;
  const resolve::Relation& output = *table.body()->output;
  const std::size_t selected = output.columns().size();
  const auto is_placeholder = [](const resolve::Column& column) { return has_placeholder(column.name); };
  const bool countable = !output.open && std::ranges::none_of(output.columns(), is_placeholder);
  // What `*` stands for rests on the repository's picture of the sources.
  const Confidence confidence = table.body()->expands_star ? likely : certain;
  if (countable && !written.columns.empty() && written.columns.size() != selected) {
    report.forbidden(
        written.column_list,
        fmt("the column list names {}, but the query gives {}", counted(written.columns.size(), "column"), selected),
        confidence);
  }

  std::set<std::string_view> seen;
  const auto check_name = [&](const std::string& name, Span span, Confidence sure) {
    if (!name.empty() && !seen.insert(name).second)
      report.forbidden(span, fmt("two columns are named `{}`", name), sure);
  };
  for (const ast::ColumnDefinition& column : written.columns) check_name(column.name.name, column.name.span, certain);
  if (!written.columns.empty()) return;
  for (const resolve::Column& column : output.columns()) check_name(column.name, column.span, confidence);
}

}  // namespace dtplan::refresh
