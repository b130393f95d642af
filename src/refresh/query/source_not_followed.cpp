#include "refresh/rule.h"

namespace dtplan::refresh {

void source_not_followed(const Query& query, Report report) {
  for (const resolve::Read& read : query.bound.operators.reads) {
    if (read.object && read.object->kind == catalog::Kind::view && read.object->position.conditional) {
      report.doubt(read.span, fmt("the view `{}` is created at {}, in a block whose conditions dtplan cannot evaluate",
                                  read.name.text(), describe(read.object->span)));
    }
    if (read.object) continue;
    const Name& name = read.name;
    if (name.database == "SNOWFLAKE" || name.schema == "INFORMATION_SCHEMA") {
      report.doubt(read.span, fmt("`{}` belongs to Snowflake, and may not support change tracking", name.text()));
    } else if (const auto* definition = query.resolved.outside().unfollowed_definition(name)) {
      report.doubt(read.span,
                   fmt("`{}` is assumed to be a plain table, but is created at {}, by code that dtplan does not follow",
                       name.text(), definition->place));
    }
  }
}

}  // namespace dtplan::refresh
