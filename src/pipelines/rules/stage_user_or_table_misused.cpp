#include "pipelines/formats.h"
#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stage_user_or_table_misused(const Check& check) {
  check.for_each_act([&](const Run& run, const Act& act) {
    if (!act.dml || act.dml->verb != ast::Dml::Verb::load || !act.dml->location) return;
    const ast::Location& from = *act.dml->location;
    const Object& table = *act.targets.front().object;
    const auto report = [&](Confidence confidence, std::string message) {
      check.warning(confidence, table, from.name.span, std::move(message)).statement = act.statement->span;
    };
    if (from.kind == ast::Location::Kind::user) {
      if (!find_option(act.dml->options, "FILE_FORMAT") && !table.options.find("STAGE_FILE_FORMAT"))
        report(certain_if(table.defined && !act.dml->query),
               "a user stage holds no file format, so this COPY falls back on the CSV defaults");
      const auto acts_as_user = [](const Object* task) { return task && task->options.find("EXECUTE AS USER"); };
      if (run.is_task() && !acts_as_user(run.owner) && !acts_as_user(driver_of(*run.owner)))
        report(certain, fmt("the task {} has no EXECUTE AS USER, so `@~` is nobody's stage", run.owner->quoted()));
    } else if (from.kind == ast::Location::Kind::table) {
      if (act.dml->query) report(certain, "COPY cannot load through a query over a table stage");
      if (act.stage != &table && (act.stage->defined || act.stage->name.object != table.name.object))
        report(certain, fmt("the stage of {} is for loading that table, not {}", act.stage->quoted(), table.quoted()));
    }
  });
}

}  // namespace dtplan::pipelines
