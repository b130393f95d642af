#include "resolve/relation.h"

#include <algorithm>
#include <array>

namespace dtplan::resolve {
namespace {

constexpr std::size_t widest_unindexed = 48;

}  // namespace

Type type_of(const ast::DataType& type) {
  constexpr auto floats =
      std::to_array<std::string_view>({"FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "DOUBLE PRECISION", "REAL"});
  if (type.structured) return Type::structured;
  if (type.name == "GEOGRAPHY" || type.name == "GEOMETRY") return Type::geospatial;
  return std::ranges::contains(floats, type.name) ? Type::floating : Type::other;
}

void Value::absorb(const Value& operand) {
  identity = mix(identity, operand.identity);
  reads_column |= operand.reads_column;
  aggregated |= operand.aggregated;
  windowed |= operand.windowed;
  computed_over_rows |= operand.computed_over_rows;
  varies |= operand.varies;
  follows_clock |= operand.follows_clock;
  outer_marked |= operand.outer_marked;
  side_unknown |= operand.side_unknown;
  if (first_table < 0 || (operand.first_table >= 0 && operand.first_table < first_table))
    first_table = operand.first_table;
  last_table = std::max(last_table, operand.last_table);
  if (select_only_call < 0) select_only_call = operand.select_only_call;
}

std::size_t mix(std::size_t seed, std::size_t value) {
  const std::uint64_t mixed = (seed * 0x9E3779B97F4A7C15ULL + value + 1) * 0xBF58476D1CE4E5B9ULL;
  return mixed ^ (mixed >> 31U);
}

std::size_t mix(std::size_t seed, std::string_view text) { return mix(seed, std::hash<std::string_view>{}(text)); }

void Relation::add(Column column) {
  columns_.push_back(std::move(column));
  if (columns_.size() <= widest_unindexed) return;
  const bool is_own = index_.use_count() == 1;
  if (!is_own) index_ = std::make_shared<Index>();
  for (std::size_t i = is_own ? columns_.size() - 1 : 0; i < columns_.size(); ++i) {
    index_->by_name.emplace(columns_[i].name, i);
    index_->identities.insert(columns_[i].value.identity);
  }
}

const Column* Relation::find(const std::string& name) const {
  if (index_) {
    const auto found = index_->by_name.find(name);
    return found == index_->by_name.end() ? nullptr : &columns_[found->second];
  }
  const auto found = std::ranges::find(columns_, name, &Column::name);
  return found == columns_.end() ? nullptr : &*found;
}

void Relation::mark_crossed_window(const std::set<std::size_t>& partition) {
  for (Column& column : columns_) column.value.crossed_window |= !partition.contains(column.value.identity);
}

bool Relation::selects(const Column& wanted) const {
  const std::size_t identity = wanted.value.identity;
  if (open && mix(*open, wanted.name) == identity && !std::ranges::contains(excluded, wanted.name)) return true;
  if (index_) return index_->identities.contains(identity);
  return std::ranges::any_of(columns_, [&](const Column& column) { return column.value.identity == identity; });
}

}  // namespace dtplan::resolve
