#include "refresh/rule.h"

namespace dtplan::refresh {

void geospatial_type(const Query& query, Report report) {
  constexpr std::string_view harm = "GEOGRAPHY or GEOMETRY, which cannot be refreshed incrementally";
  for (const resolve::ColumnUse& use : query.body.column_uses) {
    if (use.value.type == resolve::Type::geospatial)
      report.blocker(use.span, fmt("the column `{}` is {}", use.name, harm));
  }
  for (const ast::Cast* cast : query.body.casts) {
    if (resolve::type_of(cast->type) == resolve::Type::geospatial)
      report.blocker(cast->type.span, fmt("this cast gives {}", harm));
  }
  for (const resolve::Call& call : query.body.calls) {
    if (call.is(FunctionClass::geospatial)) report.blocker(call, fmt("works on {}", harm), likely);
  }
}

}  // namespace dtplan::refresh
