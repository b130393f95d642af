#include "base/placeholder.h"
#include "base/text.h"
#include "knowledge/date_parts.h"
#include "resolve/bind/binder.h"
#include "resolve/overloads.h"
#include "resolve/resolve.h"

namespace dtplan::resolve {
namespace {

using knowledge::FunctionClass;

// UUID_STRING() is random, but UUID_STRING(namespace, name) is deterministic.
FunctionClass class_of(const Call& call) {
  if (call.name == "UUID_STRING" && call.syntax->arguments.size() == 2) return FunctionClass::scalar;
  return call.signature->function_class;
}

bool aggregates(const Call& call) {
  if (call.defined) return is_aggregate_function(*call.defined);
  if (call.is(FunctionClass::geospatial))
    return call.name.ends_with("_AGG") || (call.name == "ST_COLLECT" && call.syntax->arguments.size() == 1);
  return call.built_in && knowledge::is_aggregate(*call.built_in);
}

}  // namespace

Call Binder::identify(const ast::Call& node, bool yields_table) {
  const auto& parts = node.function.parts;
  const catalog::Object& owner = environment_.owner;
  Call call{.syntax = &node};
  call.name = parts.size() == 1 ? parts.front()
              : parts.empty()   ? keep(owner.session.written(node.function).text())
                                : keep(join(parts, "."));
  call.signature = knowledge::built_in_function(call.name);
  const catalog::Catalog& catalog = environment_.resolved.catalog();
  if (!call.signature) {
    call.defined = catalog.resolve(catalog::Kind::function, node.function, owner).match.object;
    if (call.defined) choose_overload_by_count(catalog.index(), call);
  }
  // A built-in function's name ignores letter case even in quotes.
  if (call.is_unknown()) {
    call.signature = knowledge::built_in_function(upper(call.name));
    if (call.signature) call.name = keep(upper(call.name));
  }
  if (call.signature) call.built_in = class_of(call);
  call.has_namesake = call.is_unknown() && environment_.resolved.defines_function(call.name);
  call.role = yields_table       ? Call::Role::table
              : node.window      ? Call::Role::window
              : aggregates(call) ? Call::Role::aggregate
                                 : Call::Role::scalar;
  call.overrule = environment_.resolved.overrule(call.name);
  if (call.overrule == Overrule::none) return call;
  call.built_in.reset();
  call.defined = nullptr;
  return call;
}

ExpressionId Binder::argument(const Call& call, std::size_t position, Scope& scope) {
  const ast::Expression& node = call.syntax->arguments[position];
  const auto* word = node.as<ast::Column>();
  const bool is_bare = word && word->qualifier.empty() && !has_placeholder(word->name);
  const auto* text = node.as<ast::Literal>();
  if (call.signature && call.signature->date_part.contains(position)) {
    // In TRUNC(x, n), `n` may be a column that holds a number of digits, rather than a date part.
    const bool must_be_part = !call.signature->name.starts_with("TRUNC");
    const bool is_text = text && text->kind == ast::Literal::Kind::string && !has_placeholder(text->value);
    const std::string_view written = is_bare ? word->name : is_text ? std::string_view(text->value) : "";
    if (!written.empty() && (must_be_part || !knowledge::date_part(written).empty()))
      return add_expression(scope, node.span, &node, DatePart{written});
  }
  // An argument of a function with an unknown signature may be a keyword, or the name of an object.
  const bool may_take_names = call.signature ? (call.yields_table() && !call.signature->most_arguments) ||
                                                   call.is(FunctionClass::sequence) || call.name.starts_with("SYSTEM$")
                                             : !call.defined && is_bare && !knowledge::date_part(word->name).empty();
  if (!word || !may_take_names || call.name == "FLATTEN") return expression(node, scope);
  const bool was_vague = std::exchange(scope.vague, true);
  const ExpressionId bound = expression(node, scope);
  scope.vague = was_vague;
  return bound;
}

// `syntax` is null for a table function in FROM.
ExpressionId Binder::call(const ast::Call& node, const ast::Expression* syntax, Span span, Scope& scope) {
  const Call bound = identify(node, !syntax);
  ShortList<ExpressionId, 8> operands;
  for (std::size_t i = 0; i < node.arguments.size(); ++i) operands.push_back(argument(bound, i, scope));
  for (const ast::SortKey& key : node.within_group) operands.push_back(expression(key.value, scope));
  if (node.window) {
    const bool was_in_window = std::exchange(scope.in_window, true);
    for (const ast::Expression& key : node.window->partition) operands.push_back(expression(key, scope));
    for (const ast::SortKey& key : node.window->order) operands.push_back(expression(key.value, scope));
    scope.in_window = was_in_window;
  }
  return add_expression(scope, span, syntax, bound, {operands.data(), operands.size()});
}

}  // namespace dtplan::resolve
