#include "compile/clashes.h"
#include "compile/rule.h"

namespace dtplan::compile {
namespace {

bool is_no_condition(const Type& type) { return type.is_known() && type.family != Type::boolean; }

class Arguments {
 public:
  Arguments(const Statement& statement, Report& report)
      : statement_(statement), tree_(statement.tree), report_(report) {}

  void check(const Expression& expression, const resolve::Operation& operation) {
    const auto operands = tree_.operands(expression);
    const auto& links = operation.syntax->arithmetic;
    const bool is_mixed = expression.is(Op::concatenation) &&
                          std::ranges::count(links, ast::Operation::Arithmetic::concatenate) != std::ssize(links);
    Type left = links.empty() ? Type{} : statement_.type(operands.front());
    for (std::size_t i = 0; i < links.size() && !is_mixed; ++i) {
      const Type& right = statement_.type(operands[i + 1]);
      if (clash_in_arithmetic(links[i], left, right))
        return refuse(cover(expression.span, tree_[operands[i + 1]].span), ast::to_string(links[i]),
                      std::array{left, right});
      left = expression.is(Op::concatenation) ? Type{.family = Type::text}
                                              : resolve::arithmetic_type(links[i], left, right);
    }
    if (expression.is(Op::element) && statement_.type(operands.front()).family == Type::text)
      refuse(expression.span, "GET", std::array{statement_.type(operands.front()), statement_.type(operands[1])},
             "parse the text with PARSE_JSON first");
    for (std::size_t i = 0; expression.is(Op::searched_case) && i + 1 < operands.size(); i += 2) {
      const Type& type = statement_.type(operands[i]);
      if (!is_no_condition(type)) continue;
      report_.error(tree_[operands[i]].span,
                    fmt("Can not convert parameter '{}' of type [{}] into expected type [BOOLEAN]",
                        quoted(tree_[operands[i]].span), to_string(type)),
                    type.rests_on_table);
    }
  }

  void check(const Expression& expression, const resolve::Cast& cast) {
    const Type& from = statement_.type(tree_.operands(expression).front());
    const Type to = resolve::type_of(cast.syntax->type);
    const bool cannot_try = (from.family == Type::number && to.family == Type::floating) ||
                            (from.family == Type::variant && to.family == Type::number);
    if (cast.syntax->is_try && cannot_try) {
      report_.error(
          expression.span,
          fmt("Function TRY_CAST cannot be used with arguments of types {} and {}", to_string(from), to_string(to)),
          from.rests_on_table, "TRY_CAST takes text");
    } else if (from.is_numeric() && to.family == Type::date) {
      report_.error(expression.span, fmt("invalid type [{}] for parameter 'TO_DATE'", quoted(expression.span)),
                    from.rests_on_table, "a number cannot be cast to DATE");
    }
  }

  void check(const Expression& expression, const Call& call) {
    using enum knowledge::Function::Result;
    const auto arguments = tree_.arguments(expression);
    if (call.name == "FLATTEN") return check_flatten(call, arguments);
    if (!call.built_in || !call.syntax->argument_names.empty()) return;
    const knowledge::Function& function = *call.signature;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Type& type = statement_.type(arguments[i]);
      const bool cannot_be_summed = type.family == Type::boolean || type.is_temporal() || type.is_container();
      if (((function.result == sum || function.result == average) && cannot_be_summed) ||
          (function.condition.contains(i) && is_no_condition(type)) || (call.name == "CONCAT" && type.is_container()))
        return refuse(tree_[arguments[i]].span, call.name, std::array{type});
      if (function.temporal.contains(i) &&
          (type.family == Type::text || type.family == Type::variant || type.is_numeric())) {
        const bool names_itself = call.name == "DATE_TRUNC" || call.name == "LAST_DAY";
        report_.error(
            tree_[arguments[i]].span,
            fmt("Function {} does not support {} argument type", names_itself ? call.name : "EXTRACT", to_string(type)),
            type.rests_on_table, "cast it to a date or a timestamp");
      }
    }
  }

  void check_where(const resolve::Expressions& conditions) {
    // Only a lone condition must be BOOLEAN. Snowflake converts the operands of AND, as in `WHERE n AND m`.
    if (conditions.size() != 1 || tree_[conditions.front()].clause != Clause::where) return;
    const Type& type = statement_.type(conditions.front());
    const Span span = tree_[conditions.front()].span;
    if (is_no_condition(type))
      report_.error(span, fmt("Invalid data type [{}] for predicate [{}]", to_string(type), quoted(span)),
                    type.rests_on_table, "compare it, or cast it to BOOLEAN");
  }

 private:
  void check_flatten(const Call& call, std::span<const ExpressionId> arguments) {
    const auto& names = call.syntax->argument_names;
    const auto position =
        names.empty()
            ? 0
            : static_cast<std::size_t>(std::ranges::find(names, "INPUT", &ast::Identifier::name) - names.begin());
    if (position >= arguments.size()) return;
    const Type& type = statement_.type(arguments[position]);
    if (type.family != Type::text && !type.is_numeric() && type.family != Type::boolean && type.family != Type::date)
      return;
    report_.error(tree_[arguments[position]].span, fmt("invalid type [{}] for parameter 'INPUT'", to_string(type)),
                  type.rests_on_table, "FLATTEN takes a VARIANT, an OBJECT or an ARRAY");
  }

  void refuse(Span place, std::string_view function, std::span<const Type> types, std::string hint = {}) {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const Type& type : types) names.push_back(to_string(type));
    report_.error(place, fmt("Invalid argument types for function '{}': ({})", function, join(names, ", ")),
                  std::ranges::any_of(types, &Type::rests_on_table), std::move(hint));
  }

  const Statement& statement_;
  const resolve::Tree& tree_;
  Report& report_;
};

}  // namespace

void invalid_argument_type(const Statement& statement, Report report) {
  Arguments arguments(statement, report);
  for (const Expression& expression : statement.tree.expressions) {
    if (const auto* operation = expression.as<resolve::Operation>()) arguments.check(expression, *operation);
    if (const auto* cast = expression.as<resolve::Cast>()) arguments.check(expression, *cast);
    if (const auto* call = expression.as<Call>()) arguments.check(expression, *call);
  }
  for (const auto& [scan, select] : statement.tree.all<SelectScan>()) arguments.check_where(select.where);
  for (const auto& [scan, modify] : statement.tree.all<resolve::ModifyScan>()) arguments.check_where(modify.conditions);
}

}  // namespace dtplan::compile
