#include <boost/container_hash/hash.hpp>

#include "base/overloaded.h"
#include "base/text.h"
#include "knowledge/date_parts.h"
#include "resolve/facts/facts.h"

namespace dtplan::resolve {
namespace {

// What distinguishes two expressions with the same kind and operands, such as the function's name in MIN(a) and MAX(a).
struct Mark {
  std::string_view text;
  std::size_t detail = 0;

  bool operator==(const Mark&) const = default;
};

// Null for an expression that is never treated as equal to another, such as RANDOM().
std::optional<Mark> mark_of(const Expression& expression) {
  using Result = std::optional<Mark>;
  return std::visit(
      Overloaded{
          [&](const Constant&) -> Result {
            const auto& literal = *expression.syntax->as<ast::Literal>();
            return Mark{literal.value, static_cast<std::size_t>(literal.kind)};
          },
          [&](const Unbound& unbound) -> Result {
            const auto* name = expression.syntax ? expression.syntax->as<ast::Column>() : nullptr;
            return name && name->qualifier.empty() ? Result(Mark{unbound.name, std::to_underlying(expression.block)})
                                                   : Result();
          },
          [&](const Call& call) -> Result {
            const bool is_steady = !call.varies() || call.is(knowledge::FunctionClass::clock);
            if (call.role == Call::Role::window || !call.syntax->within_group.empty() || !is_steady) return {};
            const bool has_synonyms =
                call.signature && !call.signature->name.empty() && !call.signature->name.ends_with('*');
            return Mark{has_synonyms ? call.signature->name : call.name, call.syntax->distinct ? 1U : 0U};
          },
          [&](const Operation& operation) -> Result {
            const ast::Operation& syntax = *operation.syntax;
            const auto* links = reinterpret_cast<const char*>(syntax.arithmetic.data());
            return Mark{{links, syntax.arithmetic.size()},
                        (static_cast<std::size_t>(syntax.kind) * 8) +
                            (static_cast<std::size_t>(syntax.quantifier) * 2) + (syntax.negated ? 1 : 0)};
          },
          [&](const Cast& cast) -> Result {
            const Type type = type_of(cast.syntax->type);
            if (!type.is_known() || type.family == Type::structured) return {};
            const std::size_t sizes = (std::size_t{type.size.value_or(0)} * 64) + type.scale;
            return Mark{cast.syntax->is_try ? "TRY" : "", (sizes * 64) + static_cast<std::size_t>(type.family)};
          },
          [&](const DatePart& part) -> Result {
            const std::string_view name = knowledge::date_part(part.written);
            return Mark{name.empty() ? part.written : name};
          },
          [&](const WholeRow&) -> Result { return Mark{expression.span.text()}; },
          [](const auto&) -> Result { return {}; },
      },
      expression.node);
}

struct Entry {
  const Expression* expression = nullptr;
  Mark mark;
  std::size_t hash = 0;
};

}  // namespace

// A reference to column N has number N. Other expressions are numbered after the last column.
Annotations<ValueNumber> number_values(const Tree& tree) {
  Annotations<ValueNumber> numbers(tree);
  const auto number = [&](ExpressionId id) { return numbers[id]; };
  const auto hash = [](const Entry& entry) { return entry.hash; };
  const auto equal = [&](const Entry& a, const Entry& b) {
    return a.expression->node.index() == b.expression->node.index() && a.mark == b.mark &&
           std::ranges::equal(tree.operands(*a.expression), tree.operands(*b.expression), {}, number, number);
  };
  boost::unordered_flat_set<Entry, decltype(hash), decltype(equal)> seen(tree.expressions.size() / 2, hash, equal);

  tree.in_order(
      [&](ColumnId id, const Column& column) {
        const bool is_starred = column.inputs.size() == 1 && tree[column.scan].as<SelectScan>();
        numbers[id] = column.value ? numbers[*column.value] : number_of_name(is_starred ? column.inputs.front() : id);
      },
      [&](const Expression& expression) {
        if (const auto* reference = expression.as<ColumnRef>()) {
          numbers[expression] = reference->is_item() ? numbers[reference->column] : number_of_name(reference->column);
          return;
        }
        numbers[expression] =
            ValueNumber{static_cast<std::uint32_t>(tree.columns.size()) + std::to_underlying(expression.id)};
        const auto mark = mark_of(expression);
        if (!mark) return;
        Entry entry{&expression, *mark, boost::hash_value(mark->text) + mark->detail};
        for (const ExpressionId operand : tree.operands(expression)) boost::hash_combine(entry.hash, numbers[operand]);
        numbers[expression] = numbers[*seen.insert(entry).first->expression];
      });
  return numbers;
}

}  // namespace dtplan::resolve
