// Follows a statement's columns and rows down to the tables that it reads.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "resolve/bind/star.h"
#include "resolve/facts/lineage.h"
#include "resolve/facts/unknown_columns.h"

namespace dtplan::resolve {
namespace {

bool is_count_of_rows(const Tree& tree, const Expression& expression) {
  const auto* call = expression.as<Call>();
  if (!call || call->name != "COUNT" || call->syntax->distinct || call->syntax->arguments.size() != 1) return false;
  const Expression& argument = tree[tree.operands(expression).front()];
  const auto* star = argument.as<WholeRow>() ? argument.syntax->as<ast::Star>() : nullptr;
  return star && star->qualifier.empty() && star->excluded.empty() && !star->pattern;
}

// Whether a branch only takes rows away. INTERSECT binds tighter than EXCEPT.
bool is_subtracted(const ast::Query& query, std::size_t branch) {
  while (query.branches[branch].joined_by == ast::Branch::Operator::intersect) --branch;
  return query.branches[branch].joined_by == ast::Branch::Operator::except;
}

class TrailFinder {
 public:
  explicit TrailFinder(const Bound& bound)
      : bound_(bound),
        tree_(bound.tree),
        unknown_(find_unknown_columns(tree_)),
        column_marks_(tree_.columns.size()),
        expression_marks_(tree_.expressions.size()),
        scan_marks_(tree_.scans.size()) {}

  Lineage run() && {
    const Scan& root = bound_.output();
    const auto* modify = root.as<ModifyScan>();
    if (modify) {
      add_writes(*modify);
    } else if (const auto* body = root.as<ExpressionScan>()) {
      add_body(*body);
    } else {
      add_result(root);
      result_.passed = unknown_[root.id].only_table();
      result_.not_passed = unknown_[root.id].excluded;
    }
    rows_of(root.id);
    result_.rows = finish();
    add_reads(modify);
    for (const auto& [scan, table] : tree_.all<TableScan>()) {
      if (!modify || scan.id != modify->from.sources.front().scan) result_.tables.push_back(&table);
    }
    return std::move(result_);
  }

 private:
  // The roles in which a node has been visited, while following trail number `trail`.
  struct Mark {
    std::uint32_t trail = 0;
    std::uint8_t roles = 0;
  };

  bool is_new(Mark& mark, Role role) const {
    if (mark.trail != number_) mark = {number_};
    const auto bit = static_cast<std::uint8_t>(1U << std::to_underlying(role));
    return (std::exchange(mark.roles, static_cast<std::uint8_t>(mark.roles | bit)) & bit) == 0;
  }

  void follow(ColumnId id, Role role) {
    if (is_new(column_marks_[id], role)) columns_.emplace_back(id, role);
  }

  void follow(ExpressionId id, Role role) {
    if (is_new(expression_marks_[id], role)) expressions_.emplace_back(id, role);
  }

  void follow(std::span<const ExpressionId> ids, Role role) {
    for (const ExpressionId id : ids) follow(id, role);
  }

  void follow_all(ScanId id, Role role) {
    for (const ColumnId column : tree_[id].columns) follow(column, role);
    for (const ColumnId column : tree_[id].unlisted) follow(column, role);
    read_unknown(id);
  }

  void read_unknown(ScanId id) {
    for (const TableScan* table : unknown_[id].tables) {
      if (whole_.insert(table).second) result_.whole.push_back(table);
    }
  }

  void rows_of(ScanId id) {
    if (is_new(scan_marks_[id], Role::filter)) scans_.push_back(id);
  }

  void cut(Span span, std::string why) { trail_.gaps.push_back({span, std::move(why)}); }

  // Uses work lists instead of recursion, since a chain of CTEs may be long.
  Trail finish() {
    while (!columns_.empty() || !expressions_.empty() || !scans_.empty()) {
      for (const auto& [id, role] : std::exchange(columns_, {})) visit(tree_[id], id, role);
      for (const auto& [id, role] : std::exchange(expressions_, {})) visit(tree_[id], role);
      for (const ScanId id : std::exchange(scans_, {})) visit_rows(tree_[id]);
    }
    ++number_;
    return std::exchange(trail_, {});
  }

