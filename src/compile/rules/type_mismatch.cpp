#include "compile/clashes.h"
#include "compile/rule.h"

namespace dtplan::compile {
namespace {

// Values that must have types that go together: the sides of a comparison, the results of a CASE, and so on.
class Pairs {
 public:
  Pairs(const Statement& statement, Report& report) : statement_(statement), tree_(statement.tree), report_(report) {}

  void compared(ExpressionId first, ExpressionId second) {
    const Expression& left = tree_[first];
    const Expression& right = tree_[second];
    if (left.is(Op::tuple) && right.is(Op::tuple)) {
      for (const auto [a, b] : std::views::zip(tree_.operands(left), tree_.operands(right))) compared(a, b);
    } else {
      compared(statement_.type(first), statement_.type(second), right.span);
    }
  }

  void compared(const Type& left, const Type& right, Span place) {
    if (!clash_when_compared(left, right)) return;
    const bool is_time_with_timestamp =
        left.is_temporal() && right.is_temporal() && left.family != Type::date && right.family != Type::date;
    refuse(place,
           is_time_with_timestamp ? fmt("incompatible types: [{}] and [{}]", to_string(left), to_string(right))
                                  : cannot_convert(place, right, left),
           left, right);
  }

  void mixed(std::span<const ExpressionId> values) {
    const Type* number = nullptr;
    const Type* temporal = nullptr;
    for (const ExpressionId id : values) {
      const Type& type = statement_.type(id);
      for (const Type* earlier : {number, temporal}) {
        if (earlier && clash_when_mixed(*earlier, type))
          return refuse(tree_[id].span, cannot_convert(tree_[id].span, type, *earlier), *earlier, type);
      }
      if (type.is_numeric()) number = &type;
      if (type.is_temporal()) temporal = &type;
    }
  }

  void united(const resolve::Column& column) {
    if (column.inputs.size() < 2) return;
    const auto* applied = tree_[column.scan].as<resolve::OperatorScan>();
    Type earlier = statement_.bound.types[column.inputs.front()];
    for (std::size_t i = 1; i < column.inputs.size(); ++i) {
      const Type& later = statement_.bound.types[column.inputs[i]];
      const resolve::Column& input = tree_[column.inputs[i]];
      const bool differ =
          earlier.is_known() && later.is_known() && !(earlier.is_timestamp() && later.is_timestamp()) &&
          (earlier.family != later.family || (earlier.size && later.size && earlier.scale != later.scale));
      if (applied && differ) {
        return refuse(
            i < applied->expressions.size() ? tree_[applied->expressions[i]].span : column.span,
            fmt("The type of column '{}' conflicts with the type of other columns in the UNPIVOT list", input.name),
            earlier, later);
      }
      if (!applied && clash_when_united(earlier, later)) {
        return refuse(
            input.value ? tree_[*input.value].span : input.span,
            fmt("inconsistent data type for result columns for set operator input branches, expected {}, got {}",
                to_string(earlier), to_string(later)),
            earlier, later);
      }
      if (!applied) earlier = knowledge::common_type(earlier, later);
    }
  }

  void refuse(Span place, std::string message, const Type& a, const Type& b) {
    report_.error(place, std::move(message), a.rests_on_table || b.rests_on_table, "cast one of them");
  }

 private:
  static std::string cannot_convert(Span value, const Type& given, const Type& expected) {
    return fmt("Can not convert parameter '{}' of type [{}] into expected type [{}]", quoted(value), to_string(given),
               to_string(expected));
  }

  const Statement& statement_;
  const resolve::Tree& tree_;
  Report& report_;
};

void check_operation(const resolve::Tree& tree, const Expression& expression, Op kind, Pairs& pairs) {
  const auto operands = tree.operands(expression);
  if (ast::is_comparison(kind) || kind == Op::between || kind == Op::in_list) {
    for (const ExpressionId other : operands.subspan(1)) pairs.compared(operands.front(), other);
  }
  if (kind == Op::searched_case || kind == Op::simple_case) pairs.mixed(resolve::results_of(tree, expression));
}

void check_declared_types(const Statement& statement, Pairs& pairs) {
  const resolve::Scan& output = statement.bound.output();
  const auto& declared = statement.defined->properties.columns;
  if (output.open || declared.size() != output.columns.size()) return;
  for (const auto& [column, id] : std::views::zip(declared, output.columns)) {
    const Type wanted = column.type ? resolve::type_of(*column.type) : Type{};
    const Type& given = statement.bound.types[id];
    if (wanted.family == Type::date && given.is_numeric())
      pairs.refuse(column.type->span, fmt("incompatible types: [{}] and [DATE]", to_string(given)), given, wanted);
  }
}

}  // namespace

void type_mismatch(const Statement& statement, Report report) {
  const resolve::Tree& tree = statement.tree;
  Pairs pairs(statement, report);
  for (const Expression& expression : tree.expressions) {
    if (const auto* operation = expression.as<resolve::Operation>())
      check_operation(tree, expression, operation->syntax->kind, pairs);
    const auto* subquery = expression.as<resolve::Subquery>();
    if (subquery && expression.operand_count == 1 && !tree[subquery->query].open &&
        tree[subquery->query].columns.size() == 1) {
      const ColumnId column = tree[subquery->query].columns.front();
      pairs.compared(statement.type(tree.operands(expression).front()), statement.bound.types[column],
                     tree[column].span);
    }
    const auto* call = expression.as<Call>();
    if (!call || !call->built_in || call->signature->result != knowledge::Function::Result::common ||
        !call->syntax->argument_names.empty())
      continue;
    resolve::Expressions values;
    for (std::size_t position = 0; const auto argument : tree.arguments(expression)) {
      if (call->signature->result_from.contains(position++)) values.push_back(argument);
    }
    pairs.mixed(values);
  }
  for (const resolve::JoinFacts& join : statement.bound.joins) {
    for (std::size_t i = 0; i < join.join->shared.size(); i += 2)
      pairs.compared(join.join->shared[i], join.join->shared[i + 1]);
  }
  for (const resolve::Column& column : tree.columns) pairs.united(column);
  if (statement.defined && statement.defined->kind == ast::ObjectKind::dynamic_table)
    check_declared_types(statement, pairs);
}

}  // namespace dtplan::compile
