#include "refresh/rule.h"

namespace dtplan::refresh {

// Only `likely`, since the user may want the table to be rebuilt each time.
void always_replaced(const Usage& usage) {
  for (const catalog::Object* object : usage.catalog.objects()) {
    const model::Table* table = usage.table(object);
    if (!table || !table->replaced_on_every_run) continue;
    usage.report(Severity::warning, likely, *object, object->written->or_replace,
                 fmt("`{}` is rebuilt on every deployment, since this script always runs", table->name.text()));
  }
}

}  // namespace dtplan::refresh
