#include "refresh/summary.h"

#include "refresh/registry.h"

namespace dtplan::refresh {
namespace {

model::Key key_of(const catalog::Object& object, const resolve::Keys& keys) {
  if (!keys.unique.empty() && !object.definition->custom) return model::Key::derived;
  const bool has_own_key =
      std::ranges::any_of(object.keys, [](const ast::Key& key) { return static_cast<bool>(key.rely); });
  return has_own_key || keys.may_have_key ? model::Key::possible : model::Key::none;
}

Summary summary_of(const resolve::Resolved& resolved, const catalog::Object& object, const resolve::Bound& bound) {
  const bool is_function = object.kind == catalog::Kind::function;
  Summary summary{.errors =
                      compile::check(bound, is_function || object.definition->custom ? nullptr : object.definition)};
  if (!is_function && !object.has_query()) return summary;
  Query query(resolved, object, bound);
  summary.operators = bound.operators;
  summary.has_from = !query.tables.empty();
  summary.key = key_of(object, bound.keys[bound.tree.root]);
  for (const auto& [expression, call] : query.calls) {
    if (call.defined)
      summary.calls.push_back(
          {call.defined, std::string(call.name), call.span(), expression.clause, call.is_overloaded});
  }
  summary.obstacles.resize(is_function ? std::to_underlying(Clause::order_by) + 1 : 1);
  for (std::size_t caller = 0; caller < summary.obstacles.size(); ++caller) {
    query.caller = static_cast<Clause>(caller);
    run_query_rules(query, summary.obstacles[caller]);
  }
  return summary;
}

}  // namespace

Clause effective_clause(const catalog::Object& owner, Clause clause, Clause caller) {
  if (clause == Clause::having || clause == Clause::qualify) return Clause::where;
  if (clause != Clause::select_list && clause <= Clause::order_by) return clause;
  return owner.kind == catalog::Kind::function ? caller : Clause::select_list;
}

Summaries summarise(resolve::Resolved& resolved) {
  Summaries summaries(resolved.catalog().id_limit());
  resolved.bind_all([&](const catalog::Object& object, const resolve::Bound& bound) {
    if (object.kind != catalog::Kind::policy)
      summaries[object.id] = std::make_unique<Summary>(summary_of(resolved, object, bound));
  });
  return summaries;
}

Summaries summarise_below(const resolve::Resolved& resolved, const catalog::Object& view) {
  Summaries summaries(resolved.catalog().id_limit());
  for (std::vector pending = {&view}; !pending.empty();) {
    const catalog::Object& object = *pending.back();
    pending.pop_back();
    const auto bound = summaries[object.id] ? nullptr : resolved.bind(object);
    if (!bound) continue;
    summaries[object.id] = std::make_unique<Summary>(summary_of(resolved, object, *bound));
    for (const resolve::Read& read : summaries[object.id]->operators.reads) {
      if (read.object && read.object->kind == catalog::Kind::view) pending.push_back(read.object);
    }
    for (const Summary::FunctionUse& call : summaries[object.id]->calls) pending.push_back(call.function);
  }
  return summaries;
}

}  // namespace dtplan::refresh
