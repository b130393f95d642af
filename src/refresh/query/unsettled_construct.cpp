#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {

void unsettled_construct(const Query& query, Report report) {
  const auto doubt = [&](Span span, std::string_view what) {
    report.doubt(span, fmt("no source settles whether {} can be refreshed incrementally", what));
  };
  for (const resolve::Call& call : query.body.calls) {
    if (call.is(FunctionClass::unsettled_aggregate) || (call.defined && call.is_aggregate))
      doubt(call.span(), call.name);
    const bool sums_floats =
        call.is_aggregate && call.arguments.type == resolve::Type::floating && call.name != "COUNT";
    if (sums_floats && query.body.blocks.size() > call.block && query.body.blocks[call.block].has_join)
      doubt(call.span(), "an aggregate of FLOAT beside a join");
  }
  using enum ast::TableOperator::Kind;
  for (const ast::TableOperator* applied : query.body.table_operators) {
    if (applied->kind == time_travel) doubt(applied->keyword, "a read with AT or BEFORE");
    if (applied->kind == changes) doubt(applied->keyword, "CHANGES in a SELECT definition");
    if (applied->kind == resample) doubt(applied->keyword, "RESAMPLE");
  }
  for (const resolve::Read& read : query.body.reads) {
    if (read.object && !read.object->has_query() && query.resolved.catalog().retention_days(*read.object) == 0)
      doubt(read.span, "a source with no retention");
  }
  for (const ast::TableReference* reference : query.body.references) {
    const auto* alias = reference->modifiers.empty() ? nullptr : std::get_if<ast::Alias>(&reference->modifiers.back());
    if (alias && placeholder_length(alias->name.name) == alias->name.name.size()) {
      report.doubt(alias->name.span, "this placeholder is read as an alias, but could stand for more of the query");
    }
  }
}

}  // namespace dtplan::refresh
