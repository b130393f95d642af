#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stage_user_or_table_misused(const Check& check) {
  check.for_each_step([&](const Run& run, const Step& step) {
    if (!step.dml || step.dml->verb != ast::Dml::Verb::load || !step.dml->location) return;
    const ast::Location& from = *step.dml->location;
    const Object& table = *step.targets.front().object;
    const auto report = [&](Confidence confidence, std::string message) {
      check.warning(confidence, table, from.name.span, std::move(message)).statement = step.statement->span;
    };
    if (from.kind == ast::Location::Kind::user) {
      if (!sql::find_option(step.dml->options, "FILE_FORMAT") && !table.option("STAGE_FILE_FORMAT"))
        report(likely, "a user stage holds no file format, so this COPY falls back on the CSV defaults");
      const auto acts_as_user = [](const Object* task) { return task && task->option("EXECUTE AS USER"); };
      if (run.is_task() && !acts_as_user(run.owner) && !acts_as_user(driver_of(*run.owner)))
        report(certain, fmt("the task {} has no EXECUTE AS USER, so it has no user stage `@~`", run.owner->quoted()));
    } else if (from.kind == ast::Location::Kind::table) {
      if (step.dml->query) report(likely, "COPY cannot load through a query over a table stage");
      if (step.stage != &table && (step.stage->defined || step.stage->name.object != table.name.object))
        report(likely, fmt("the stage of {} is for loading that table, not {}", step.stage->quoted(), table.quoted()));
    }
  });
}

}  // namespace dtplan::pipelines
