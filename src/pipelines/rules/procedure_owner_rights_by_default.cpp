#include "pipelines/rule.h"

namespace dtplan::pipelines {

void procedure_owner_rights_by_default(const Check& check) {
  for (const Run& run : check.world.runs) {
    const Object* procedure = run.owner;
    if (!procedure || procedure->kind != Kind::procedure || procedure->gone || procedure->options.find("EXECUTE AS"))
      continue;
    const auto grant =
        std::ranges::find_if(procedure->grants, [&](const Label& to) { return to.text != procedure->site.role; });
    const auto change = std::ranges::find_if(run.acts, [](const Act& act) {
      const auto is_lasting = [](const Touch& target) { return !target.object->temporary; };
      return act.targets.empty() ? act.is_ddl && act.needs_caller.empty()
                                 : std::ranges::any_of(act.targets, is_lasting);
    });
    if (grant == procedure->grants.end() || change == run.acts.end()) continue;
    // With no USE ROLE beside it, the grantee may be the role that deploys it.
    const bool is_sure = !procedure->site.role.empty() || grant->span.file == procedure->span.file;
    check
        .warning(certain_if(is_sure), *procedure, procedure->span,
                 fmt("the procedure {} has no EXECUTE AS, so {} can change data with its owner's privileges",
                     procedure->quoted(), grant->text))
        .also = {{change->head, "changes this"}, {grant->span, "granted here"}};
  }
}

}  // namespace dtplan::pipelines
