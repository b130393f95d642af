#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stage_replaced_under_dependents(const Check& check) {
  for (const Object& dependent : check.world.objects) {
    if ((dependent.kind != Kind::external_table && dependent.kind != Kind::pipe) || !dependent.is_live()) continue;
    for (const Link& link : dependent.bound) {
      const auto report = [&](Confidence confidence, Span span, std::string_view how) {
        check
            .error(std::max(confidence, link.match), dependent, span,
                   fmt("the {} {} is {} under the {} {}, which stops working", to_string(link.object->kind),
                       link.object->quoted(), how, to_string(dependent.kind), dependent.quoted()))
            .trail.push_back({link.span, "tied to the object that had this name"});
      };
      if (const Removal* removal = link.object->removed_after(dependent.site)) {
        report(certain_if(link.object->defined), removal->span, to_string(removal->how));
        continue;
      }
      for (const Use& use : check.world.removers(*link.object->current.object)) {
        if (use.run->is_task() && !is_remade(*use.run, *use.act, dependent))
          report(likely, use.act->head, use.act->effect == Effect::drops ? "dropped by a task" : "replaced by a task");
      }
    }
  }
}

}  // namespace dtplan::pipelines
