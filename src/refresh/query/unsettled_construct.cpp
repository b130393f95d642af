#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

bool is_only_placeholder(std::string_view name) { return !name.empty() && placeholder_length(name) == name.size(); }

// Inside an expression a placeholder is a literal or a name. Standing alone it could be any SQL.
void doubt_loose_placeholders(const resolve::Body& body, Report& report) {
  constexpr const char* message = "this placeholder has no value, and could stand for any SQL";
  const auto check = [&](const ast::Expression& expression) {
    const auto* column = expression.as<ast::Column>();
    if (column && column->qualifier.empty() && is_only_placeholder(column->name))
      report.doubt(expression.span, message);
  };
  for (const ast::TableReference* reference : body.references) {
    const auto* alias = reference->modifiers.empty() ? nullptr : std::get_if<ast::Alias>(&reference->modifiers.back());
    if (alias && is_only_placeholder(alias->name.name)) report.doubt(alias->name.span, message);
  }
  for (const resolve::Block& block : body.blocks) {
    for (const ast::SelectItem& item : block.syntax->items) {
      if (!item.alias) check(item.value);
    }
    if (block.syntax->where) check(*block.syntax->where);
  }
}

}  // namespace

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
  doubt_loose_placeholders(query.body, report);
}

}  // namespace dtplan::refresh
