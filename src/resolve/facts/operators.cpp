#include <map>
#include <set>

#include "base/overloaded.h"
#include "knowledge/ai.h"
#include "resolve/facts/facts.h"

namespace dtplan::resolve {
namespace {

using OperatorKind = model::Operator::Kind;

class OperatorFinder {
 public:
  explicit OperatorFinder(const Bound& bound) : bound_(bound), tree_(bound.tree), step_of_(tree_.scans.size()) {
    for (const JoinFacts& join : bound.joins) joins_.emplace(join.join, &join);
    for (const auto& [expression, call] : tree_.all<Call>()) {
      if (!call.built_in || !knowledge::runs_a_model(*call.built_in, call.name)) continue;
      AiCalls& calls = ai_calls_[expression.block];
      ++(expression.clause == Clause::select_list ? calls.in_result : calls.in_input);
    }
  }

  Operators run() && {
    for (const ScanId id : tree_.finished) {
      current_ = id;
      step_of_[id] = of(tree_[id]);
    }
    found_.root = step_of_[tree_.root];
    // The AI calls still left are outside any SELECT, as in a function whose body is one expression.
    for (const auto& [block, calls] : ai_calls_) found_.steps[found_.root].ai_calls += calls.in_input + calls.in_result;
    mark_boundaries();
    return std::move(found_);
  }

 private:
  struct AiCalls {
    std::uint32_t in_input = 0;  // for each row of FROM
    std::uint32_t in_result = 0;
  };

  std::uint32_t add(Step step) {
    step.scan = current_;
    found_.steps.push_back(std::move(step));
    return static_cast<std::uint32_t>(found_.steps.size() - 1);
  }

  std::uint32_t add(OperatorKind kind, std::uint32_t child, Span span) { return add({kind, {child}, span}); }

  std::uint32_t limited(std::uint32_t step, const std::optional<ast::RowLimit>& limit) {
    if (!limit || limit->unlimited) return step;
    return add(
        {.kind = OperatorKind::limit, .children = {step}, .span = limit->span, .rows = limit->rows.value_or(-1)});
  }

  std::uint32_t joined_to_subquery(std::uint32_t step, ScanId subquery, Span span) {
    return add({.kind = OperatorKind::inner_join,
                .children = {step, step_of_[subquery]},
                .span = span,
                .is_incidental = true});
  }

  std::uint32_t of(const Scan& scan) {
    return std::visit(Overloaded{
                          [&](const TableScan& table) {
                            found_.reads.push_back({static_cast<const Reference&>(table)});
                            return add({.kind = OperatorKind::scan,
                                        .span = table.span,
                                        .read = static_cast<std::uint32_t>(found_.reads.size() - 1)});
                          },
                          [&](const AliasScan& alias) { return step_of_[alias.input]; },
                          [&](const FunctionScan&) { return std::uint32_t{0}; },  // step_of() adds its step later
                          [&](const OperatorScan& applied) { return of_operator(applied); },
                          [&](const JoinScan& joins) { return of_from(joins.from, scan.span); },
                          [&](const SelectScan& select) { return of_select(scan, select); },
                          [&](const QueryScan& query) { return limited(of_branches(query), query.syntax->limit); },
                          [&](const auto&) { return add({.span = scan.span}); },
                      },
                      scan.node);
  }

  // A table function works on the rows to its left.
  std::uint32_t step_of(ScanId id, std::optional<std::uint32_t> left = {}) {
    const auto* alias = tree_[id].as<AliasScan>();
    const Scan& scan = tree_[alias ? alias->input : id];
    if (!scan.as<FunctionScan>()) return step_of_[id];
    return add(OperatorKind::flatten, left ? *left : add({.span = scan.span}), scan.span);
  }

