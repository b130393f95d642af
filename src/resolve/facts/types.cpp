// The rules are those of rules/README.md, under "Types". Where two types do not go together, the result is unknown.
#include "base/overloaded.h"
#include "base/text.h"
#include "knowledge/date_parts.h"
#include "resolve/facts/facts.h"
#include "resolve/overloads.h"

namespace dtplan::resolve {
namespace {

using Arithmetic = ast::Operation::Arithmetic;
using Op = ast::Operation::Kind;
using knowledge::named_type;

constexpr std::uint32_t most_digits = 38;
constexpr Type boolean_type{.family = Type::boolean};

Type number_type(std::uint32_t leading, std::uint32_t scale) {
  return {.family = Type::number,
          .size = std::min(most_digits, leading + scale),
          .scale = std::min(scale, most_digits - 1)};
}

Type literal_type(const ast::Literal& literal) {
  using enum ast::Literal::Kind;
  switch (literal.kind) {
    case number: {
      const std::string_view digits = literal.value;
      if (digits.contains('E')) return {.family = Type::number};
      const std::size_t point = std::min(digits.find('.'), digits.size());
      const std::size_t leading = point - std::min(point, digits.find_first_not_of('0'));
      const std::size_t last = digits.find_last_not_of('0');
      const std::size_t scale = last == std::string_view::npos || last <= point ? 0 : last - point;
      return number_type(static_cast<std::uint32_t>(std::max<std::size_t>(leading, 1)),
                         static_cast<std::uint32_t>(scale));
    }
    case string: {
      const auto length = static_cast<std::uint32_t>(std::max<std::size_t>(character_count(literal.value), 1));
      return {.family = Type::text, .size = length, .collation = ""};
    }
    case boolean: return boolean_type;
    case null: return {.family = Type::null};
    case date: return {.family = Type::date};
    case time: return {.family = Type::time};
    case timestamp: return {.family = Type::timestamp};
    case interval: return {.family = Type::interval};
    case binary: return {.family = Type::binary};
    case other:
    case folded: break;
  }
  return {};
}

Type exact_type(Arithmetic operation, const Type& a, const Type& b) {
  if (!a.size || !b.size || operation == Arithmetic::modulo) return {.family = Type::number};
  const std::uint32_t left = *a.size - a.scale;
  const std::uint32_t right = *b.size - b.scale;
  if (operation == Arithmetic::multiply)
    return number_type(left + right, std::min(a.scale + b.scale, std::max({a.scale, b.scale, 12U})));
  if (operation == Arithmetic::divide)
    return number_type(left + b.scale, std::max(a.scale, std::min(a.scale + 6, 12U)));
  return number_type(std::max(left, right) + 1, std::max(a.scale, b.scale));
}

Type temporal_type(Arithmetic operation, const Type& a, const Type& b) {
  const bool subtracts = operation == Arithmetic::subtract;
  if (!subtracts && operation != Arithmetic::add) return {};
  if (a.family == Type::date && b.family == Type::number) return a;
  if (!subtracts && a.family == Type::number && b.family == Type::date) return b;
  if (subtracts && a.family == Type::date && b.family == Type::date) return number_type(9, 0);
  if (subtracts && a.is_timestamp() && b.is_timestamp()) return {.family = Type::interval};
  // DATE + INTERVAL is a DATE for whole days and a timestamp otherwise, so its type is left unknown.
  return b.family == Type::interval && a.family != Type::date ? a : Type{};
}

class Inference {
 public:
  Inference(Tree& tree, const catalog::Index& index) : tree_(tree), index_(index), types_(tree) {}

  Annotations<Type> run() && {
    tree_.in_order([&](ColumnId id, const Column& column) { types_[id] = of_column(column); },
                   [&](const Expression& expression) {
                     settle_overload(expression);
                     types_[expression] = of_expression(expression);
                   });
    return std::move(types_);
  }

 private:
  void settle_overload(const Expression& expression) {
    auto* call = std::get_if<Call>(&tree_.expressions[expression.id].node);
    if (!call || !call->defined || !call->is_overloaded) return;
    std::vector<Type> arguments;
    for (const ExpressionId argument : tree_.arguments(expression)) arguments.push_back(types_[argument]);
    choose_overload_by_types(index_, *call, arguments);
  }

