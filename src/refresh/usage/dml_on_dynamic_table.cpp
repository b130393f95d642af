#include "refresh/rule.h"

namespace dtplan::refresh {

void dml_on_dynamic_table(const Usage& usage) {
  for (const catalog::Action& action : usage.catalog.actions()) {
    const auto* write = action.statement->as<ast::Dml>();
    const model::Table* table = usage.table(action.target.object);
    if (!write || !table || table->frozen) continue;
    // If two files define the name, the statement may be meant for a plain table.
    const bool may_be_plain = action.target.object->defined_twice && confidence_in(action) != certain;
    Finding& finding = usage.report(
        may_be_plain ? Severity::warning : Severity::error, confidence_in(action), *action.target.object, write->head,
        fmt("`{}` is a dynamic table, which only its refreshes may change", table->name.text()));
    finding.statement = action.statement->span;
    finding.is_unsettled = may_be_plain;
  }
}

}  // namespace dtplan::refresh
