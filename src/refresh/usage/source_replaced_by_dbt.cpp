#include "refresh/rule.h"

namespace dtplan::refresh {

void source_replaced_by_dbt(const Usage& usage) {
  for (const catalog::Object* object : usage.catalog.objects()) {
    const model::Table* table = usage.table(object);
    if (!table) continue;
    for (const auto& [name, reference] : table->replaced_inputs) {
      usage.report(
          Severity::note, likely, *object, reference,
          fmt("dbt replaces `{}` on every run, after which `{}` reinitializes or fails", name, table->name.text()));
    }
  }
}

}  // namespace dtplan::refresh