  void add_result(const Scan& scan) {
    Lineage::Output& output = result_.outputs.emplace_back(Lineage::Output{
        .span = scan.span, .listed = scan.columns.size(), .placed = placed_in(scan), .open = scan.open});
    output.values.reserve(scan.columns.size() + scan.unlisted.size());
    for (const auto* list : {&scan.columns, &scan.unlisted}) {
      for (const ColumnId id : *list) {
        follow(id, Role::value);
        output.values.push_back({result_name(tree_[id].name, tree_[id].span), finish()});
        given_.push_back(id);
      }
    }
    read_unknown(scan.id);
  }

  std::size_t placed_in(const Scan& scan) const {
    if (!scan.open) return scan.columns.size();
    if (const auto* query = scan.as<QueryScan>()) return placed_in(tree_[query->branches.front()]);
    const auto& items = scan.as<SelectScan>()->syntax->items;
    const auto is_list = [](const ast::SelectItem& item) {
      return item.value.as<ast::Star>() || ast::is_loose_placeholder(item.value);
    };
    return static_cast<std::size_t>(std::ranges::find_if(items, is_list) - items.begin());
  }

  // A function whose body is a query outputs that query's columns. Any other body outputs one value.
  void add_body(const ExpressionScan& body) {
    const auto* subquery = tree_[body.value].as<Subquery>();
    if (subquery && subquery->syntax->kind == ast::Subquery::Kind::scalar) {
      add_result(tree_[subquery->query]);
      return rows_of(subquery->query);
    }
    follow(body.value, Role::value);
    result_.outputs.emplace_back().values.push_back({"", finish()});
  }

  void add_writes(const ModifyScan& modify) {
    for (const ModifyScan::Write& write : modify.writes) {
      if (write.values.empty() && modify.query) {
        add_result(tree_[*modify.query]);
      } else {
        result_.outputs.push_back({.span = write.span, .listed = write.values.size(), .placed = write.values.size()});
      }
      Lineage::Output& output = result_.outputs.back();
      for (const ExpressionId value : write.values) {
        follow(value, Role::value);
        output.values.push_back({"", finish()});
      }
      for (const ExpressionId id : write.columns) {
        const auto* reference = tree_[id].as<ColumnRef>();
        output.targets.push_back(reference ? tree_[reference->column].name : std::string_view());
      }
    }
    if (modify.from.sources.size() < 2 || std::ranges::none_of(modify.syntax->clauses, &ast::MergeClause::by_name))
      return;
    const Scan& source = tree_[modify.from.sources[1].scan];
    Lineage::Output output{.span = source.span, .open = source.open};
    for (const ColumnId id : source.columns) {
      follow(id, Role::value);
      output.targets.push_back(tree_[id].name);
      output.values.push_back({"", finish()});
      given_.push_back(id);
    }
    output.listed = output.placed = output.values.size();
    result_.outputs.push_back(std::move(output));
    read_unknown(source.id);
  }

  void add_reads(const ModifyScan* modify) {
    for (const ModifyScan::Write& write : modify ? std::span(modify->writes) : std::span<const ModifyScan::Write>()) {
      for (const ExpressionId written : write.columns) is_new(expression_marks_[written], Role::value);
    }
    for (const ColumnId id : given_) follow(id, Role::value);
    for (const Expression& expression : tree_.expressions) {
      const auto* reference = expression.as<ColumnRef>();
      if (expression.as<WholeRow>() || (reference && reference->via == ColumnRef::Via::star)) continue;
      follow(expression.id, Role::value);
      if (reference && reference->doubtful) result_.loose_names.push_back(tree_[reference->column].name);
      if (!reference || reference->via != ColumnRef::Via::position) continue;
      for (const ColumnId earlier : tree_[reference->block].columns) {
        if (earlier < reference->column) follow(earlier, Role::value);
      }
    }
    for (const Scan& scan : tree_.scans) {
      rows_of(scan.id);
      add_counted_on(scan);
    }
    result_.reads = finish();
  }

