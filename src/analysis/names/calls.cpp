#include "analysis/names/calls.h"

#include <algorithm>

#include "refresh/registry.h"

namespace dtplan::analysis::names {
namespace {

using resolve::Clause;

void add_body_reasons(Names& names, const Object& function, Clause caller, std::set<const Object*>& seen,
                      std::vector<model::Reason>& reasons) {
  const Unit* unit = seen.insert(&function).second ? names.unit_of(function) : nullptr;
  const resolve::Bound* body = unit ? names.bound(*unit) : nullptr;
  if (unit && !body && function.definition->routine && function.definition->routine->unreadable)
    reasons.push_back({.obstacle = model::Obstacle::unknown, .message = "its body could not be read"});
  if (!body) return;
  refresh::Query query(names.compilation.resolved, function, *body);
  query.caller = caller;
  refresh::run_query_rules(query, reasons);
  for (const auto& [expression, call] : query.calls) {
    if (call.defined) add_body_reasons(names, *call.defined, query.clause(expression), seen, reasons);
  }
}

std::vector<model::Reason> reasons_for(Names& names, const refresh::Query& query, const resolve::Expression& call) {
  const resolve::Call& called = *call.as<resolve::Call>();
  std::vector<model::Reason> reasons;
  refresh::run_query_rules(query, reasons);
  std::erase_if(reasons,
                [&](const model::Reason& reason) { return reason.span != called.span() && reason.span != call.span; });
  std::set<const Object*> seen;
  if (called.defined) add_body_reasons(names, *called.defined, query.clause(call), seen, reasons);
  std::ranges::stable_sort(reasons, {}, &model::Reason::obstacle);
  return reasons;
}

}  // namespace

CallVerdicts judge_call(Names& names, const Occurrence& call) {
  const resolve::Bound& bound = *names.bound(*call.unit);
  const resolve::Expression& expression = bound.tree[call.call.value()];
  // A statement that defines nothing is judged as a view would be.
  const ast::Create create{.kind = catalog::Kind::view};
  const Object view{
      .kind = create.kind, .session = {.script = call.unit->script}, .written = &create, .definition = &create};
  refresh::Query query(names.compilation.resolved, call.unit->step ? view : *call.unit->object, bound);
  CallVerdicts verdicts{.reasons = reasons_for(names, query, expression)};
  if (expression.as<resolve::Call>()->role != resolve::Call::Role::scalar) return verdicts;
  query.indirect_calls.clear();
  for (const Clause clause : {Clause::select_list, Clause::where, Clause::join_condition, Clause::group_by}) {
    resolve::Expression moved = expression;
    moved.clause = clause;
    query.calls.clear();
    query.calls.emplace_back(moved, *moved.as<resolve::Call>());
    verdicts.by_clause.push_back({refresh::describe(clause), reasons_for(names, query, moved)});
  }
  return verdicts;
}

}  // namespace dtplan::analysis::names
