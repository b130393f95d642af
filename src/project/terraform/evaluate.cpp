#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"
#include "project/terraform/module.h"

namespace dtplan::project::terraform {
namespace {

using jinja::Value;
using jinja::Values;
using Kind = Expression::Kind;

bool truth(const Value& value) { return value.string() ? *value.string() == "true" : value.truth(); }

void note_guess(const Scope& scope, Span span, const char* assumed) {
  auto& guess = scope.module->configuration.guess;
  if (!guess) guess = Label{span, fmt("taken as {}, since it depends on a value that is not known", assumed)};
}

void append(MappedText& text, const Value& value, const Expression& source) {
  const Span origin = source.span;
  const bool is_literal = source.kind == Kind::literal || source.kind == Kind::text ||
                          source.kind == Kind::text_choice || source.kind == Kind::comprehension;
  // A piece of SQL keeps its own source position. A plain name takes the position of the statement that uses it.
  if (value.mapped() && (is_literal || std::ranges::any_of(value.mapped()->text(), is_space))) {
    jinja::spend_bytes(value.mapped()->bytes());
    text.append(*value.mapped());
  } else {
    text.append_generated(interpolated(value), origin);
  }
  jinja::check_size(text.bytes());
}

Value index(const Value& owner, const Value& key) {
  const bool by_position = owner.list() != nullptr && !key.is_uncertain();
  Value found = jinja::item(
      owner, by_position ? jinja::apply_filter("int", key, {.positional = {key}}) : Value(interpolated(key)));
  if (found.undefined()) throw jinja::Error(fmt("there is no `{}` in {}", key.text(), owner.type_name()));
  return found;
}

Value binary(const std::string& operation, const Value& left, const Value& right) {
  if (operation == "&&" || operation == "||") {
    const bool decisive = operation == "||";
    if ((!left.opaque() && truth(left) == decisive) || (!right.opaque() && truth(right) == decisive)) return decisive;
    return left.opaque() ? left : right.opaque() ? right : Value(!decisive);
  }
  if (operation == "==" || operation == "!=") return jinja::apply_operator(operation, left, right);
  if (left.is_uncertain() || right.is_uncertain()) return jinja::Opaque{left.label() + operation + right.label()};
  const auto number = [](const Value& value) { return jinja::apply_filter("as_number", value, {}); };
  const Value result = jinja::apply_operator(operation, number(left), number(right));
  const bool whole = result.is_real() && std::floor(*result.number()) == *result.number();
  return whole ? jinja::apply_filter("int", result, {}) : result;
}

Value comprehension(const Expression& expression, const Scope& scope) {
  const auto& parts = expression.operands;
  Value collection = evaluate(parts[2], scope);
  if (collection.opaque() && expression.name != "text") return collection;
  if (collection.opaque()) note_guess(scope, parts[2].span, "one item");
  Values items;
  jinja::Dict map;
  MappedText text;
  Scope inner = scope;
  for (const auto& [key, value] : entries_of(collection)) {
    inner.names[parts[0].value.text()] = key;
    inner.names[parts[1].value.text()] = value;
    const Value wanted = evaluate(parts[3], inner);
    if (wanted.opaque()) note_guess(scope, parts[3].span, "true");
    if (!wanted.opaque() && !truth(wanted)) continue;
    const Value result = evaluate(parts[4], inner);
    if (expression.name == "text") append(text, result, parts[4]);
    if (expression.name == "[") items.push_back(result);
    if (parts.size() < 6) continue;
    const std::string name = interpolated(evaluate(parts[5], inner));
    if (expression.name == "{" || !map.find(name)) map.set(name, expression.name == "{" ? result : Value(Values()));
    if (expression.name == "...") map.find(name)->list()->items.push_back(result);
  }
  return expression.name == "text" ? Value(std::move(text))
         : parts.size() < 6        ? Value(std::move(items))
                                   : Value(std::move(map));
}

// try() and can() are the two functions whose arguments may fail.
Value attempt(const Expression& expression, const Scope& scope) {
  for (const Expression& argument : expression.operands) {
    try {
      const Value value = evaluate(argument, scope);
      return expression.name == "can" && !value.opaque() ? Value(true) : value;
    } catch (const jinja::Error& error) {
      if (error.kind == jinja::Error::Kind::limit ||
          (expression.name == "try" && &argument == &expression.operands.back()))
        throw;
    }
  }
  return false;
}

Value choose(const Expression& expression, const Scope& scope) {
  const Value condition = evaluate(expression.operands[0], scope);
  if (condition.opaque() && expression.kind == Kind::conditional)
    return jinja::Opaque{std::string(expression.span.text().substr(0, 80))};
  if (condition.opaque()) note_guess(scope, expression.operands[0].span, "false");
  return evaluate(expression.operands[truth(condition) ? 1 : 2], scope);
}

Value splat(const Expression& expression, const Scope& scope) {
  Value owner = evaluate(expression.operands[0], scope);
  if (owner.opaque()) return owner;
  Values items = owner.list() ? owner.list()->items : owner.is_none() ? Values() : Values{owner};
  Scope inner = scope;
  for (Value& item : items) {
    inner.names["*"] = item;
    item = evaluate(expression.operands[1], inner);
  }
  return items;
}

Value combine(const Expression& expression, Values values, const Scope& scope) {
  const std::string& name = expression.name;
  if (expression.kind == Kind::list) return values;
  if (expression.kind == Kind::index) return index(values[0], values[1]);
  if (expression.kind == Kind::binary) return binary(name, values[0], values[1]);
  if (expression.kind == Kind::unary) {
    return name == "(" || values[0].opaque() ? values[0]
           : name == "!"                     ? Value(!truth(values[0]))
                                             : binary("-", 0, values[0]);
  }
  if (expression.kind == Kind::map) {
    jinja::Dict map;
    for (std::size_t i = 0; i < values.size(); i += 2) map.set(interpolated(values[i]), values[i + 1]);
    return map;
  }
  if (expression.kind == Kind::text) {
    MappedText text;
    for (std::size_t i = 0; i < values.size(); ++i) append(text, values[i], expression.operands[i]);
    return text;
  }
  if (name.ends_with("...")) {
    const Values spread = jinja::iterate(values.back());
    values.pop_back();
    values.append_range(spread);
  }
  return call_function(name.substr(0, name.find('.')), values, *scope.module);
}

}  // namespace

std::string interpolated(const Value& value) {
  return value.is_boolean() ? lower(value.text()) : value.is_none() ? "" : value.text();
}

std::vector<std::pair<Value, Value>> entries_of(const Value& collection) {
  if (collection.opaque())
    return {{jinja::Opaque{collection.label() + ".key"}, jinja::Opaque{collection.label() + ".value"}}};
  std::vector<std::pair<Value, Value>> entries;
  if (collection.dict()) {
    entries = collection.dict()->entries();
    std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first.text(); });
  } else if (collection.list()) {
    // Terraform's sets are stored as tuples. In a set, each item is its own key.
    for (const Value& item : collection.list()->items)
      entries.emplace_back(collection.list()->tuple ? item : Value(entries.size()), item);
  }
  return entries;
}

Value evaluate(const Expression& expression, const Scope& scope) {
  const jinja::Evaluation deeper(scope.module->configuration.budget);
  jinja::spend_steps();
  if (expression.kind == Kind::literal) return expression.value;
  if (expression.kind == Kind::variable) {
    const auto found = scope.names.find(expression.name);
    return found != scope.names.end() ? found->second : scope.module->look_up(expression.name);
  }
  if (expression.kind == Kind::conditional || expression.kind == Kind::text_choice) return choose(expression, scope);
  if (expression.kind == Kind::comprehension) return comprehension(expression, scope);
  if (expression.kind == Kind::splat) return splat(expression, scope);
  if (expression.kind == Kind::call && (expression.name == "try" || expression.name == "can"))
    return attempt(expression, scope);
  Values values;
  for (const Expression& operand : expression.operands) values.push_back(evaluate(operand, scope));
  return combine(expression, std::move(values), scope);
}

}  // namespace dtplan::project::terraform
