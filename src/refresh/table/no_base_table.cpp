#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {

void no_base_table(const Table& table, Report report) {
  const resolve::Body* body = table.body();
  if (!body || table.model.custom || !body->reads.empty()) return;
  const bool may_read_tables =
      std::ranges::any_of(body->calls, [](const resolve::Call& call) { return !call.built_in; }) ||
      std::ranges::any_of(body->references, [](const ast::TableReference* reference) {
        return std::holds_alternative<ast::SpecialSource>(reference->source);
      });
  if (!may_read_tables)
    report.forbidden(body->blocks.front().syntax->keyword, "a dynamic table must read at least one table");
}

}  // namespace dtplan::refresh