  // Follows columns that must exist for the statement to compile, even if their values are unused: those that an alias
  // list or a UNION matches by position, and those named in EXCLUDE, REPLACE or RENAME.
  void add_counted_on(const Scan& scan) {
    if (const auto* alias = scan.as<AliasScan>(); alias && !alias->names.empty()) follow_all(alias->input, Role::value);
    if (const auto* query = scan.as<QueryScan>();
        query && query->branches.size() > 1 &&
        !std::ranges::all_of(query->syntax->branches | std::views::drop(1), &ast::Branch::by_name)) {
      for (const ScanId branch : query->branches) follow_all(branch, Role::value);
    }
    const auto* select = scan.as<SelectScan>();
    for (const ast::SelectItem& item : select ? std::span(select->syntax->items) : std::span<const ast::SelectItem>()) {
      const auto* star = item.value.as<ast::Star>();
      if (!star) continue;
      for (const ast::Identifier* name : named_by(*star))
        follow_name(sources_named(scan, star->qualifier), name->name, name->span, Role::value);
    }
  }

  std::optional<ColumnId> column_called(ScanId scan, std::string_view name) const {
    for (const auto* list : {&tree_[scan].columns, &tree_[scan].unlisted}) {
      const auto found = std::ranges::find(*list, name, [&](ColumnId id) { return tree_[id].name; });
      if (found != list->end()) return *found;
    }
    return std::nullopt;
  }

  void follow_name(std::span<const ScanId> scans, std::string_view name, Span span, Role role) {
    UnknownColumns unknown;
    for (const ScanId scan : scans) {
      const auto column = column_called(scan, name);
      if (column && tree_[*column].presence != Presence::assumed) return follow(*column, role);
      unknown.add(unknown_[scan]);
    }
    follow_unknown(unknown, name, span, role);
  }

  void follow_unknown(const UnknownColumns& unknown, std::string_view name, Span span, Role role) {
    if (const TableScan* table = unknown.only_table(); table && !std::ranges::contains(unknown.excluded, name))
      return trail_.origins.push_back({table, name, role});
    result_.loose_names.push_back(name);
    for (const TableScan* table : unknown.keep_names ? std::span<const TableScan* const>() : unknown.tables)
      result_.may_read_anything |= !whole_.contains(table);
    std::vector<std::string> names;
    names.reserve(unknown.tables.size());
    for (const TableScan* table : unknown.tables) names.push_back(fmt("`{}`", table->name.text()));
    cut(span, names.empty() ? fmt("it is not known where `{}` comes from", name)
                            : fmt("`{}` may be among the unknown columns of {}", name, join(names, " or ")));
  }

  void visit(const Column& column, ColumnId id, Role role) {
    const Scan& scan = tree_[column.scan];
    if (column.value) return follow(*column.value, role);
    if (const auto* table = scan.as<TableScan>()) return trail_.origins.push_back({table, column.name, role});
    if (const auto* query = scan.as<QueryScan>(); query && query->branches.size() > 1)
      return visit_branches(scan, id, role);
    for (const ColumnId input : column.inputs) follow(input, role);
    if (const auto* function = scan.as<FunctionScan>()) return visit_function(tree_[function->call], column.name, role);
    if (!column.has_unknown_inputs) return;

    const auto* applied = scan.as<OperatorScan>();
    if (const auto* values = scan.as<ValuesScan>()) {
      for (std::size_t i = position_in(scan, id); i < values->cells.size(); i += scan.columns.size())
        follow(values->cells[i], role);
    } else if (const auto* opaque = scan.as<OpaqueScan>()) {
      if (opaque->kind == OpaqueScan::Kind::recursion) visit_recursion(scan, column.name, role);
      if (opaque->kind == OpaqueScan::Kind::self) cut(scan.span, "it reads SELF");
    } else if (scan.as<JoinScan>()) {
      follow_name(tree_.inputs_of(scan), column.name, column.span, role);
    } else if (applied && !applied->syntax->keeps_columns()) {
      visit_reshaped(*applied, column, role);
    } else if (column.presence == Presence::listed) {
      cut(column.span, fmt("`{}` is named by its position, and the input's columns are not all known", column.name));
    } else {
      follow_unknown(unknown_[scan.id], column.name, column.span, role);
    }
  }

  // A scan's own columns are sorted by id, so binary search works.
  static std::size_t position_in(const Scan& scan, ColumnId id) {
    const auto found = std::ranges::lower_bound(scan.columns, id);
    return found != scan.columns.end() && *found == id ? static_cast<std::size_t>(found - scan.columns.begin())
                                                       : scan.columns.size();
  }

