#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/operators.h"
#include "jinja/renderer.h"

namespace dtplan::jinja {
namespace {

using Kind = Expression::Kind;

std::size_t bytes_of(const Value& value) {
  if (value.mapped()) return value.mapped()->bytes();
  if (value.string()) return value.string()->size();
  if (value.opaque()) return value.opaque()->label.size();
  return value.list() ? value.list()->items.size() * sizeof(Value) : 0;
}

}  // namespace

Value Renderer::evaluate(const Expression& expression, const Frame& frame) {
  visit(frame, expression.extent);
  const Evaluation deeper(budget());
  Value value = compute(expression, frame);
  check_size(bytes_of(value));
  spend_bytes(bytes_in_step + (value.mapped() ? bytes_of(value) : 0));  // other values were charged when made
  return value;
}

Value Renderer::compute(const Expression& expression, const Frame& frame) {
  switch (expression.kind) {
    case Kind::literal: return expression.value;
    case Kind::variable: return look_up(expression.name, frame);
    case Kind::piped: return piped_;
    case Kind::keyword: return evaluate(expression.operands[0], frame);
    case Kind::list:
    case Kind::tuple:
    case Kind::dict: return collection(expression, frame);
    case Kind::call: return invoke(expression, frame);
    case Kind::filter:
    case Kind::test: return builtin(expression, frame);
    case Kind::unary: return unary(expression, frame);
    case Kind::logical: return logical(expression, frame);
    case Kind::conditional: return conditional(expression, frame);
    case Kind::attribute:
    case Kind::item:
    case Kind::slice:
    case Kind::binary: break;
  }
  Values values;
  for (const Expression& operand : expression.operands) values.push_back(evaluate(operand, frame));
  visit(frame, expression.extent);
  if (expression.kind == Kind::attribute) return attribute(values[0], expression.name);
  if (expression.kind == Kind::item) return item(values[0], values[1]);
  if (expression.kind == Kind::slice) return slice(values[0], values[1], values[2], values[3]);
  return apply_operator(expression.name, values[0], values[1]);
}

Value Renderer::look_up(const std::string& name, const Frame& frame) {
  for (const Scope* scope = frame.scope.get(); scope; scope = scope->parent.get()) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return found->second;
  }
  if (const auto found = globals_.find(name); found != globals_.end()) return found->second;
  auto global = environment_.global ? environment_.global(name) : std::nullopt;
  if (!global) global = global_function(name);
  if (!global) return environment_.unknown_names_are_opaque ? Value(Opaque{name}) : Value(Undefined{name});
  // A copy, because a template may change a list that other threads are reading.
  return globals_[name] = global->deep_copy();
}

Value Renderer::collection(const Expression& expression, const Frame& frame) {
  Values items;
  for (const Expression& operand : expression.operands) items.push_back(evaluate(operand, frame));
  if (expression.kind == Kind::list) return items;
  if (expression.kind == Kind::tuple) return Value::tuple(std::move(items));
  Dict dict;
  for (std::size_t i = 0; i < items.size(); i += 2) dict.set(items[i], items[i + 1]);
  return dict;
}

Value Renderer::unary(const Expression& expression, const Frame& frame) {
  const Value operand = evaluate(expression.operands[0], frame);
  if (operand.opaque()) return Opaque{fmt("{}({})", expression.name, operand.label())};
  if (expression.name == "not") return !operand.truth();
  if (!operand.number()) throw Error(fmt("`{}` cannot be applied to {}", expression.name, operand.type_name()));
  return apply_operator("*", operand, expression.name == "-" ? -1 : 1);
}

Value Renderer::logical(const Expression& expression, const Frame& frame) {
  const bool decisive = expression.name == "or";
  Value left = evaluate(expression.operands[0], frame);
  if (!left.opaque() && left.truth() == decisive) return left;
  Value right = evaluate(expression.operands[1], frame);
  if (!left.opaque() || (right.is_boolean() && right.truth() == decisive)) return right;
  return Opaque{fmt("{} {} {}", left.label(), expression.name, right.label())};
}

Value Renderer::conditional(const Expression& expression, const Frame& frame) {
  const Value condition = evaluate(expression.operands[0], frame);
  bool taken = condition.truth();
  if (condition.opaque()) {
    taken = environment_.wants_branch && environment_.wants_branch(frame.source->text(expression.operands[1].extent));
    guess(frame, expression.operands[0], condition, {}, taken ? "true" : "false");
  }
  if (taken) return evaluate(expression.operands[1], frame);
  return expression.operands.size() > 2 ? evaluate(expression.operands[2], frame) : Value(Undefined{"the `else`"});
}

Value Renderer::builtin(const Expression& expression, const Frame& frame) {
  const Value input = evaluate(expression.operands[0], frame);
  const Arguments given = arguments(expression, frame);
  return expression.kind == Kind::filter ? apply_filter(expression.name, input, given)
                                         : apply_test(expression.name, input, given);
}

Arguments Renderer::arguments(const Expression& expression, const Frame& frame) {
  Arguments given{.span = frame.source->span(expression.extent)};
  for (const Expression& argument : std::span(expression.operands).subspan(1)) {
    Value value = evaluate(argument, frame);
    const Span span = frame.source->span(argument.extent);
    if (argument.kind != Kind::keyword) {
      given.positional.push_back(std::move(value));
    } else if (argument.name == "*") {
      given.positional.append_range(iterate(value));
    } else if (argument.name == "**") {
      for (const Value& key : iterate(value)) given.named.push_back({key.text(), item(value, key), span});
    } else {
      given.named.push_back({argument.name, std::move(value), span});
    }
  }
  visit(frame, expression.extent);
  return given;
}

Value Renderer::invoke(const Expression& expression, const Frame& frame, const Value* caller) {
  const Expression& called = expression.operands[0];
  const bool is_method = called.kind == Kind::attribute;
  Value callee = evaluate(is_method ? called.operands[0] : called, frame);
  // A missing macro is the better cause to report than whatever its arguments lack.
  if (callee.undefined() && !environment_.unknown_calls_are_opaque) {
    visit(frame, expression.extent);
    throw Error(fmt("the macro `{}` is not defined", frame.source->text(called.extent)), Error::Kind::unavailable);
  }
  Arguments given = arguments(expression, frame);
  if (caller) given.named.push_back({.name = "caller", .value = *caller});
  if (is_method) {
    if (auto result = call_method(callee, called.name, given)) return *result;
    callee = attribute(callee, called.name);
  }
  if (callee.object() && callee.object()->call) return callee.object()->call(given);
  if (callee.opaque()) return opaque_call(callee.label(), given);
  const std::string_view written = frame.source->text(called.extent);
  if (!callee.undefined()) throw Error(fmt("`{}` is {}, and cannot be called", written, callee.type_name()));
  if (environment_.unknown_calls_are_opaque) return opaque_call(written, given);
  throw Error(fmt("the macro `{}` is not defined", written), Error::Kind::unavailable);
}

}  // namespace dtplan::jinja
