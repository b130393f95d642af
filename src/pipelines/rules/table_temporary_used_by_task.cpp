#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// The temporary tables that bodies create, by name. The value is null if some body also creates a table of that name
// that is not temporary.
std::map<Name, const Object*> made_only_temporary(const Dataflow& dataflow) {
  std::map<Name, const Object*> made;
  for (const Object& table : dataflow.catalog.all()) {
    if (!table.local || table.kind > Kind::view) continue;
    const auto entry = made.try_emplace(table.name, &table).first;
    if (!table.is_temporary()) entry->second = nullptr;
  }
  return made;
}

}  // namespace

void table_temporary_used_by_task(const Check& check) {
  const auto made = made_only_temporary(check.dataflow);
  std::set<std::pair<const Object*, const Object*>> reported;
  check.for_each_task_step([&](const Object& task, const Step& step) {
    for (const auto* accesses : {&step.reads, &step.targets}) {
      for (const Access& access : *accesses) {
        const Object& table = *access.object;
        const auto by_body = made.find(table.name);
        const bool is_made_lasting = by_body != made.end() && !by_body->second;
        const Object* temporary = table.defined ? &table : by_body != made.end() ? by_body->second : nullptr;
        if (table.local || !temporary || !temporary->is_temporary() || is_made_lasting ||
            (step.is_ddl && accesses == &step.targets))
          continue;
        const Run& run = *check.dataflow.run_of(task);
        if (run.is_opaque() && check.dataflow.unseen_words.contains(upper(table.name.object)) && !table.defined)
          continue;
        if (!reported.emplace(&task, &table).second) continue;
        // If the temporary table is from another file, the account may also have a permanent table of that name.
        const bool is_settled =
            (temporary->local || temporary->session.script == task.session.script) && !run.is_opaque();
        check
            .error_if(
                is_settled, std::max(access.match, certain_if(!temporary->local)), task, access.span,
                fmt("the task {} cannot see {}, a temporary table of another session", task.quoted(), table.quoted()))
            .trail.push_back({temporary->span, "lasts only as long as the session that creates it"});
      }
    }
  });
}

}  // namespace dtplan::pipelines
