#include "pipelines/rule.h"

namespace dtplan::pipelines {

// Never certain: owner's rights may be intended.
void procedure_owner_rights_by_default(const Check& check) {
  for (const Run& run : check.dataflow.runs) {
    const Object* procedure = run.owner;
    if (!procedure || procedure->kind != Kind::procedure || procedure->dropped || procedure->option("EXECUTE AS"))
      continue;
    const auto grant =
        std::ranges::find_if(procedure->grants, [&](const Label& to) { return to.text != procedure->owner_role; });
    const auto change = std::ranges::find_if(run.steps, [](const Step& step) {
      const auto is_lasting = [](const Access& target) { return !target.object->is_temporary(); };
      return step.targets.empty() ? step.is_ddl && step.needs_caller.empty()
                                  : std::ranges::any_of(step.targets, is_lasting);
    });
    if (grant == procedure->grants.end() || change == run.steps.end()) continue;
    check
        .warning(likely, *procedure, procedure->span,
                 fmt("the procedure {} has no EXECUTE AS, so {} can change data with its owner's privileges",
                     procedure->quoted(), grant->text))
        .also = {{change->head, "changes this"}, {grant->span, "granted here"}};
  }
}

}  // namespace dtplan::pipelines
