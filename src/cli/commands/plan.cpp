#include "render/plan/plan.h"

#include "cli/plans.h"

namespace dtplan::cli {
namespace {

Exit run_plan(const Invocation& invocation) {
  const Plans plans(invocation, "");
  const render::PlanAnswer answer = plans.answer();
  if (invocation.format == "json") {
    render::write_plan_json(answer, {print, invocation.request.input.jobs});
  } else if (invocation.format == "csv") {
    print(render::plan_csv(answer));
  } else {
    print(render::plan_page(answer, render::markup_for(invocation.format), invocation.style));
  }
  return Exit::done;
}

}  // namespace

Command plan_command() {
  std::vector<Option> options = planning_options("");
  options.push_back({.names = "--sweep",
                     .kind = Option::Kind::value,
                     .help = "Compare several values of one key that --set takes",
                     .value_name = "KEY=A,B,C"});
  return {.name = "plan",
          .summary = "Show the mode, lag and cost of every table and warehouse",
          .examples =
              "dtplan plan\n"
              "dtplan plan models/ --format csv > plan.csv\n"
              "dtplan plan --set tables.DAILY_SALES.lag=1h --set warehouses.ETL_WH.auto_suspend=60\n"
              "dtplan plan --sweep tables.DAILY_SALES.lag=10m,1h,4h\n"
              "dtplan plan --months 12 --monthly-growth 5%\n"
              "dtplan plan --growth 2,5,10",
          .formats = {"text", "json", "csv", "markdown"},
          .options = std::move(options),
          .run = run_plan};
}

}  // namespace dtplan::cli
