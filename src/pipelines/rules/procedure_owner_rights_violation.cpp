#include "pipelines/rule.h"

namespace dtplan::pipelines {

void procedure_owner_rights_violation(const Check& check) {
  for (const Run& run : check.dataflow.runs) {
    if (!run.owner || run.owner->kind != Kind::procedure) continue;
    // A procedure gets at most two findings: one for `SET x = ...` where `x := ...` was meant, and one for the rest.
    std::map<std::pair<const Object*, bool>, std::size_t> reported;
    for (const Step& step : run.steps) {
      if (step.needs_caller.empty() || !step.owner_rights) continue;
      // A caller's-rights procedure gets owner's rights when an owner's-rights one calls it. So report from the run of
      // the outermost owner's-rights procedure, and skip nested owner's-rights ones, which have their own runs.
      const ast::Option* rights = step.within->option("EXECUTE AS");
      const bool is_nested = step.within != step.owner_rights;
      if (step.owner_rights != run.owner || (is_nested && (!rights || rights->value == "OWNER"))) continue;
      const auto* set = step.statement->as<ast::Set>();
      const bool means_local = set && set->names_local;
      const auto [first, is_new] = reported.try_emplace({step.within, means_local}, check.findings.size());
      if (!is_new) {
        Finding& earlier = check.findings[first->second];
        if (earlier.span != step.head && (earlier.also.empty() || earlier.also.back().span != step.head))
          earlier.also.push_back({step.head, step.needs_caller});
        continue;
      }
      const std::string how = is_nested ? fmt("when {} calls it, it has owner's rights", step.owner_rights->quoted())
                              : rights  ? "it has owner's rights"
                                        : "it has owner's rights by default";
      Finding& finding = check.error(
          certain, *step.within, step.head,
          fmt("the procedure {} {}, which is not allowed: {}", step.within->quoted(), step.needs_caller, how));
      finding.trail = step.calls;
      if (means_local) {
        finding.help =
            fmt("Write `{0} := ...`, since `{0}` is a local variable. SET would leave it unchanged with any rights.",
                lower(set->variables.front().first));
      }
    }
  }
}

}  // namespace dtplan::pipelines
