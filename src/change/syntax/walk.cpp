#include "change/syntax/walk.h"
#include <span>
#include "sql/ast/walk.h"

namespace dtplan::change {
namespace {

// ast::Walk, which also shows the columns of USING and can pass over what is inside an expression.
class PruningWalk {
 public:
  explicit PruningWalk(const Visitor& visit) : visit_(visit) {
    walk_.on_expression = [this](const ast::Expression& node) {
      if (to_pass_ > 0) {
        --to_pass_;
      } else if (!visit_(node)) {
        to_pass_ = count_inside(node);
      }
    };
    walk_.on_select = [this](const ast::Select& select) { show_using(select.from); };
  }
  PruningWalk(const PruningWalk&) = delete;
  PruningWalk& operator=(const PruningWalk&) = delete;

  void over(const auto& node) { walk_.over(node); }

  void show_using(const ast::JoinTree& tree) const {
    if (to_pass_ > 0) return;
    for (const ast::Join& join : tree.joins) {
      if (const auto* nested = std::get_if<ast::JoinTree>(&join.table.source)) show_using(*nested);
      for (const ast::Identifier& column : join.using_columns) visit_({column.span, ast::Column{.name = column.name}});
    }
  }

 private:
  static std::size_t count_inside(const ast::Expression& node) {
    std::size_t count = 0;
    ast::Walk counter;
    counter.on_expression = [&](const ast::Expression&) { ++count; };
    counter.over(node);
    return count - 1;
  }

  const Visitor& visit_;
  ast::Walk walk_;
  std::size_t to_pass_ = 0;
};

}  // namespace

void walk(const ast::Expression& node, const Visitor& visit) { PruningWalk(visit).over(node); }

void walk(const ast::Query& node, const Visitor& visit) { PruningWalk(visit).over(node); }

void walk(const ast::JoinTree& node, const Visitor& visit) {
  PruningWalk pruning(visit);
  pruning.show_using(node);
  pruning.over(node);
}

void walk(const ast::Select& node, const Visitor& visit) {
  for (const ast::SelectItem& item : node.items) walk(item.value, visit);
  walk(node.from, visit);
  for (const ast::Expression& condition : node.hierarchy) walk(condition, visit);
  for (const ast::Expression& key : node.group_by ? node.group_by->keys : std::span<const ast::Expression>())
    walk(key, visit);
  for (const auto* condition : {&node.where, &node.having, &node.qualify}) {
    if (*condition) walk(**condition, visit);
  }
}

}  // namespace dtplan::change
