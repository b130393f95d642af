#include "base/text.h"
#include "change/fix/rewrite.h"

// Rewrites ANY_VALUE(x) as MIN(x). The minimum is one of the values that ANY_VALUE may return, and is deterministic.
namespace dtplan::change {

Proposal pick_least_value(const Definition& definition) {
  Proposal proposal{.summary = "write MIN for ANY_VALUE",
                    .caveat = "where a group's values differ, it now gives the least one that is not NULL"};
  std::vector<Span> unnamed;  // a column with no alias is named after its text, so an edit would rename it
  for (const resolve::ColumnId column : definition.bound.output().columns) {
    if (definition.tree[column].name.empty() && definition.object.columns.empty())
      unnamed.push_back(definition.tree[column].span);
  }
  const auto unnamed_columns = Places<>::of(unnamed, std::identity());
  for (const auto& [expression, call] : definition.tree.all<resolve::Call>()) {
    if (!call.is(knowledge::FunctionClass::any_value) || !definition.is_blocked_within(call.span()) ||
        definition.tree.arguments(expression).size() != 1 || unnamed_columns.any_around(expression.span))
      continue;
    const Expression& value = definition.tree[definition.tree.arguments(expression).front()];
    const resolve::Type type = definition.firm_type(value);
    if (!type.is_known()) {
      proposal.declined = fmt("the type of `{}` is not known; declare the table that it comes from", value.span.text());
    } else if (type.family > resolve::Type::timestamp) {
      proposal.declined = fmt("`{}` is {}, which MIN does not order", value.span.text(), to_string(type));
    } else {
      proposal.add({call.span(), call.span().text() == lower(call.span().text()) ? "min" : "MIN"});
    }
  }
  return proposal;
}

}  // namespace dtplan::change