  void visit_branches(const Scan& scan, ColumnId id, Role role) {
    const QueryScan& query = *scan.as<QueryScan>();
    const Scan& first = tree_[query.branches.front()];
    const std::size_t position = position_in(scan, id);
    const bool is_listed = position < scan.columns.size();
    const std::string_view name = tree_[id].name;
    for (std::size_t i = 0; i < query.branches.size(); ++i) {
      const Scan& branch = tree_[query.branches[i]];
      if (is_subtracted(*query.syntax, i)) continue;
      const bool is_aligned = (!first.open && branch.columns.size() == first.columns.size()) ||
                              position < std::min(placed_in(first), placed_in(branch));
      if (query.syntax->branches[i].by_name || (i == 0 && position >= first.columns.size())) {
        if (branch.open || column_called(branch.id, name)) follow_name({&branch.id, 1}, name, branch.span, role);
      } else if (is_listed && (i == 0 || is_aligned) && position < branch.columns.size()) {
        follow(branch.columns[position], role);
      } else {
        cut(branch.span, fmt("unknown columns hide what this branch gives for `{}`", name));
      }
    }
  }

  void visit_function(const Expression& expression, std::string_view column, Role role) {
    const Call& call = *expression.as<Call>();
    follow(tree_.operands(expression), role);
    if (call.defined) trail_.uses.push_back({call.defined, column, role, call.span()});
    if (call.is_unknown() && call.yields_table()) cut(call.span(), fmt("it is not known what `{}` reads", call.name));
  }

  // `scan` is a recursive CTE's reference to itself. Finds that CTE by name, and follows the column there.
  void visit_recursion(const Scan& scan, std::string_view name, Role role) {
    const ast::NamedTable* named = nullptr;
    for (const auto& [block, select] : tree_.all<SelectScan>()) {
      for (const Source& source : select.from.sources) {
        if (source.scan == scan.id) named = std::get_if<ast::NamedTable>(&source.syntax->source);
      }
    }
    const QueryScan::Cte* found = nullptr;
    for (const auto& [block, query] : tree_.all<QueryScan>()) {
      for (const QueryScan::Cte& cte : query.ctes) {
        if (named && cte.query < scan.id && cte.syntax->name.name == named->name.parts.back()) found = &cte;
      }
    }
    const auto unfollowed = [&] { cut(scan.span, fmt("`{}` is not followed through the recursion", name)); };
    if (!found) return unfollowed();
    const auto& names = found->syntax->columns;
    if (names.empty()) return follow_name({&found->query, 1}, name, scan.span, role);
    const auto position =
        static_cast<std::size_t>(std::ranges::find(names, name, &ast::Identifier::name) - names.begin());
    position < placed_in(tree_[found->query]) ? follow(tree_[found->query].columns[position], role) : unfollowed();
  }

  void visit_reshaped(const OperatorScan& applied, const Column& column, Role role) {
    using enum ast::TableOperator::Kind;
    const auto kind = applied.syntax->kind;
    const bool is_listed = column.presence == Presence::listed;
    if (kind == match_recognize || kind == resample) {
      cut(applied.syntax->keyword,
          fmt("`{}` is not followed through {}", column.name, upper(applied.syntax->keyword.text())));
    } else if (!is_listed && (kind == unpivot || tree_[applied.input].open)) {
      follow_name({&applied.input, 1}, column.name, column.span, role);
    } else if (kind != unpivot || column.name != applied.syntax->name_column.name) {
      follow(applied.expressions, role);
    }
  }

  void visit(const Expression& expression, Role role) {
    if (const auto* reference = expression.as<ColumnRef>()) {
      follow(reference->column, role);
      if (reference->doubtful) follow_other_side(*reference, role);
    } else if (const auto* unbound = expression.as<Unbound>()) {
      visit_unbound(expression, *unbound, role);
    } else if (expression.as<WholeRow>()) {
      visit_star(expression, role);
    } else if (const auto* subquery = expression.as<Subquery>()) {
      follow(tree_.operands(expression), role);
      if (subquery->syntax->kind != ast::Subquery::Kind::exists) follow_all(subquery->query, role);
      rows_of(subquery->query);
    } else if (is_count_of_rows(tree_, expression)) {
      follow(tree_.operands(expression).subspan(1), role);
    } else if (expression.as<Call>()) {
      visit_function(expression, {}, role);
    } else {
      follow(tree_.operands(expression), role);
    }
  }

