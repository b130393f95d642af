#include <algorithm>
#include <charconv>
#include <set>

#include "resolve/binder.h"

namespace dtplan::resolve {
namespace {

using Op = ast::Operation::Kind;

void add_conjuncts(const ast::Expression& node, std::vector<const ast::Expression*>& conjuncts) {
  const auto* conjunction = node.as(Op::conjunction);
  if (!conjunction) {
    conjuncts.push_back(&node);
    return;
  }
  for (const ast::Expression& operand : conjunction->operands) add_conjuncts(operand, conjuncts);
}

std::optional<std::size_t> whole_number(const ast::Expression& node) {
  const auto* literal = node.as<ast::Literal>();
  if (!literal || literal->kind != ast::Literal::Kind::number) return std::nullopt;
  std::size_t number = 0;
  const char* end = literal->value.data() + literal->value.size();
  return std::from_chars(literal->value.data(), end, number).ptr == end ? std::optional(number) : std::nullopt;
}

// For `x = 1`, `1 = x` and `x <= 1`: x.
const ast::Expression* compared_with_one(const ast::Expression& condition) {
  const auto* comparison = condition.as<ast::Operation>();
  if (!comparison || (comparison->spelling != "=" && comparison->spelling != "<=")) return nullptr;
  if (whole_number(comparison->operands[1]) == 1) return comparison->operands.data();
  return comparison->kind == Op::equal && whole_number(comparison->operands[0]) == 1 ? &comparison->operands[1]
                                                                                     : nullptr;
}

const ast::Call* call_behind_alias(const ast::Expression& node, const ast::Select& select) {
  const auto* column = node.as<ast::Column>();
  if (!column || !column->qualifier.empty()) return node.as<ast::Call>();
  for (const ast::SelectItem& item : select.items) {
    if (item.alias && item.alias->name == column->name) return item.value.as<ast::Call>();
  }
  return nullptr;
}

// Only the three documented shapes give a key, and only while all its columns are selected.
void derive_key(const Block& block, const Scope& scope, std::span<const Column> partition, Relation& output) {
  const ast::Select& select = *block.syntax;
  const auto offer = [&](std::span<const Column> key) {
    if (key.empty() || !std::ranges::all_of(key, [&](const Column& part) { return output.selects(part); })) return;
    output.key.assign(key.begin(), key.end());
  };
  if (scope.tables.size() == 1 && !block.grouping_step) offer(scope.tables.front().relation->key);
  if (select.group_by && select.group_by->grouping_sets.empty()) offer(block.group_keys);
  offer(partition);
  output.may_have_key =
      select.distinct || block.grouping_step || block.top_per_key_step ||
      std::ranges::any_of(scope.tables, [&](const Scope::Table& table) {
        const Relation& input = *table.relation;
        if (input.key.empty()) return input.may_have_key;
        return std::ranges::all_of(input.key, [&](const Column& part) { return output.selects(part); });
      });
}

}  // namespace

Binder::Bound Binder::select(const ast::Select& node, const Scope* outer, std::span<const ast::Expression> order) {
  const BlockState around = std::exchange(block_, {.index = body_.blocks.size()});
  body_.blocks.emplace_back();
  Block block{.syntax = &node};
  Scope scope{.outer = outer};
  const std::size_t first_join = body_.joins.size();
  auto output = std::make_shared<Relation>();
  std::uint32_t step = join_tree(node.from, scope);
  if (node.from.joins.empty()) body_.steps[step].span = node.keyword;

  scope.aliases = output.get();
  output->reserve(node.items.size());
  for (const ast::SelectItem& item : node.items) {
    if (item.value.as<ast::Star>()) {
      expand_star(item.value, scope, *output);
      continue;
    }
    Column column = named_value(item.value, scope, Clause::select_list);
    if (item.alias) column = {item.alias->name, item.alias->span, column.value};
    output->add(std::move(column));
  }

  for (const ast::Expression& condition : node.hierarchy) expression(condition, scope, Clause::filter);
  const auto where = node.where ? conditions(*node.where, scope, Clause::filter) : std::vector<Condition>();
  block.has_join = give_conditions_to_joins(first_join, where);
  if (node.where) step = add_step(Kind::filter, step, node.where->span);
  if (node.group_by) block.group_keys = group_keys(*node.group_by, scope, *output);
  if (node.having) expression(*node.having, scope, Clause::filter);
  if (node.qualify) expression(*node.qualify, scope, Clause::filter);
  for (const ast::Expression& key : order) expression(key, scope, Clause::order_by);

  for (const std::uint32_t nested : block_.subquery_steps) {
    step =
        add_step({.kind = Kind::inner_join, .children = {step, nested}, .span = node.keyword, .is_incidental = true});
  }
  if (node.group_by && (!node.group_by->all || !block.group_keys.empty() || output->open)) {
    block.grouping_step = step = add_step(Kind::group, step, node.group_by->keyword);
  } else if (block_.first_aggregate) {
    block.grouping_step = step = add_step(Kind::scalar_aggregate, step, block_.first_aggregate);
  }
  if (node.having) step = add_step(Kind::filter, step, node.having->span);
  const Window* ranking = top_per_key_window(node);
  step = add_windows(step, ranking, block, *output);
  if (node.distinct) block.distinct_step = step = add_step(Kind::distinct, step, node.distinct);
  step = limited(step, node.top);

  const bool numbers_rows = ranking && body_.calls[ranking->call].name == "ROW_NUMBER";
  derive_key(block, scope, numbers_rows ? ranking->partition : std::span<const Column>(), *output);
  block.output = output;
  body_.blocks[block_.index] = std::move(block);
  block_ = around;
  return {output, step};
}

std::vector<Condition> Binder::conditions(const ast::Expression& node, const Scope& scope, Clause clause) {
  std::vector<const ast::Expression*> conjuncts;
  add_conjuncts(node, conjuncts);
  std::vector<Condition> result;
  result.reserve(conjuncts.size());
  for (const ast::Expression* conjunct : conjuncts) result.push_back({conjunct, expression(*conjunct, scope, clause)});
  return result;
}

// A comma join's conditions stand in WHERE. Returns whether the block joins anything.
bool Binder::give_conditions_to_joins(std::size_t first_join, std::span<const Condition> where) {
  bool has_join = false;
  for (Join& join : std::span(body_.joins).subspan(first_join)) {
    if (join.block != block_.index || join.expands_rows) continue;
    has_join = true;
    Step& step = body_.steps[join.step];
    if (step.kind == Kind::cross_join) {
      for (const Condition& condition : where) {
        const bool ends_here = join.links_both_sides(condition) && condition.value.last_table == join.first_right_table;
        if (!ends_here && !(condition.value.side_unknown && condition.is(Op::equal))) continue;
        if (join.outer && !condition.value.outer_marked) continue;
        if (condition.value.outer_marked && !std::exchange(join.outer, true)) join.conditions.clear();
        join.conditions.push_back(condition);
      }
      if (!join.conditions.empty()) step.kind = join.outer ? Kind::outer_join : Kind::inner_join;
    }
    step.on_equality |=
        std::ranges::any_of(join.conditions, [](const Condition& condition) { return condition.is(Op::equal); });
  }
  return has_join;
}

std::vector<Column> Binder::group_keys(const ast::GroupBy& node, const Scope& scope, const Relation& output) {
  std::vector<Column> keys;
  const auto add_selected = [&](const Column& column) {
    note_indirect_call(column.value, Clause::group_by);
    keys.push_back(column);
  };
  for (const Column& column : node.all ? output.columns() : std::span<const Column>()) {
    if (!column.value.aggregated && !column.value.windowed && (column.value.reads_column || column.value.varies))
      add_selected(column);
  }
  for (const ast::Expression& key : node.keys) {
    const std::size_t position = whole_number(key).value_or(0);
    if (position >= 1 && position <= output.columns().size() && !output.open) {
      add_selected(output.columns()[position - 1]);
    } else {
      keys.push_back(named_value(key, scope, Clause::group_by));
    }
  }
  return keys;
}

// The window of `QUALIFY <rank>() OVER (PARTITION BY ...) = 1`.
const Binder::Window* Binder::top_per_key_window(const ast::Select& node) const {
  std::vector<const ast::Expression*> conjuncts;
  if (node.qualify) add_conjuncts(*node.qualify, conjuncts);
  for (const ast::Expression* conjunct : conjuncts) {
    const ast::Expression* rank = compared_with_one(*conjunct);
    const ast::Call* syntax = rank ? call_behind_alias(*rank, node) : nullptr;
    for (const Window& window : block_.windows) {
      const Call& call = body_.calls[window.call];
      const bool ranks = call.name == "ROW_NUMBER" || call.name == "RANK" || call.name == "DENSE_RANK";
      if (call.syntax == syntax && ranks && !window.partition.empty()) return &window;
    }
  }
  return nullptr;
}

std::uint32_t Binder::add_windows(std::uint32_t step, const Window* ranking, Block& block, Relation& output) {
  const auto keys_of = [](const Window& window) {
    std::set<std::size_t> identities;
    for (const Column& key : window.partition) identities.insert(key.value.identity);
    return identities;
  };
  std::set<std::set<std::size_t>> partitionings;
  const auto add = [&](const Window& window, Kind kind) {
    const std::set<std::size_t> keys = keys_of(window);
    const bool is_new = partitionings.insert(keys).second;
    if (!is_new && kind != Kind::top_per_key) return;
    step =
        add_step({.kind = kind, .children = {step}, .span = body_.calls[window.call].span(), .is_incidental = !is_new});
  };
  for (const Window& window : block_.windows) {
    if (&window != ranking) add(window, window.partition.empty() ? Kind::unpartitioned_window : Kind::window);
  }
  if (ranking) {
    add(*ranking, Kind::top_per_key);
    block.top_per_key_step = step;
    block.top_per_key_columns = ranking->partition;
    block.top_per_key_columns.append_range(ranking->order);
  } else if (block.syntax->qualify) {
    step = add_step(Kind::filter, step, block.syntax->qualify->span);
  }
  if (partitionings.empty()) return step;
  std::set<std::size_t> in_every_partition = *partitionings.begin();
  for (const auto& keys : partitionings)
    std::erase_if(in_every_partition, [&](std::size_t identity) { return !keys.contains(identity); });
  output.mark_crossed_window(in_every_partition);
  return step;
}

}  // namespace dtplan::resolve
