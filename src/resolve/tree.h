#pragma once

#include <forward_list>
#include <span>

#include "resolve/expression.h"
#include "resolve/scan.h"

namespace dtplan::resolve {

// The scans or expressions of one kind, each with its node: `for (const auto& [expression, call] : tree.all<Call>())`.
template <typename Holder, typename Node>
class NodesOf {
 public:
  explicit NodesOf(std::span<const Holder> all) : at_(all.data()), end_(all.data() + all.size()) { skip(); }

  NodesOf begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }
  bool empty() const { return at_ == end_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return empty(); }
  std::pair<const Holder&, const Node&> operator*() const { return {*at_, *std::get_if<Node>(&at_->node)}; }

  void operator++() {
    ++at_;
    skip();
  }

 private:
  void skip() {
    while (at_ != end_ && !std::holds_alternative<Node>(at_->node)) ++at_;
  }

  const Holder* at_;
  const Holder* end_;
};

// One statement with every name bound. Views and functions are not expanded: each has a tree of its own. An operand
// comes before its expression, and a column after what it is made of, so a pass is one loop.
struct Tree {
  ById<ScanId, Scan> scans;
  ById<ColumnId, Column> columns;
  ById<ExpressionId, Expression> expressions;
  Expressions operand_lists;
  std::forward_list<std::string> texts;  // owns the names that are not in the AST, such as COLUMN1
  std::vector<ScanId> finished;          // every scan, after those that it reads
  ScanId root{};

  const Scan& operator[](ScanId id) const { return scans[id]; }
  const Column& operator[](ColumnId id) const { return columns[id]; }
  const Expression& operator[](ExpressionId id) const { return expressions[id]; }

  template <typename Node>
  auto all() const {
    if constexpr (std::is_constructible_v<decltype(Scan::node), Node>) {
      return NodesOf<Scan, Node>(scans);
    } else {
      return NodesOf<Expression, Node>(expressions);
    }
  }

  // The scans whose rows `scan` reads. If it shares an input's columns, that input is last.
  std::vector<ScanId> inputs_of(const Scan& scan) const;

  // A call's operands are its arguments, then the keys of WITHIN GROUP, PARTITION BY and ORDER BY.
  std::span<const ExpressionId> operands(const Expression& expression) const {
    return std::span(operand_lists).subspan(expression.first_operand, expression.operand_count);
  }

  std::span<const ExpressionId> arguments(const Expression& call) const;
  std::span<const ExpressionId> partition_keys(const Expression& call) const;
  std::span<const ExpressionId> window_order(const Expression& call) const;

  // All expressions in a SELECT, including those in its subqueries.
  std::span<const Expression> expressions_within(const SelectScan& select) const;

  // What an alias or a position stands for, or else the expression itself.
  const Expression& behind_alias(const Expression& expression) const;

  // Outermost first, and not into subqueries or aliases. `visit` returns whether to go on to the operands.
  void walk(const Expression& expression, const std::function<bool(const Expression&)>& visit) const;

  // Visits columns and expressions in creation order, so each comes after its inputs.
  template <typename OnColumn, typename OnExpression>
  void in_order(const OnColumn& on_column, const OnExpression& on_expression) const {
    auto next = expressions.begin();
    for (std::uint32_t i = 0; i < columns.size(); ++i) {
      const Column& column = columns[ColumnId{i}];
      while (next != expressions.end() && next->id < column.expressions_before) on_expression(*next++);
      on_column(ColumnId{i}, column);
    }
    while (next != expressions.end()) on_expression(*next++);
  }
};

}  // namespace dtplan::resolve