  // After FULL JOIN ... USING, a bare name is whichever side is not NULL.
  void follow_other_side(const ColumnRef& reference, Role role) {
    const From* from = tree_[reference.block].from();
    for (const Join& join : from ? std::span(from->joins) : std::span<const Join>()) {
      for (std::size_t i = 0; join.syntax->kind == ast::Join::Kind::full && i < join.shared.size(); i += 2) {
        const auto* left = tree_[join.shared[i]].as<ColumnRef>();
        if (left && left->column == reference.column) follow(join.shared[i + 1], role);
      }
    }
  }

  void visit_star(const Expression& expression, Role role) {
    const ast::Star& star = *expression.syntax->as<ast::Star>();
    for (const ScanId source : sources_named(tree_[expression.block], star.qualifier)) {
      for (const ColumnId id : tree_[source].columns) {
        const std::string_view name = tree_[id].name;
        if (std::ranges::contains(star.excluded, name, &ast::Identifier::name)) continue;
        if (!star.pattern || matches_ilike(name, *star.pattern)) follow(id, role);
      }
      read_unknown(source);
      if (tree_[source].open) cut(expression.span, "`*` takes columns that are not known");
    }
    for (const ast::Identifier& name : star.excluded) result_.loose_names.push_back(name.name);
  }

  void visit_unbound(const Expression& expression, const Unbound& unbound, Role role) {
    using enum Unbound::Why;
    const auto* written = expression.syntax ? expression.syntax->as<ast::Column>() : nullptr;
    const std::string_view name = unbound.bare_name();
    const std::vector<ScanId> sources =
        sources_named(tree_[expression.block], written ? written->qualifier : std::span<const std::string>());
    if (unbound.why == pseudocolumn) return visit_pseudocolumn(sources, name, expression.span, role);
    if (const auto item = unbound.why == alias_ahead ? column_called(expression.block, name) : std::nullopt)
      return follow(*item, role);
    if (unbound.why == placeholder || name.empty()) {
      result_.may_read_anything = true;
      return cut(expression.span, name.empty() ? "it is not known which column has this position"
                                               : fmt("`{}` is filled in by a template", name));
    }
    UnknownColumns candidates{.keep_names = true};
    for (const ScanId source : sources) candidates.add(unknown_[source]);
    result_.loose_names.push_back(name);
    if (unbound.why == unknown && !candidates.only_table())
      return follow_unknown(candidates, name, expression.span, role);
    cut(expression.span, fmt("`{}` does not match exactly one column", name));
  }

  void visit_pseudocolumn(std::span<const ScanId> sources, std::string_view name, Span span, Role role) {
    if (name.starts_with("METADATA$")) {
      for (const ScanId source : sources) {
        if (const auto column = column_called(source, name)) return follow(*column, role);
      }
      for (const ScanId source : sources) {
        for (const TableScan* table : unknown_[source].tables) {
          if (table->object ? table->object->kind == catalog::Kind::stream : sources.size() == 1)
            trail_.origins.push_back({table, name, role});
        }
      }
    }
    if (!name.starts_with('$') || sources.empty() || tree_[sources.front()].as<OpaqueScan>()) return;
    const Scan& source = tree_[sources.front()];
    for (std::size_t i = 0; sources.size() == 1 && !source.open && i < source.columns.size(); ++i) {
      if (name == fmt("${}", i + 1)) return follow(source.columns[i], role);
    }
    result_.may_read_anything = true;
    cut(span, fmt("it is not known which column `{}` is", name));
  }

