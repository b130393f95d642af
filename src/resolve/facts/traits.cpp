#include "base/overloaded.h"
#include "resolve/facts/facts.h"

namespace dtplan::resolve {
namespace {

void absorb(Traits& whole, const Traits& part) {
  whole.provenance.computed_over_rows |= part.provenance.computed_over_rows;
  whole.provenance.varies |= part.provenance.varies;
  whole.reads_column |= part.reads_column;
  whole.aggregated |= part.aggregated;
  whole.windowed |= part.windowed;
  whole.outer_marked |= part.outer_marked;
  whole.side_unknown |= part.side_unknown;
  whole.unseen |= part.unseen;
  if (whole.first_source < 0 || (part.first_source >= 0 && part.first_source < whole.first_source))
    whole.first_source = part.first_source;
  whole.last_source = std::max(whole.last_source, part.last_source);
}

class TraitFinder {
 public:
  TraitFinder(const Tree& tree, const ById<ScanId, Shape>& shapes, const Annotations<ValueNumber>& values)
      : tree_(tree), shapes_(shapes), values_(values), traits_(tree) {}

  Annotations<Traits> run() && {
    tree_.in_order([&](ColumnId id, const Column& column) { traits_[id] = of_column(id, column); },
                   [&](const Expression& expression) { traits_[expression] = of_expression(expression); });
    return std::move(traits_);
  }

 private:
  Traits of_column(ColumnId id, const Column& column) {
    Traits result;
    if (column.value) result = traits_[*column.value];
    if (column.stored) result.provenance = column.stored->provenance;
    if (!column.inputs.empty()) result = traits_[column.inputs.front()];
    for (const ColumnId input : column.inputs) absorb(result, traits_[input]);
    if (const auto* function = tree_[column.scan].as<FunctionScan>(); function && column.name == "SEQ") {
      result.provenance.is_flatten_seq = tree_[function->call].as<Call>()->name == "FLATTEN";
      result.provenance.only_starred = true;
    }
    if (!shapes_[column.scan].windows.empty())
      result.provenance.crossed_window |= !shared_partition(column.scan).contains(values_[id]);
    return result;
  }

  // The keys that every window of the block is partitioned by.
  const FlatSet<ValueNumber>& shared_partition(ScanId block) {
    const auto [entry, is_new] = partitions_.try_emplace(block);
    for (const ExpressionId window : is_new ? std::span(shapes_[block].windows) : std::span<const ExpressionId>()) {
      FlatSet<ValueNumber> keys;
      for (const ExpressionId key : tree_.partition_keys(tree_[window])) {
        if (window == shapes_[block].windows.front() || entry->second.contains(values_[key])) keys.insert(values_[key]);
      }
      entry->second = std::move(keys);
    }
    return entry->second;
  }

  Traits of_reference(const Expression& expression, const ColumnRef& reference) const {
    const bool is_own = reference.block == expression.block;
    Traits result{.provenance = traits_[reference.column].provenance, .reads_column = true};
    if (reference.is_item() && is_own) {
      result = traits_[reference.column];
    } else if (is_own) {
      result.first_source = result.last_source = static_cast<int>(reference.source);
    }
    // Even `*` counts as a use of FLATTEN's SEQ, since merely selecting it makes the table FULL.
    result.provenance.only_starred &= reference.via == ColumnRef::Via::star && !result.provenance.is_flatten_seq;
    return result;
  }

  Traits of_expression(const Expression& expression) const {
    if (const auto* reference = expression.as<ColumnRef>()) return of_reference(expression, *reference);
    Traits result;
    for (const ExpressionId operand : tree_.operands(expression)) absorb(result, traits_[operand]);
    std::visit(Overloaded{
                   [&](const Unbound& unbound) {
                     result.unseen = unbound.why == Unbound::Why::placeholder;
                     result.reads_column = !result.unseen;
                     result.side_unknown = true;
                   },
                   [&](const Variable&) { result.reads_column = expression.syntax->as<ast::Column>() != nullptr; },
                   [&](const Call& call) {
                     result.aggregated |= call.is_aggregate();
                     result.windowed |= call.role == Call::Role::window;
                     result.unseen |= call.is_unknown();
                     result.provenance.computed_over_rows |= result.aggregated || result.windowed;
                     result.provenance.varies |= call.varies();
                     result.provenance.is_maximum = call.is_aggregate() && call.name == "MAX";
                   },
                   [&](const Operation&) { result.outer_marked |= expression.is(ast::Operation::Kind::outer_mark); },
                   [&](const Subquery&) { result.reads_column = true; },
                   [&](const WholeRow&) { result.reads_column = true; },
                   [&](const SequenceValue&) { result.provenance.varies = true; },
                   [](const auto&) {},
               },
               expression.node);
    return result;
  }

  const Tree& tree_;
  const ById<ScanId, Shape>& shapes_;
  const Annotations<ValueNumber>& values_;
  Annotations<Traits> traits_;
  FlatMap<ScanId, FlatSet<ValueNumber>> partitions_;
};

}  // namespace

Annotations<Traits> find_traits(const Tree& tree, const ById<ScanId, Shape>& shapes,
                                const Annotations<ValueNumber>& values) {
  return TraitFinder(tree, shapes, values).run();
}

}  // namespace dtplan::resolve
