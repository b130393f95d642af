#include "refresh/rule.h"

namespace dtplan::refresh {

void full_by_choice(const Usage& usage) {
  for (const catalog::Object* object : usage.catalog.objects()) {
    const model::Table* table = usage.table(object);
    if (!table || table->declared_mode != model::Mode::full || table->outcome.verdict != model::Verdict::full ||
        !table->outcome.could_be_incremental)
      continue;
    usage.report(Severity::note, likely, *object, table->mode_span,
                 fmt("`{}` is FULL by choice, and nothing stops it from being incremental", table->name.text()));
  }
}

}  // namespace dtplan::refresh