  Type of_column(const Column& column) const {
    if (column.value) return types_[*column.value];
    if (column.stored) {
      // If the table's name matched only loosely, the type may come from the wrong table.
      Type type = column.stored->type;
      type.rests_on_table |= tree_[column.scan].rests_on_table;
      return type;
    }
    if (const auto* function = tree_[column.scan].as<FunctionScan>(); function && column.presence == Presence::listed) {
      const bool flattens = tree_[function->call].as<Call>()->name == "FLATTEN";
      if (column.name == "SEQ" || column.name == "INDEX") return named_type("NUMBER");
      if (!flattens || (column.name != "VALUE" && column.name != "THIS" && column.name != "KEY"))
        return {.family = Type::text};
      // The parts of a structured value keep their own types.
      const auto may_be_structured = [&](ExpressionId id) {
        return !types_[id].is_known() || types_[id].family == Type::structured;
      };
      if (std::ranges::any_of(tree_.arguments(tree_[function->call]), may_be_structured)) return {};
      return {.family = column.name == "KEY" ? Type::text : Type::variant};
    }
    // UNION BY NAME pads a branch with NULL, which changes no type.
    const auto* query = tree_[column.scan].as<QueryScan>();
    const bool is_padded = query && !tree_[column.scan].open && query->syntax->branches.back().by_name;
    return (column.has_unknown_inputs && !is_padded) || column.inputs.empty() ? Type{} : common(column.inputs);
  }

  // After FULL JOIN ... USING (id), `id` has the common type of both sides. Other doubtful names have no known type.
  Type of_doubtful(const Expression& expression, const ColumnRef& reference) const {
    const From* from = tree_[reference.block].from();
    Type type;
    for (const Join& join : from ? std::span(from->joins) : std::span<const Join>()) {
      for (std::size_t i = 0; join.syntax->kind == ast::Join::Kind::full && i < join.shared.size(); i += 2) {
        const auto* left = tree_[join.shared[i]].as<ColumnRef>();
        if (left && left->column == reference.column && join.shared[i + 1] < expression.id)
          type = common(std::span(join.shared).subspan(i, 2));
      }
    }
    return type;
  }

  Type common(const auto& ids) const {
    Type result{.family = Type::null};
    for (const auto id : ids) result = knowledge::common_type(result, types_[id]);
    return result;
  }

  Type of_expression(const Expression& expression) const {
    Type type =
        std::visit(Overloaded{
                       [&](const Constant&) { return literal_type(*expression.syntax->as<ast::Literal>()); },
                       [&](const ColumnRef& reference) {
                         return reference.doubtful ? of_doubtful(expression, reference) : types_[reference.column];
                       },
                       [&](const Call& call) { return of_call(expression, call); },
                       [&](const Operation& operation) { return of_operation(expression, *operation.syntax); },
                       [&](const Cast& cast) { return with_collation(type_of(cast.syntax->type), expression); },
                       [&](const Subquery& subquery) {
                         if (subquery.syntax->kind != ast::Subquery::Kind::scalar) return boolean_type;
                         const Scan& result = tree_[subquery.query];
                         return result.open || result.columns.size() != 1 ? Type{} : types_[result.columns.front()];
                       },
                       [](const auto&) { return Type{}; },
                   },
                   expression.node);
    return type;
  }

  // A text result has no collation if none of its operands has one.
  Type with_collation(Type type, const Expression& expression) const {
    const auto is_plain = [&](ExpressionId id) {
      const Type& operand = types_[id];
      return tree_[id].as<DatePart>() ||
             (operand.family != Type::unknown && (operand.family != Type::text || operand.collation == ""));
    };
    if (type.family == Type::text && std::ranges::all_of(tree_.operands(expression), is_plain)) type.collation = "";
    return type;
  }

  Type of_operation(const Expression& expression, const ast::Operation& syntax) const {
    const auto operands = tree_.operands(expression);
    switch (syntax.kind) {
      case Op::sum:
      case Op::product: {
        Type result = types_[operands.front()];
        for (std::size_t i = 1; i < operands.size(); ++i)
          result = arithmetic_type(syntax.arithmetic[i - 1], result, types_[operands[i]]);
        return result;
      }
      case Op::concatenation: {
        // It is not known whether || binds more loosely than +. Binary values stay binary.
        const auto may_be_binary = [&](ExpressionId id) {
          return !types_[id].is_known() || types_[id].family == Type::binary;
        };
        const bool is_mixed =
            std::ranges::count(syntax.arithmetic, Arithmetic::concatenate) != std::ssize(syntax.arithmetic);
        return is_mixed || std::ranges::all_of(operands, may_be_binary)
                   ? Type{}
                   : with_collation({.family = Type::text}, expression);
      }
      case Op::minus:
      case Op::plus: return types_[operands.front()].is_numeric() ? types_[operands.front()] : Type{};
      case Op::outer_mark:
      case Op::prior: return types_[operands.front()];
      case Op::searched_case:
      case Op::simple_case: return common(results_of(tree_, expression));
      case Op::array: return {.family = Type::array};
      case Op::object: return {.family = Type::object};
      case Op::element: {
        // An element of a structured type has a type of its own.
        const Type& whole = types_[operands.front()];
        if (whole.family != Type::variant && !whole.is_container()) return {};
        return {.family = Type::variant, .rests_on_table = whole.rests_on_table};
      }
      case Op::collate: return {.family = Type::text};
      case Op::tuple:
      case Op::spread: return {};
      default: return boolean_type;
    }
  }

