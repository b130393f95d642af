#include <algorithm>
#include <array>

#include "base/text.h"
#include "resolve/binder.h"
#include "resolve/date_parts.h"

namespace dtplan::resolve {
namespace {

using knowledge::FunctionClass;

const catalog::Object* best_overload(const catalog::Index& index, const catalog::Object& found, std::size_t arguments) {
  const catalog::Object* best = nullptr;
  for (const catalog::Object* candidate : index.candidates(catalog::Kind::function, found.name)) {
    const auto& routine = candidate->definition->routine;
    if (candidate->name != found.name || candidate->session.project != found.session.project || !routine) continue;
    if (arguments < routine->required_parameters || arguments > routine->parameters.size()) continue;
    // Types are not inferred, so of two that fit, the more restricted one is assumed.
    if (!best || !routine->immutable) best = candidate;
  }
  return best ? best : &found;
}

bool is_select_only(const Call& call) {
  if (call.routine()) return !call.routine()->immutable;
  return call.overrule == Overrule::select_only || call.is(FunctionClass::ai) || call.is(FunctionClass::ai_aggregate) ||
         call.is(FunctionClass::approximate);
}

bool varies(const Call& call) {
  using enum FunctionClass;
  return call.built_in && std::ranges::contains(std::array{clock, random, sequence, context, session, unsettled_context,
                                                           volatile_result, ai, ai_aggregate},
                                                *call.built_in);
}

}  // namespace

bool is_date_part(std::string_view function, std::size_t position) {
  constexpr auto first = std::to_array<std::string_view>({"DATEADD", "DATEDIFF", "DATE_PART", "DATE_TRUNC", "EXTRACT",
                                                          "TIMEADD", "TIMEDIFF", "TIMESTAMPADD", "TIMESTAMPDIFF"});
  if (position == 0) return std::ranges::contains(first, function);
  return (position == 1 && (function == "LAST_DAY" || function == "TRUNC")) ||
         (position >= 2 && function == "TIME_SLICE");
}

void Binder::identify(Call& call) const {
  const ast::Call& node = *call.syntax;
  call.name =
      node.function.parts.empty() ? owner_.session.written(node.function).text() : join(node.function.parts, ".");
  call.built_in = knowledge::built_in_function(call.name);
  if (call.name == "UUID_STRING" && node.arguments.size() == 2) call.built_in = FunctionClass::scalar;
  if (call.name == "SYS_CONNECT_BY_PATH") call.built_in = FunctionClass::scalar;
  if (call.name == "GETNEXTVAL") call.built_in = FunctionClass::sequence;
  if (!call.built_in) {
    const catalog::Catalog& catalog = resolved_.catalog();
    const catalog::Object* found = catalog.resolve(catalog::Kind::function, node.function, owner_).match.object;
    if (found) call.defined = best_overload(catalog.index(), *found, node.arguments.size());
  }
  const bool aggregates_shapes = (call.is(FunctionClass::geospatial) && call.name.ends_with("_AGG")) ||
                                 (call.name == "ST_COLLECT" && node.arguments.size() == 1);
  const bool aggregates = call.defined
                              ? call.defined->definition->modifier("AGGREGATE") != nullptr
                              : aggregates_shapes || (call.built_in && knowledge::is_aggregate(*call.built_in));
  call.is_aggregate = aggregates && !node.window;
  call.overrule = resolved_.overrule(call.name);
  if (call.overrule == Overrule::none) return;
  call.built_in.reset();
  call.defined = nullptr;
}

Value Binder::call(const ast::Call& node, const Scope& scope, Clause clause, bool yields_table) {
  Call bound{.syntax = &node, .clause = clause, .yields_table = yields_table, .block = block_.index};
  identify(bound);
  Value& arguments = bound.arguments;
  for (std::size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* word = node.arguments[i].as<ast::Column>();
    const Value argument = word && word->qualifier.empty() && is_date_part(bound.name, i)
                               ? Value{.identity = mix(6, word->name)}
                               : expression(node.arguments[i], scope, clause);
    arguments.absorb(argument);
    if (argument.type == Type::floating) arguments.type = Type::floating;
  }
  for (const ast::Expression& key : node.within_group) arguments.absorb(expression(key, scope, clause));

  Value result{.identity = mix(node.distinct ? 7 : 8, bound.name), .was_named = true};
  result.absorb(arguments);
  if (node.window) {
    Window window;
    for (const ast::Expression& key : node.window->partition)
      window.partition.push_back(named_value(key, scope, clause));
    for (const ast::Expression& key : node.window->order) window.order.push_back(named_value(key, scope, clause));
    window.call = body_.calls.size();
    if (!yields_table) block_.windows.push_back(std::move(window));
    result.identity = fresh_identity();
    result.windowed = result.computed_over_rows = true;
  }
  if (bound.is_aggregate) {
    result.aggregated = result.computed_over_rows = true;
    result.is_maximum = bound.name == "MAX";
    if (!block_.first_aggregate) block_.first_aggregate = node.function.span;
  }
  result.varies |= varies(bound);
  result.follows_clock |= bound.is(FunctionClass::clock);
  if (clause == Clause::select_list && is_select_only(bound))
    result.select_only_call = static_cast<int>(body_.calls.size());
  bound.result = result;
  body_.calls.push_back(std::move(bound));
  return result;
}

}  // namespace dtplan::resolve
