#include "render/report/report.h"

#include <filesystem>

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/plans.h"
#include "render/findings_text.h"

namespace dtplan::cli {
namespace {

constexpr std::string_view default_factors = "2,5,10";

std::string title_of(const Invocation& invocation, const analysis::Analysis& analysis) {
  if (invocation.has("--title")) return invocation.value("--title");
  const std::filesystem::path root = analysis.projects.size() == 1 ? analysis.projects.front().root : ".";
  return std::filesystem::absolute(root / "").lexically_normal().parent_path().filename().string();
}

Exit run_report(const Invocation& invocation) {
  const Plans plans(invocation, default_factors);
  const render::PlanAnswer answer = plans.answer();
  const analysis::Analysis& analysis = answer.analysis;
  const unsigned jobs = invocation.request.input.jobs;
  // Fixes edit the files, so they are worked out from the analysis without --set.
  const analysis::Analysis& written = answer.comparison ? answer.comparison->before : analysis;
  optimize::Advice advice;
  change::Fixes fixes;
  std::optional<analysis::lineage::Answer> lineage;
  parallel_for(3, jobs, [&](std::size_t part) {
    if (part == 0) advice = optimize::advise(analysis);
    if (part == 1) fixes = change::find_fixes(written, change::FixOptions{.unsafe = true, .together = true});
    if (part == 2) lineage.emplace(analysis::lineage::trace(analysis));
  });
  analysis::GraphView graph = analysis::view_graph(analysis);
  const auto nodes = analysis::add_views(graph, *lineage);
  const std::string page = render::report_html({answer, advice, change::plan_steps(written, fixes), graph, *lineage,
                                                nodes, title_of(invocation, analysis), jobs});
  const std::string output = invocation.value("--output");
  if (output == "-") {
    print(page);
  } else {
    write_file_atomically(output, page);
    print(fmt("Wrote {}\n{}", render::printable(output), render::closing_text(analysis, invocation.style)));
  }
  return Exit::done;
}

}  // namespace

Command report_command() {
  std::vector<Option> options = {{.names = "-o,--output",
                                  .kind = Option::Kind::required,
                                  .help = "The file to write, or - for standard output",
                                  .value_name = "FILE"},
                                 {.names = "--title",
                                  .kind = Option::Kind::value,
                                  .help = "The heading; by default the name of the project's folder",
                                  .value_name = "TEXT"}};
  options.append_range(planning_options(default_factors));
  return {.name = "report",
          .summary = "Write the capacity report, as one HTML file that works offline",
          .examples =
              "dtplan report -o capacity.html\n"
              "dtplan report -o next-year.html --months 12 --monthly-growth 5%\n"
              "dtplan report models/ -o capacity.html --title Shop --growth 3,10,30",
          .options = std::move(options),
          .run = run_report};
}

}  // namespace dtplan::cli
