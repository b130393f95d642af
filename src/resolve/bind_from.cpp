#include <algorithm>

#include "base/overloaded.h"
#include "base/text.h"
#include "resolve/binder.h"

namespace dtplan::resolve {
namespace {

// Whether the table is worked out from each row on its left, rather than joined to it.
bool expands_rows(const ast::TableReference& table) { return std::holds_alternative<ast::TableFunction>(table.source); }

void note_shared_columns(const ast::Join& join, Scope& scope, std::size_t first_right) {
  for (const ast::Identifier& column : join.using_columns) scope.shared.push_back(column.name);
  if (!join.natural) return;
  for (const Scope::Table& table : std::span(scope.tables).subspan(first_right)) {
    for (const Column& column : table.relation->columns()) scope.shared.push_back(column.name);
  }
}

}  // namespace

std::shared_ptr<Relation> Binder::open_relation() {
  auto relation = std::make_shared<Relation>();
  relation->open = fresh_identity();
  return relation;
}

std::uint32_t Binder::join_tree(const ast::JoinTree& node, Scope& scope) {
  std::optional<std::uint32_t> step;
  std::vector<std::size_t> joins;
  for (const ast::Join& join : node.joins) {
    const std::size_t first_right = scope.tables.size();
    const std::uint32_t right = table_reference(join.table, scope, step);
    if (!step) {
      step = right;
      continue;
    }
    note_shared_columns(join, scope, first_right);
    const bool on_names = join.natural || !join.using_columns.empty();
    const Kind kind = join.is_outer()                               ? Kind::outer_join
                      : on_names || join.on || join.match_condition ? Kind::inner_join
                                                                    : Kind::cross_join;
    step = expands_rows(join.table)
               ? right
               : add_step({.kind = kind, .children = {*step, right}, .span = join.keyword, .on_equality = on_names});
    joins.push_back(body_.joins.size());
    body_.joins.push_back({.syntax = &join,
                           .outer = join.is_outer(),
                           .first_right_table = static_cast<int>(first_right),
                           .step = *step,
                           .block = block_.index,
                           .expands_rows = expands_rows(join.table)});
  }
  // Conditions come last: in `a JOIN b JOIN c ON ... ON ...` the first join's may name c.
  for (const std::size_t index : joins) {
    const ast::Join& join = *body_.joins[index].syntax;
    if (join.match_condition) expression(*join.match_condition, scope, Clause::join_condition);
    if (!join.on) continue;
    auto bound = conditions(*join.on, scope, Clause::join_condition);
    body_.joins[index].conditions = std::move(bound);
  }
  return step ? *step : add_step(Step{});
}

std::uint32_t Binder::table_reference(const ast::TableReference& node, Scope& scope,
                                      std::optional<std::uint32_t> left) {
  body_.references.push_back(&node);
  std::string alias;
  Bound bound = std::visit(
      Overloaded{
          [&](const ast::NamedTable& table) {
            alias = owner_.session.written(table.name).object;
            return named_table(table, node);
          },
          // Snowflake lets a subquery see the tables on its left even without LATERAL.
          [&](const ast::DerivedTable& table) { return query(*table.query, &scope); },
          [&](const ast::TableFunction& function) {
            alias = owner_.session.written(function.call.function).object;
            return table_function(function.call, scope, left);
          },
          [&](const ast::Values& values) {
            auto relation = std::make_shared<Relation>();
            for (const auto& row : values.rows) {
              for (const ast::Expression& cell : row) expression(cell, scope, Clause::from);
            }
            for (std::size_t i = 1; i <= values.rows.front().size(); ++i) {
              relation->add({.name = fmt("COLUMN{}", i), .span = node.span, .value = {.identity = fresh_identity()}});
            }
            return Bound{relation, add_step({.span = node.span})};
          },
          [&](const ast::JoinTree& tree) {
            if (node.modifiers.empty()) return Bound{nullptr, join_tree(tree, scope)};
            Scope inner{.outer = scope.outer};
            const std::uint32_t step = join_tree(tree, inner);
            return Bound{inner.tables.size() == 1 ? inner.tables.front().relation : open_relation(), step};
          },
          [&](const ast::SpecialSource& source) { return Bound{open_relation(), add_step({.span = source.keyword})}; },
      },
      node.source);
  if (!bound.relation) return bound.step;  // its tables are in the scope already

  for (const auto& modifier : node.modifiers) {
    if (const auto* named = std::get_if<ast::Alias>(&modifier)) {
      alias = named->name.name;
      const auto open = bound.relation->open;
      bound.relation = renamed(bound.relation, named->columns);
      if (open && !bound.relation->open) bound.relation = reopened(*bound.relation, *open);
    } else {
      bound = apply_operator(std::get<ast::TableOperator>(modifier), {alias, bound.relation}, bound.step, scope.outer);
    }
  }
  scope.tables.push_back({std::move(alias), std::move(bound.relation)});
  return bound.step;
}

Binder::Bound Binder::named_table(const ast::NamedTable& node, const ast::TableReference& reference) {
  const std::string bare_name = node.name.parts.size() == 1 ? node.name.parts.front() : "";
  if (bare_name == "SELF" && owner_.definition->custom) {
    for (const auto& modifier : reference.modifiers) {
      const auto* applied = std::get_if<ast::TableOperator>(&modifier);
      if (applied && applied->kind == ast::TableOperator::Kind::changes)
        body_.changes_of_self.push_back(applied->keyword);
    }
    return {open_relation(), add_step({.span = node.name.span})};
  }
  if (bare_name == "DUAL" && !ctes_.contains(bare_name)) return {open_relation(), add_step({.span = node.name.span})};

  std::optional<Bound> bound;
  if (const auto found = ctes_.find(bare_name); found != ctes_.end()) {
    for (auto cte = found->second.rbegin(); cte != found->second.rend() && !bound; ++cte) {
      bound = cte->bound;
      if (bound || std::ranges::contains(anchors_, cte->syntax->query.get())) continue;
      body_.recursions.push_back(cte->recursive ? cte->recursive : node.name.span);
      bound = {open_relation(), add_step({.span = node.name.span})};
    }
  }
  if (!bound && bare_name == owner_.name.object && owner_.definition->modifier("RECURSIVE")) {
    body_.recursions.push_back(owner_.definition->modifier("RECURSIVE")->span);
    bound = {open_relation(), add_step({.span = node.name.span})};
  }
  if (!bound) bound = stored_table(node);
  if (node.boundary)
    bound->step =
        add_step({.kind = Kind::filter, .children = {bound->step}, .span = reference.span, .is_boundary = true});
  return *bound;
}

Binder::Bound Binder::stored_table(const ast::NamedTable& node) {
  auto [name, match] = resolved_.catalog().resolve(catalog::Kind::table, node.name, owner_);
  Read read{.name = match.object ? match.object->name : std::move(name),
            .span = node.name.span,
            .object = match.object,
            .match = match.object ? match.confidence : Confidence::certain};
  if (!match.object) read.namesake = resolved_.catalog().namesake(read.name, owner_);

  std::shared_ptr<const Relation> relation = match.object ? resolved_.columns(*match.object, owner_) : nullptr;
  if (!relation) {
    auto unknown = open_relation();
    unknown->may_have_key = true;
    relation = std::move(unknown);
  } else if (match.confidence != Confidence::certain && !relation->open) {
    relation = reopened(*relation, fresh_identity());
  }
  body_.reads.push_back(std::move(read));
  return {relation, add_step({.kind = Kind::scan,
                              .span = node.name.span,
                              .read = static_cast<std::uint32_t>(body_.reads.size() - 1)})};
}

Binder::Bound Binder::table_function(const ast::Call& node, const Scope& scope, std::optional<std::uint32_t> left) {
  call(node, scope, Clause::from, true);
  auto relation = open_relation();
  if (body_.calls.back().name == "FLATTEN") {
    relation->open.reset();
    for (const std::string name : {"SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS"}) {
      relation->add({name, node.function.span, {.identity = fresh_identity(), .is_flatten_seq = name == "SEQ"}});
    }
  }
  const std::uint32_t input = left ? *left : add_step({.span = node.function.span});
  return {relation, add_step(Kind::flatten, input, node.function.span)};
}

Binder::Bound Binder::apply_operator(const ast::TableOperator& node, const Scope::Table& table, std::uint32_t step,
                                     const Scope* outer) {
  using enum ast::TableOperator::Kind;
  body_.table_operators.push_back(&node);
  if (node.kind == time_travel || node.kind == changes || node.kind == sample) return {table.relation, step};

  // A pivot's aggregate is its own, not that of the block around it.
  const BlockState around = std::exchange(block_, {.index = block_.index});
  for (const ast::Expression& part : node.expressions)
    expression(part, {.outer = outer, .tables = {table}}, Clause::select_list);
  block_ = around;
  if (node.query) block_.subquery_steps.push_back(query(*node.query, outer).step);
  const bool pivots = node.kind == pivot || node.kind == pivot_any || node.kind == pivot_subquery;
  return {open_relation(), add_step(pivots                         ? Kind::group
                                    : node.kind == match_recognize ? Kind::window
                                                                   : Kind::flatten,
                                    step, node.keyword)};
}

}  // namespace dtplan::resolve