  Type of_call(const Expression& expression, const Call& call) const {
    using enum knowledge::Function::Result;
    if (call.yields_table()) return {};
    if (call.routine())
      return call.routine()->returns && !call.is_overloaded ? type_of(*call.routine()->returns) : Type{};
    if (!call.signature) return {};
    const knowledge::Function& function = *call.signature;
    if (function.result == fixed)
      return call.name == "COLLATE" ? function.type : with_collation(function.type, expression);
    const auto arguments = tree_.arguments(expression);
    ShortList<ExpressionId, 4> chosen;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const bool is_decoded = i >= 2 && (i % 2 == 0 || i + 1 == arguments.size());
      if (function.result == decode ? is_decoded : function.result_from.contains(i)) chosen.push_back(arguments[i]);
    }
    if (chosen.empty() || !call.syntax->argument_names.empty()) return {};
    const Type given = this->common(chosen);
    Type result = derived_type(expression, function.result, given);
    result.rests_on_table = given.rests_on_table;
    return result;
  }

  Type derived_type(const Expression& expression, knowledge::Function::Result rule, const Type& given) const {
    using enum knowledge::Function::Result;
    const bool is_sized = given.family == Type::number && given.size;
    const Type numeric_family = given.is_numeric() ? Type{.family = given.family} : Type{};
    switch (rule) {
      case family: return {.family = given.family, .collation = given.collation};
      case textual:
        return given.family == Type::text ? Type{.family = Type::text, .collation = given.collation} : Type{};
      case numeric: return numeric_family;
      case sum: return is_sized ? number_type(*given.size - given.scale + 12, given.scale) : numeric_family;
      case average:
        return is_sized && expression.as<Call>()->is_aggregate()
                   ? number_type(*given.size - given.scale + 12, given.scale + 6)
                   : numeric_family;
      case shifted: return shifted_type(expression, given);
      default: return given;
    }
  }

  // DATEADD returns a timestamp when it is given text, or when it adds hours or smaller units to a date.
  Type shifted_type(const Expression& expression, const Type& given) const {
    if (given.family == Type::text) return {.family = Type::timestamp_ntz};
    if (given.family != Type::date) return given.is_temporal() ? Type{.family = given.family} : Type{};
    const auto* written = tree_[tree_.operands(expression).front()].as<DatePart>();
    const std::string_view part = written ? knowledge::date_part(written->written) : "";
    if (part.empty()) return {};
    return {.family =
                part == "HOUR" || part == "MINUTE" || part.ends_with("SECOND") ? Type::timestamp_ntz : Type::date};
  }

  Tree& tree_;
  const catalog::Index& index_;
  Annotations<Type> types_;
};

}  // namespace

Type type_of(const ast::DataType& type) {
  return type.structured ? Type{.family = Type::structured} : named_type(type.name, type.size, type.scale);
}

Type arithmetic_type(Arithmetic operation, const Type& left, const Type& right) {
  const auto converts = [](const Type& type) {
    return type.is_numeric() || type.family == Type::text || type.family == Type::variant;
  };
  const auto exact = [](const Type& type) { return type.family == Type::text ? number_type(13, 5) : type; };
  Type result;
  if (left.is_temporal() || right.is_temporal()) {
    result = temporal_type(operation, left, right);
  } else if (converts(left) && converts(right)) {
    const bool is_exact = exact(left).family == Type::number && exact(right).family == Type::number &&
                          (left.family == Type::number || right.family == Type::number);
    result = is_exact ? exact_type(operation, exact(left), exact(right)) : Type{.family = Type::floating};
  }
  result.rests_on_table = left.rests_on_table || right.rests_on_table;
  return result;
}

Expressions results_of(const Tree& tree, const Expression& choice) {
  const auto parts = tree.operands(choice).subspan(choice.is(Op::simple_case) ? 1 : 0);
  Expressions results;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 1 || i + 1 == parts.size()) results.push_back(parts[i]);
  }
  return results;
}

Annotations<Type> infer_types(Tree& tree, const catalog::Index& index) { return Inference(tree, index).run(); }

}  // namespace dtplan::resolve