  std::uint32_t of_operator(const OperatorScan& applied) {
    using enum ast::TableOperator::Kind;
    const ast::TableOperator& syntax = *applied.syntax;
    std::uint32_t step = step_of(applied.input);
    if (syntax.keeps_columns()) return step;
    const bool pivots = syntax.kind == pivot || syntax.kind == pivot_any || syntax.kind == pivot_subquery;
    step = add(pivots                           ? OperatorKind::group
               : syntax.kind == match_recognize ? OperatorKind::window
                                                : OperatorKind::flatten,
               step, syntax.keyword);
    return applied.subquery ? joined_to_subquery(step, *applied.subquery, syntax.keyword) : step;
  }

  std::uint32_t of_from(const From& from, Span keyword) {
    std::vector<std::uint32_t> lists;  // the last step of each unfinished chain of joins; brackets start a new chain
    for (const Join& join : from.joins) {
      const bool is_first = join.syntax->kind == ast::Join::Kind::first;
      if (join.right) {
        const ast::TableReference& table = join.syntax->table;
        const auto* named = std::get_if<ast::NamedTable>(&table.source);
        std::uint32_t step = step_of(*join.right, is_first ? std::nullopt : std::optional(lists.back()));
        if (named && named->boundary)
          step = add({.kind = OperatorKind::filter, .children = {step}, .span = table.span, .is_boundary = true});
        lists.push_back(step);
      }
      if (is_first) continue;
      const std::uint32_t right = lists.back();
      lists.pop_back();
      const JoinFacts& facts = *joins_.at(&join);
      lists.back() = facts.expands_rows ? right : add(join_step(from, facts, lists.back(), right));
    }
    return lists.empty() ? add({.span = keyword}) : lists.back();
  }

  Step join_step(const From& from, const JoinFacts& join, std::uint32_t left, std::uint32_t right) const {
    const ast::Join& syntax = *join.join->syntax;
    const bool on_names = syntax.natural || !syntax.using_columns.empty();
    FlatSet<ColumnId> equated;
    const auto note = [&](ExpressionId id) {
      if (const auto* reference = tree_[id].as<ColumnRef>()) equated.insert(reference->column);
    };
    bool on_equality = on_names;
    std::ranges::for_each(join.join->shared, note);
    for (const ExpressionId condition : join.conditions) {
      if (!tree_[condition].is(ast::Operation::Kind::equal)) continue;
      on_equality = true;
      std::ranges::for_each(tree_.operands(tree_[condition]), note);
    }
    const auto is_joined_on_key = [&](const Source& source) {
      const std::vector<ColumnId>& key = bound_.keys[source.scan].unique;
      return !key.empty() && found_.steps[step_of_[source.scan]].kind == OperatorKind::group &&
             std::ranges::all_of(key, [&](ColumnId column) { return equated.contains(column); });
    };
    const bool has_condition = on_names || !join.conditions.empty() || syntax.match_condition;
    return {
        .kind = join.outer      ? OperatorKind::outer_join
                : has_condition ? OperatorKind::inner_join
                                : OperatorKind::cross_join,
        .children = {left, right},
        .span = syntax.keyword,
        .on_equality = on_equality,
        .on_group_key = !join.outer && from.sources.size() == 2 && std::ranges::any_of(from.sources, is_joined_on_key)};
  }

  std::uint32_t of_select(const Scan& scan, const SelectScan& select) {
    const ast::Select& syntax = *select.syntax;
    const Shape& shape = bound_.shapes[scan.id];
    const auto found = ai_calls_.extract(scan.id);
    const AiCalls calls = found ? found.mapped() : AiCalls();
    std::uint32_t step = of_from(select.from, syntax.keyword);
    found_.steps[step].ai_calls += calls.in_input;
    if (syntax.where) step = add(OperatorKind::filter, step, syntax.where->span);
    for (const ExpressionId nested : shape.subqueries)
      step = joined_to_subquery(step, tree_[nested].as<Subquery>()->query, syntax.keyword);
    if (syntax.group_by && (!syntax.group_by->all || !shape.group_keys.empty() || scan.open)) {
      step = add(OperatorKind::group, step, syntax.group_by->keyword);
    } else if (shape.first_aggregate) {
      step = add(OperatorKind::scalar_aggregate, step, tree_[*shape.first_aggregate].as<Call>()->span());
    }
    if (syntax.having) step = add(OperatorKind::filter, step, syntax.having->span);
    step = with_windows(step, shape);
    if (syntax.qualify && !shape.ranking) step = add(OperatorKind::filter, step, syntax.qualify->span);
    found_.steps[step].ai_calls += calls.in_result;
    if (syntax.distinct) step = add(OperatorKind::distinct, step, syntax.distinct);
    return limited(step, syntax.top);
  }