  void visit_rows(const Scan& scan) {
    for (const ScanId input : tree_.inputs_of(scan)) rows_of(input);
    for (const Join& join : scan.from() ? std::span(scan.from()->joins) : std::span<const Join>()) {
      follow(join.conditions, Role::join);
      follow(join.shared, Role::join);
      if (join.match_condition) follow(*join.match_condition, Role::join);
      if (!join.syntax->natural) continue;
      for (const Source& source : scan.from()->sources) read_unknown(source.scan);
    }
    if (const auto* select = scan.as<SelectScan>()) visit_rows(scan, *select);
    if (const auto* query = scan.as<QueryScan>()) visit_rows(*query);
    if (const auto* applied = scan.as<OperatorScan>()) visit_rows(scan, *applied);
    if (const auto* function = scan.as<FunctionScan>()) follow(function->call, Role::join);
    if (const auto* modify = scan.as<ModifyScan>()) {
      const ast::Dml& dml = *modify->syntax;
      const std::size_t joining =
          dml.verb == ast::Dml::Verb::merge && dml.condition ? ast::conjuncts_of(*dml.condition).size() : 0;
      follow(std::span(modify->conditions).first(joining), Role::join);
      follow(std::span(modify->conditions).subspan(joining), Role::filter);
      if (modify->query) rows_of(*modify->query);
    }
  }

  void visit_rows(const Scan& scan, const SelectScan& select) {
    for (const Expressions* conditions : {&select.where, &select.having, &select.qualify})
      follow(*conditions, Role::filter);
    follow(select.hierarchy, Role::join);
    follow(select.group_by, Role::group);
    follow(bound_.shapes[scan.id].group_keys, Role::group);
    if (select.syntax->distinct) follow_all(scan.id, Role::group);
    if (select.syntax->group_by && select.syntax->group_by->all) read_unknown(scan.id);
    if (select.syntax->top) follow(select.order_by, Role::filter);
  }

  void visit_rows(const QueryScan& query) {
    using enum ast::Branch::Operator;
    if (query.syntax->limit && !query.syntax->limit->unlimited) {
      follow(query.order_by, Role::filter);
      const auto* select = query.branches.size() == 1 ? tree_[query.branches.front()].as<SelectScan>() : nullptr;
      if (select) follow(select->order_by, Role::filter);
    }
    // UNION, EXCEPT and INTERSECT compare whole rows, so they read all columns of every earlier branch too.
    std::optional<Role> compared;
    for (std::size_t i = query.branches.size(); i-- > 0;) {
      const auto joined_by = query.syntax->branches[i].joined_by;
      if (joined_by != first && joined_by != union_all)
        compared = joined_by == union_distinct ? Role::group : Role::filter;
      if (compared) follow_all(query.branches[i], *compared);
    }
  }

  void visit_rows(const Scan& scan, const OperatorScan& applied) {
    using enum ast::TableOperator::Kind;
    const auto kind = applied.syntax->kind;
    result_.may_read_anything |= kind == match_recognize || kind == resample;
    if (kind == unpivot) follow(applied.expressions, Role::filter);  // UNPIVOT drops NULL values
    if (kind != pivot && kind != pivot_any && kind != pivot_subquery) return;
    for (const ColumnId column : scan.columns) {
      if (!tree_[column].inputs.empty()) follow(column, Role::group);
    }
    read_unknown(applied.input);
    if (applied.subquery) follow_all(*applied.subquery, Role::filter);
  }

  const Bound& bound_;
  const Tree& tree_;
  ById<ScanId, UnknownColumns> unknown_;
  ById<ColumnId, Mark> column_marks_;
  ById<ExpressionId, Mark> expression_marks_;
  ById<ScanId, Mark> scan_marks_;
  std::uint32_t number_ = 1;
  std::vector<std::pair<ColumnId, Role>> columns_;  // these three are yet to be visited
  std::vector<std::pair<ExpressionId, Role>> expressions_;
  std::vector<ScanId> scans_;
  std::vector<ColumnId> given_;  // the columns that go into the result or the DML's target
  FlatSet<const TableScan*> whole_;
  Trail trail_;
  Lineage result_;
};

}  // namespace

Lineage find_lineage(const Bound& bound) { return TrailFinder(bound).run(); }

std::string result_name(std::string_view name, Span span) {
  return name.empty() ? upper(span.text()) : std::string(name);
}

std::string_view to_string(Role role) {
  constexpr std::array names = {"value", "filter", "join", "group"};
  return names.at(std::to_underlying(role));
}

}  // namespace dtplan::resolve
