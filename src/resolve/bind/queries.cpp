#include "base/placeholder.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {
namespace {

// The columns of UNION BY NAME: the first branch's, then each new name. Null unless every branch is joined BY NAME and
// all names are known.
std::optional<std::vector<Column>> columns_by_name(const Tree& tree, const QueryScan& query) {
  if (!std::ranges::all_of(query.syntax->branches | std::views::drop(1), &ast::Branch::by_name)) return std::nullopt;
  std::vector<Column> columns;
  std::map<std::string_view, std::size_t> places;
  for (const ScanId branch : query.branches) {
    if (tree[branch].open) return std::nullopt;
    std::set<std::string_view> names;
    for (const ColumnId input : tree[branch].columns) {
      const std::string_view name = tree[input].name;
      if (name.empty() || has_placeholder(name) || !names.insert(name).second) return std::nullopt;
      const auto [place, is_new] = places.try_emplace(name, columns.size());
      if (is_new) columns.push_back({.name = name, .span = tree[input].span});
      columns[place->second].inputs.push_back(input);
    }
  }
  // A branch that lacks the column gives NULL, which has no input column.
  for (Column& column : columns) column.has_unknown_inputs = column.inputs.size() < query.branches.size();
  return columns;
}

}  // namespace

ScanId Binder::query(const ast::Query& node, Scope* outer) {
  const ScanId id = begin_scan(node.span);
  tree_.scans[id].node = QueryScan{.syntax = &node};
  bind_ctes(node, id, outer);
  const bool is_one_select = node.branches.size() == 1 && ast::select_of(node.branches.front());
  std::vector<ScanId> branches;
  branches.reserve(node.branches.size());
  for (const ast::Branch& branch : node.branches) {
    // The anchor of a recursive CTE cannot read the CTE, so there its name means a table.
    if (branches.empty()) anchors_.push_back(&node);
    const ast::Select* block = ast::select_of(branch);
    const ScanId bound = block ? select(*block, outer, is_one_select ? node.order : std::span<const ast::SortKey>())
                               : query(*std::get<std::unique_ptr<ast::Query>>(branch.body), outer);
    if (branches.empty()) anchors_.pop_back();
    branches.push_back(bound);
  }
  if (branches.size() == 1) share_columns(id, branches.front());
  tree_.scans[id].as<QueryScan>()->branches = std::move(branches);
  if (node.branches.size() > 1) unite_columns(id);

  if (!is_one_select && !node.order.empty()) {
    Scope scope{.outer = outer, .block = id, .clause = Clause::order_by};
    scope.from.sources.push_back({.scan = id});
    for (const ast::SortKey& order : node.order) {
      // After a UNION, a bare name in ORDER BY must be a result column. Snowflake may accept more in other cases, so no
      // name is reported as missing there.
      const auto* name = order.value.as<ast::Column>();
      scope.vague = node.branches.size() == 1 || !name || !name->qualifier.empty();
      const ExpressionId bound = key(order.value, scope);
      tree_.scans[id].as<QueryScan>()->order_by.push_back(bound);
    }
  }
  for (const ast::Cte& cte : node.ctes) ctes_[cte.name.name].pop_back();
  tree_.finished.push_back(id);
  return id;
}

void Binder::bind_ctes(const ast::Query& node, ScanId id, Scope* outer) {
  for (const ast::Cte& cte : node.ctes) {
    // Only a union can be recursive. Inside any other CTE, its own name means an earlier CTE or a table.
    const bool may_recurse = cte.query->branches.size() > 1;
    if (may_recurse) ctes_[cte.name.name].push_back({.syntax = &cte, .recursive = node.recursive});
    const ScanId bound = query(*cte.query, outer);
    if (may_recurse) ctes_[cte.name.name].pop_back();
    auto& listed = tree_.scans[id].as<QueryScan>()->ctes;
    ctes_[cte.name.name].push_back({.syntax = &cte, .query = bound, .place = std::pair(id, listed.size())});
    listed.push_back({&cte, bound});
  }
}

std::optional<ScanId> Binder::read_cte(const ast::ObjectName& name) {
  const auto found = name.parts.size() == 1 ? ctes_.find(name.parts.front()) : ctes_.end();
  if (found == ctes_.end()) return std::nullopt;
  const std::vector<Cte>& namesakes = found->second;
  for (const Cte& cte : namesakes | std::views::reverse) {
    if (!cte.place && std::ranges::contains(anchors_, cte.syntax->query.get())) continue;
    if (!cte.place) return add_opaque_scan(cte.recursive ? cte.recursive : name.span, OpaqueScan::Kind::recursion);
    tree_.scans[cte.place->first].as<QueryScan>()->ctes[cte.place->second].is_read = true;
    const ScanId id = add_alias_scan(cte.query, cte.syntax->columns, name.span);
    // When nested CTEs share a name, one report says that the outer one wins, unlike in standard SQL. So the columns
    // count as unknown.
    if (&cte != namesakes.data() && namesakes.front().place) {
      tree_.scans[id].open = true;
      for (const ColumnId column : tree_[id].columns) tree_.columns[column].has_unknown_inputs = true;
    }
    return id;
  }
  return std::nullopt;
}

// The first branch names the columns.
void Binder::unite_columns(ScanId id) {
  const QueryScan& node = *tree_[id].as<QueryScan>();
  const Scan& first = tree_[node.branches.front()];
  const bool by_name = std::ranges::any_of(node.syntax->branches, &ast::Branch::by_name);
  tree_.scans[id].rests_on_table = first.rests_on_table;
  if (auto columns = by_name ? columns_by_name(tree_, node) : std::nullopt) {
    for (const ScanId branch : node.branches) tree_.scans[id].rests_on_table |= tree_[branch].rests_on_table;
    for (Column& column : *columns) add_column(id, std::move(column));
    return;
  }
  tree_.scans[id].open = first.open || by_name;
  for (std::size_t i = 0; i < first.columns.size(); ++i) {
    const Column& model = tree_[first.columns[i]];
    Column column{.name = model.name, .span = model.span, .inputs = {first.columns[i]}};
    for (const ScanId branch : node.branches | std::views::drop(1)) {
      const Scan& other = tree_[branch];
      const bool is_aligned = !tree_[id].open && !other.open && i < other.columns.size();
      if (is_aligned) column.inputs.push_back(other.columns[i]);
      column.has_unknown_inputs |= !is_aligned;
    }
    add_column(id, std::move(column));
  }
}

}  // namespace dtplan::resolve
