#include "render/plan/table_list.h"

#include <algorithm>

#include "base/text.h"
#include "cost/rounding.h"
#include "render/findings_text.h"
#include "render/plan/plan.h"
#include "render/plan/table_view.h"

namespace dtplan::render {

std::string table_list_text(const analysis::Analysis& analysis, std::vector<std::size_t> tables, const Style& style) {
  std::map<model::Verdict, std::size_t> counts;
  for (const std::size_t index : analysis.listed) ++counts[analysis.pipeline.tables[index].outcome.verdict];
  std::vector<std::string> verdicts;
  verdicts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) verdicts.push_back(fmt("{} {}", count, upper(to_string(verdict))));
  const cost::Totals& totals = analysis.evaluation.plan.totals;
  const std::string left_out = left_out_text(totals);

  Page page(Page::Markup::terminal, style, ShortNames(analysis, style));
  page.paragraph(fmt("{}{}{}. The bill is {} a month{}.{}", counted(analysis.listed.size(), "dynamic table"),
                     verdicts.empty() ? "" : ": ", join(verdicts, ", "), figure_text(totals.credits, "credits"),
                     left_out.empty() ? "" : ", without " + left_out,
                     tables.size() < analysis.listed.size() ? fmt(" Matching: {}.", tables.size()) : ""));
  std::ranges::stable_sort(tables, std::greater(), [&](std::size_t index) {
    const auto& credits = TableView(analysis, index).plan.credits;
    return credits ? credits->expected : -1;
  });
  std::vector<Row> rows;
  for (const std::size_t index : tables) {
    const TableView view(analysis, index);
    rows.push_back({{page.names()(view.table.name, view.table.project)},
                    view.mode(),
                    {view.lag()},
                    {view.plan.credits ? cost::rounded(view.plan.credits->expected) : "?"},
                    {fmt("{}:{}", view.file(), view.line().value_or(1))}});
  }
  if (!rows.empty()) page.grid(std::vector<Column>{{"Table"}, {"Mode"}, {"Lag"}, {"Credits", true}, {"Place"}}, rows);
  page.verbatim(closing_text(analysis, style));
  return page.text();
}

}  // namespace dtplan::render
