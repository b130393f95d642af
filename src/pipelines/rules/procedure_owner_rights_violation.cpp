#include "pipelines/rule.h"

namespace dtplan::pipelines {

void procedure_owner_rights_violation(const Check& check) {
  for (const Run& run : check.world.runs) {
    if (!run.owner || run.owner->kind != Kind::procedure) continue;
    for (const Act& act : run.acts) {
      if (act.needs_caller.empty() || !act.owner_rights) continue;
      // Each procedure with owner's rights answers for itself, and for those with caller's rights that it calls.
      const ast::Option* rights = act.within->options.find("EXECUTE AS");
      const bool is_nested = act.within != act.owner_rights;
      if (act.owner_rights != run.owner || (is_nested && (!rights || rights->value == "OWNER"))) continue;
      const std::string how = is_nested ? fmt("when {} calls it, it has owner's rights", act.owner_rights->quoted())
                              : rights  ? "it has owner's rights"
                                        : "it has owner's rights by default";
      check
          .error(certain, *act.within, act.head,
                 fmt("the procedure {} {}, which is not allowed: {}", act.within->quoted(), act.needs_caller, how))
          .trail = act.calls;
    }
  }
}

}  // namespace dtplan::pipelines
