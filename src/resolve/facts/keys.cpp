#include "resolve/facts/facts.h"

namespace dtplan::resolve {
namespace {

class KeyFinder {
 public:
  explicit KeyFinder(const Bound& bound) : bound_(bound), tree_(bound.tree), keys_(tree_.scans.size()) {}

  ById<ScanId, Keys> run() && {
    for (const ScanId id : tree_.finished) keys_[id] = of(tree_[id]);
    return std::move(keys_);
  }

 private:
  // For each of `wanted` (names, ids or value numbers), finds the scan's column for which `mark_of` returns it. Empty
  // if any is missing.
  template <typename Mark>
  static std::vector<ColumnId> carrying(const Scan& scan, const std::vector<Mark>& wanted, const auto& mark_of) {
    if (wanted.empty()) return {};
    FlatMap<Mark, ColumnId> by_mark;
    for (const auto* list : {&scan.columns, &scan.unlisted}) {
      for (const ColumnId column : *list) by_mark.try_emplace(mark_of(column), column);
    }
    std::vector<ColumnId> columns;
    for (const Mark& mark : wanted) {
      const auto found = by_mark.find(mark);
      if (found == by_mark.end()) return {};
      columns.push_back(found->second);
    }
    return columns;
  }

  Keys of(const Scan& scan) const {
    if (const auto* table = scan.as<TableScan>()) {
      if (!table->relation) return {.may_have_key = true};
      const std::vector<std::string_view> names(std::from_range, table->relation->key);
      Keys keys{carrying(scan, names, [&](ColumnId column) { return tree_[column].name; }),
                table->relation->may_have_key};
      keys.may_have_key |= keys.unique.size() < names.size();
      return keys;
    }
    if (const auto* alias = scan.as<AliasScan>()) {
      const Keys& input = keys_[alias->input];
      const auto input_of = [&](ColumnId column) {
        return tree_[column].inputs.empty() ? column : tree_[column].inputs.front();
      };
      Keys keys{carrying(scan, input.unique, input_of), input.may_have_key};
      keys.may_have_key |= keys.unique.size() < input.unique.size();
      return keys;
    }
    if (const auto* query = scan.as<QueryScan>()) {
      if (query->branches.size() == 1) return keys_[query->branches.front()];
      return {.may_have_key = query->syntax->branches.back().joined_by == ast::Branch::Operator::union_distinct};
    }
    if (const auto* applied = scan.as<OperatorScan>(); applied && applied->syntax->keeps_columns())
      return keys_[applied->input];
    if (const auto* joins = scan.as<JoinScan>(); joins && joins->from.sources.size() == 1)
      return keys_[joins->from.sources.front().scan];
    return scan.as<SelectScan>() ? of_select(scan, *scan.as<SelectScan>()) : Keys{};
  }

  // Snowflake documents three sources of a key: GROUP BY, QUALIFY ROW_NUMBER() = 1, and the key of a single input. All
  // of the key's columns must be selected.
  Keys of_select(const Scan& scan, const SelectScan& select) const {
    const Shape& shape = bound_.shapes[scan.id];
    const auto selected = [&](const auto& parts, const auto& number_of) {
      std::vector<ValueNumber> numbers;
      numbers.reserve(parts.size());
      for (const auto part : parts) numbers.push_back(number_of(part));
      return carrying(scan, numbers, [&](ColumnId column) { return bound_.values[column]; });
    };
    const auto number_of = [&](ExpressionId id) { return bound_.values[id]; };
    Keys keys{.may_have_key = select.syntax->distinct || shape.groups || shape.ranking};
    const auto offer = [&](std::vector<ColumnId> key) {
      if (!key.empty()) keys.unique = std::move(key);
    };
    for (const Source& source : select.from.sources) {
      const Keys& input = keys_[source.scan];
      std::vector<ColumnId> kept = selected(input.unique, number_of_name);
      keys.may_have_key |= input.unique.empty() ? input.may_have_key : !kept.empty();
      if (select.from.sources.size() == 1 && !shape.groups) offer(std::move(kept));
    }
    if (select.syntax->group_by && select.syntax->group_by->elements.empty())
      offer(selected(shape.group_keys, number_of));
    if (shape.ranking && tree_[*shape.ranking].as<Call>()->name == "ROW_NUMBER")
      offer(selected(tree_.partition_keys(tree_[*shape.ranking]), number_of));
    return keys;
  }

  const Bound& bound_;
  const Tree& tree_;
  ById<ScanId, Keys> keys_;
};

}  // namespace

ById<ScanId, Keys> find_keys(const Bound& bound) { return KeyFinder(bound).run(); }

}  // namespace dtplan::resolve