  // Windows on the same keys share one step.
  std::uint32_t with_windows(std::uint32_t step, const Shape& shape) {
    std::set<std::set<ValueNumber>> partitionings;
    const auto add_window = [&](const Expression& window) {
      std::set<ValueNumber> keys;
      for (const ExpressionId key : tree_.partition_keys(window)) keys.insert(bound_.values[key]);
      const OperatorKind kind = window.id == shape.ranking ? OperatorKind::top_per_key
                                : keys.empty()             ? OperatorKind::unpartitioned_window
                                                           : OperatorKind::window;
      const bool is_new = partitionings.insert(std::move(keys)).second;
      if (is_new || kind == OperatorKind::top_per_key)
        step = add({.kind = kind, .children = {step}, .span = window.as<Call>()->span(), .is_incidental = !is_new});
    };
    for (const ExpressionId window : shape.windows) {
      if (window != shape.ranking) add_window(tree_[window]);
    }
    if (shape.ranking) add_window(tree_[*shape.ranking]);
    return step;
  }

  std::uint32_t of_branches(const QueryScan& query) {
    using Operator = ast::Branch::Operator;
    const std::vector<ast::Branch>& branches = query.syntax->branches;
    model::Operator::Children united;
    const auto unite = [&](Span span) {
      return united.size() == 1 ? united.front() : add({OperatorKind::union_all, united, span});
    };
    for (std::size_t i = 0; i < branches.size(); ++i) {
      const ast::Branch& branch = branches[i];
      united.push_back(step_of_[query.branches[i]]);
      const bool more_of_the_same = i + 1 < branches.size() && branches[i + 1].joined_by == branch.joined_by;
      if (branch.joined_by == Operator::union_distinct && !more_of_the_same) {
        united = {add({.kind = OperatorKind::distinct,
                       .children = {unite(branch.keyword)},
                       .span = branch.keyword,
                       .ends_union = true})};
      } else if (branch.joined_by == Operator::except || branch.joined_by == Operator::intersect) {
        united = {add({OperatorKind::set_difference, united, branch.keyword})};
      }
    }
    return unite(branches.back().keyword);
  }

  // Sets `bare` and `wrapped` on each read. This runs last, since one CTE may be read both with and without a refresh
  // boundary.
  void mark_boundaries() {
    std::vector<std::pair<bool, bool>> reached(found_.steps.size());
    for (std::size_t i = found_.steps.size(); i-- > 0;) {
      const Step& step = found_.steps[i];
      auto [bare, wrapped] = reached[i];
      bare |= !wrapped;
      for (const std::uint32_t child : step.children) {
        reached[child].first |= bare && !step.is_boundary;
        reached[child].second |= wrapped || step.is_boundary;
      }
      if (step.kind != OperatorKind::scan) continue;
      found_.reads[step.read].bare = bare;
      found_.reads[step.read].wrapped = wrapped;
    }
  }

  const Bound& bound_;
  const Tree& tree_;
  ById<ScanId, std::uint32_t> step_of_;
  FlatMap<const Join*, const JoinFacts*> joins_;
  std::map<ScanId, AiCalls> ai_calls_;
  ScanId current_{};
  Operators found_;
};

}  // namespace

std::uint32_t Operators::outermost() const {
  std::uint32_t at = root;
  while (steps[at].kind == OperatorKind::filter) at = steps[at].children.front();
  return at;
}

Operators find_operators(const Bound& bound) { return OperatorFinder(bound).run(); }

}  // namespace dtplan::resolve
