#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stage_replaced_under_dependents(const Check& check) {
  for (const Object& dependent : check.catalog.all()) {
    if ((dependent.kind != Kind::external_table && dependent.kind != Kind::pipe) || !dependent.is_live()) continue;
    for (const Link& link : dependent.bound) {
      const auto report = [&](Confidence confidence, Span span, std::string_view how) {
        check
            .error(std::max(confidence, link.match), dependent, span,
                   fmt("the {} {} is {}, so the {} {} that uses it stops working", to_string(link.object->kind),
                       link.object->quoted(), how, to_string(dependent.kind), dependent.quoted()))
            .trail.push_back({link.span, "still points to the old object"});
      };
      if (const Removal* removal = link.object->removed_after(dependent.position)) {
        report(certain_if(link.object->defined), removal->span, to_string(removal->how));
        continue;
      }
      for (const Use& use : check.dataflow.removers(*link.object->current.object)) {
        if (use.run->is_task() && !is_remade(*use.run, *use.step, dependent))
          report(likely, use.step->head,
                 use.step->effect == Effect::drops ? "dropped by a task" : "replaced by a task");
      }
    }
  }
}

}  // namespace dtplan::pipelines
