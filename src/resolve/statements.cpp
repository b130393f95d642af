#include "resolve/statements.h"

#include "resolve/bind/binder.h"
#include "resolve/resolve.h"

namespace dtplan::resolve {

std::unique_ptr<Bound> bound_by(const Environment& environment, const std::function<ScanId(Binder&)>& bind) {
  Tree tree;
  tree.scans.reserve(8);
  tree.columns.reserve(64);
  tree.expressions.reserve(128);
  tree.operand_lists.reserve(128);
  Binder binder(environment, tree);
  tree.root = bind(binder);
  return std::make_unique<Bound>(std::move(tree), environment.resolved.catalog().index());
}

std::unique_ptr<Bound> bind_statement(const ast::Query& query, const Environment& environment) {
  return bound_by(environment, [&](Binder& binder) { return binder.query(query, nullptr); });
}

std::unique_ptr<Bound> bind_statement(const ast::Dml& statement, const Environment& environment) {
  using enum ast::Dml::Verb;
  if (statement.head_only) return nullptr;
  if (statement.verb == select || statement.multi_table)
    return statement.query ? bind_statement(*statement.query, environment) : nullptr;
  if (statement.verb == truncate || statement.verb == load || statement.verb == unload || statement.targets.empty())
    return nullptr;
  return bound_by(environment, [&](Binder& binder) { return binder.modification(statement); });
}

}  // namespace dtplan::resolve
