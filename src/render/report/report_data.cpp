#include <algorithm>

#include "base/text.h"
#include "render/report/objects.h"

namespace dtplan::render {

std::string place_text(const Span& span) { return span ? describe(span) : ""; }

Json headings_json(std::span<const Column> columns) {
  return array_of(
      columns, [](const Column& column) { return object_of({{"title", column.title}, {"numeric", column.numeric}}); });
}

Json grid_json(const Grid& grid) {
  return object_of({{"columns", headings_json(grid.columns)},
                    {"rows", array_of(grid.rows, [](const Row& row) { return array_of(row, &Cell::text); })}});
}

std::string report_data(const Report& report) {
  const analysis::Analysis& analysis = report.plan.analysis;
  const ReportObjects objects(report.graph);
  std::string text;
  JsonStream data({.write = [&](std::string_view piece) { text += piece; }, .jobs = report.jobs, .indented = false});
  data.add({{"title", report.title}});
  write_pipeline(data, report, objects);
  write_lists(data, report, objects);
  write_bill(data, report, objects);
  write_actions(data, report, objects);
  std::vector<cost::Assumption> assumptions = analysis.evaluation.plan.assumptions;
  std::ranges::stable_partition(assumptions, &cost::Assumption::is_caveat);  // the summary links to the caveats
  data.add_array("assumptions", assumptions, [&](const cost::Assumption& assumption) {
    return Json::array({objects.names.within(assumption.text), assumption.setting});
  });
  const analysis::Coverage& coverage = analysis.coverage;
  data.add(
      {{"footer", fmt("Made by dtplan from {} in {}{}. These are a model's estimates, and no figure has been checked "
                      "against a real bill. A month is 30 days, and a credit is ${:g}.",
                      counted(coverage.statements, "statement"), counted(coverage.files, "file"),
                      coverage.failed > 0 ? fmt(", of which {} could not be understood", coverage.failed) : "",
                      analysis.evaluation.plan.totals.credit_price)}});
  data.close();
  return text;
}

}  // namespace dtplan::render
