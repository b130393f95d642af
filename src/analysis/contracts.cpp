#include "analysis/contracts.h"

#include <algorithm>
#include <set>

#include "base/placeholder.h"
#include "base/text.h"
#include "project/dbt/model_config.h"

// Follows the macro assert_columns_equivalent of dbt-adapters: the same names in any order, with the same types.
namespace dtplan::analysis {
namespace {

// dbt compares the driver's type codes, which ignore size. Some types' codes depend on the session.
bool have_other_type_codes(const knowledge::Type& a, const knowledge::Type& b) {
  using Type = knowledge::Type;
  const auto has_fixed_code = [](const Type& type) {
    return type.is_known() && type.family <= Type::object && type.family != Type::interval;
  };
  const bool may_be_mapped = a.is_timestamp() && b.is_timestamp() && std::max(a.family, b.family) == Type::timestamp;
  return has_fixed_code(a) && has_fixed_code(b) && a.family != b.family && !may_be_mapped;
}

knowledge::Type promised_type(const project::ColumnText& column) {
  return knowledge::named_type(upper(project::word_at(trim(column.type), 0)));
}

// The model's own query. For a table, dtplan's CREATE wraps it in a SELECT of the contract's columns.
const resolve::Scan& model_query(const catalog::Object& model, const resolve::Bound& bound) {
  const resolve::Scan& output = bound.output();
  if (model.kind == catalog::Kind::view) return output;
  const auto* query = output.as<resolve::QueryScan>();
  const resolve::Scan& select = query ? bound.tree[query->branches.front()] : output;
  return bound.tree[select.from()->sources.front().scan];
}

struct Breaches {
  std::vector<Label> all;
  bool rest_on_table = false;
};

Breaches breaches_of(const std::vector<project::ColumnText>& contract, const resolve::Bound& bound,
                     const resolve::Scan& query) {
  std::map<std::string, const project::ColumnText*, std::less<>> promised;
  for (const project::ColumnText& column : contract) promised[fold_identifier(column.name)] = &column;
  Breaches breaches{.rest_on_table = query.rests_on_table};
  std::set<std::string_view> given;
  bool may_give_more = query.open;
  for (const resolve::ColumnId id : query.columns) {
    const resolve::Column& column = bound.tree[id];
    given.insert(column.name);
    const auto found = promised.find(column.name);
    if (has_placeholder(column.name) || (column.name.empty() && has_placeholder(column.span.text()))) {
      may_give_more = true;
    } else if (column.name.empty()) {
      breaches.all.push_back({column.span, "the query gives a column with no name"});
    } else if (found == promised.end()) {
      breaches.all.push_back({column.span, fmt("the column {} is not in the contract", quote_identifier(column.name))});
    } else if (have_other_type_codes(bound.types[id], promised_type(*found->second))) {
      breaches.rest_on_table = true;  // types are inferred, so this is only likely
      breaches.all.push_back({column.span, fmt("the column {} is {}, and the contract says {}", found->second->name,
                                               to_string(bound.types[id]), found->second->type)});
    }
  }
  for (const project::ColumnText& column : contract) {
    if (!may_give_more && !given.contains(fold_identifier(column.name)))
      breaches.all.push_back({column.origin, fmt("the query does not give the column {}", column.name)});
  }
  return breaches;
}

}  // namespace

void check_contracts(const Compilation& compilation, std::vector<Finding>& errors) {
  std::map<std::string, Span> broken;  // each broken model's span, where errors in dbt's wrapper SQL are reported
  for (const catalog::Object* model : compilation.catalog.objects()) {
    const project::Script& script = *model->session.script;
    if (!script.model || script.model->contract.empty() || script.guess || !model->is_live()) continue;
    const auto bound = compilation.resolved.bind(*model);
    if (!bound) continue;
    const Breaches breaches = breaches_of(script.model->contract, *bound, model_query(*model, *bound));
    if (breaches.all.empty()) continue;
    broken[model->name.text()] = model->span;
    errors.push_back({.rule = "contract-broken",
                      .severity = Severity::error,
                      .confidence = breaches.rest_on_table ? Confidence::likely : Confidence::certain,
                      .message = fmt("dbt will refuse `{}`, which breaks its contract: {}", script.model->name,
                                     breaches.all.front().text),
                      .object = model->name.text(),
                      .span = breaches.all.front().span,
                      .also = {breaches.all.begin() + 1, breaches.all.end()},
                      .statement = model->statement});
  }
  std::erase_if(errors, [&](const Finding& error) {
    const auto found = error.rule == "unknown-column" ? broken.find(error.object) : broken.end();
    return found != broken.end() && found->second == error.span;
  });
}

}  // namespace dtplan::analysis
