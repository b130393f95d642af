#include <ranges>

#include "resolve/binder.h"

namespace dtplan::resolve {

std::shared_ptr<const Relation> renamed(const std::shared_ptr<const Relation>& relation,
                                        std::span<const ast::Identifier> names) {
  if (names.empty()) return relation;
  auto result = std::make_shared<Relation>();
  const auto& columns = relation->columns();
  for (std::size_t i = 0; i < std::max(names.size(), relation->open ? 0 : columns.size()); ++i) {
    // Unknown columns shift the known ones, so then no position can be trusted.
    Column column = !relation->open && i < columns.size()
                        ? columns[i]
                        : Column{.value = {.identity = mix(relation->open.value_or(0), i)}};
    if (i < names.size()) column.name = names[i].name;
    result->add(std::move(column));
  }
  result->key = relation->key;
  result->may_have_key = relation->may_have_key;
  return result;
}

std::shared_ptr<const Relation> reopened(const Relation& relation, std::size_t seed) {
  auto result = std::make_shared<Relation>(relation);
  result->open = seed;
  return result;
}

Binder::Bound Binder::query(const ast::Query& node, const Scope* outer) {
  body_.queries.push_back(&node);
  bind_ctes(node, outer);
  Bound result;
  const auto* only =
      node.branches.size() == 1 ? std::get_if<std::unique_ptr<ast::Select>>(&node.branches.front().body) : nullptr;
  if (only) {
    result = select(**only, outer, node.order);
  } else {
    result = set_operation(node, outer);
    // ORDER BY may use the names of a branch's own tables, so none counts as missing.
    const Scope scope{.outer = outer, .tables = {{"", open_relation()}}};
    const std::size_t missing = body_.missing_columns.size();
    for (const ast::Expression& key : node.order) expression(key, scope, Clause::order_by);
    body_.missing_columns.resize(missing);
  }
  result.step = limited(result.step, node.limit);
  for (const ast::Cte& cte : node.ctes) ctes_[cte.name.name].pop_back();
  return result;
}

void Binder::bind_ctes(const ast::Query& node, const Scope* outer) {
  for (const ast::Cte& cte : node.ctes) {
    // Only a union can be recursive. In any other CTE its own name means what it meant before.
    const bool may_recurse = cte.query->branches.size() > 1;
    if (may_recurse) ctes_[cte.name.name].push_back({.syntax = &cte, .recursive = node.recursive});
    Bound bound = query(*cte.query, outer);
    bound.relation = renamed(bound.relation, cte.columns);
    if (may_recurse) ctes_[cte.name.name].pop_back();
    ctes_[cte.name.name].push_back({.syntax = &cte, .bound = std::move(bound)});
  }
}

Binder::Bound Binder::set_operation(const ast::Query& node, const Scope* outer) {
  using Operator = ast::Branch::Operator;
  std::vector<Column> columns;
  auto output = std::make_shared<Relation>();
  model::Operator::Children united;
  const auto unite = [&](Span span) {
    return united.size() == 1 ? united.front() : add_step({Kind::union_all, united, span});
  };

  for (const ast::Branch& branch : node.branches) {
    // The anchor of a recursive CTE cannot read the CTE, so there its name means a table.
    const bool is_anchor = &branch == node.branches.data();
    if (is_anchor) anchors_.push_back(&node);
    const auto* block = std::get_if<std::unique_ptr<ast::Select>>(&branch.body);
    const Bound bound =
        block ? select(**block, outer, {}) : query(*std::get<std::unique_ptr<ast::Query>>(branch.body), outer);
    if (is_anchor) anchors_.pop_back();
    if (node.branches.size() == 1) return bound;

    if (is_anchor) columns = bound.relation->columns();
    if ((is_anchor && bound.relation->open) || branch.by_name) output->open = fresh_identity();
    for (auto&& [column, other] : std::views::zip(columns, bound.relation->columns())) {
      column.value.absorb(other.value);
      if (other.value.type != Type::other) column.value.type = other.value.type;
    }
    united.push_back(bound.step);
    const bool more_of_the_same = &branch != &node.branches.back() && (&branch + 1)->joined_by == branch.joined_by;
    if (branch.joined_by == Operator::union_distinct && !more_of_the_same) {
      united = {add_step(
          {.kind = Kind::distinct, .children = {unite(branch.keyword)}, .span = branch.keyword, .ends_union = true})};
    } else if (branch.joined_by == Operator::except || branch.joined_by == Operator::intersect) {
      united = {add_step({Kind::set_difference, united, branch.keyword})};
    }
  }
  output->reserve(columns.size());
  for (Column& column : columns) output->add(std::move(column));
  output->may_have_key = node.branches.back().joined_by == Operator::union_distinct;
  return {output, unite(node.branches.back().keyword)};
}

std::uint32_t Binder::limited(std::uint32_t step, const std::optional<ast::RowLimit>& limit) {
  if (!limit || limit->unlimited) return step;
  return add_step({.kind = Kind::limit, .children = {step}, .span = limit->span, .rows = limit->rows.value_or(-1)});
}

std::uint32_t Binder::add_step(Step step) {
  body_.steps.push_back(std::move(step));
  return static_cast<std::uint32_t>(body_.steps.size() - 1);
}

void Binder::finish(const Bound& result) {
  body_.output = result.relation;
  body_.root = result.step;
  body_.calls.shrink_to_fit();
  body_.steps.shrink_to_fit();
  body_.reads.shrink_to_fit();

  // A column that only `*` passed along counts as used once it is stored.
  for (Column column : result.relation->columns()) {
    if (owner_.kind == catalog::Kind::dynamic_table) note_use(column.name, column.span, column.value, true);
  }

  // A CTE may be read both bare and through a boundary, so this shows only once all its readers are known.
  std::vector<std::pair<bool, bool>> reached(body_.steps.size());
  for (std::size_t i = body_.steps.size(); i-- > 0;) {
    const Step& step = body_.steps[i];
    auto [bare, wrapped] = reached[i];
    bare |= !wrapped;
    for (const std::uint32_t child : step.children) {
      reached[child].first |= bare && !step.is_boundary;
      reached[child].second |= wrapped || step.is_boundary;
    }
    if (step.kind != Kind::scan) continue;
    body_.reads[step.read].bare = bare;
    body_.reads[step.read].wrapped = wrapped;
  }
}

}  // namespace dtplan::resolve
