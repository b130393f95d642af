#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/joining.h"
#include "rewrite/conditions.h"

// Rewrites a scalar subquery as a join. One that always returns one row becomes a CROSS JOIN. An aggregate that is
// correlated by equalities is grouped by those keys, and becomes a LEFT JOIN. Neither join can repeat or lose a row.
namespace dtplan::change {
namespace {

const resolve::Scan* lone_select(const resolve::Tree& tree, resolve::ScanId id) {
  const resolve::Scan* scan = &tree[id];
  while (!scan->as<SelectScan>()) {
    const auto* query = scan->as<resolve::QueryScan>();
    const auto* alias = scan->as<resolve::AliasScan>();
    if (!alias && (!query || query->branches.size() > 1 || query->syntax->limit)) return nullptr;
    scan = &tree[alias ? alias->input : query->branches.front()];
  }
  const ast::Select& select = *scan->as<SelectScan>()->syntax;
  return select.top || select.group_by || select.having || select.qualify || select.connect_by ? nullptr : scan;
}

bool gives_one_row(const Definition& definition, resolve::ScanId id) {
  for (const resolve::Scan* scan = lone_select(definition.tree, id); scan;) {
    const SelectScan& select = *scan->as<SelectScan>();
    if (definition.bound.shapes[scan->id].first_aggregate) return true;
    if (select.syntax->where || select.from.sources.size() > 1) return false;
    if (select.from.sources.empty()) return true;
    scan = lone_select(definition.tree, select.from.sources.front().scan);
  }
  return false;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

class ScalarJoin {
 public:
  ScalarJoin(const Definition& definition, const resolve::Scan& outer, const Expression& subquery)
      : definition_(definition),
        tree_(definition.tree),
        code_(definition.code),
        outer_(outer),
        subquery_(subquery),
        syntax_(*subquery.as<resolve::Subquery>()->syntax),
        correlation_(definition, outer.id, subquery) {
    correlation_.may_assume = true;
  }

  const std::string& assumed_name() const { return correlation_.assumed_name; }

  const std::string& declined() const { return correlation_.declined; }

  bool is_possible(bool is_aggregated) {
    const resolve::ScanId rows = subquery_.as<resolve::Subquery>()->query;
    inner_ = ast::select_of(syntax_.query->branches.front()) ? lone_select(tree_, rows) : nullptr;
    if (!inner_ || !gives_one_row(definition_, rows))
      return correlation_.decline("the subquery is not known to give just one row for each key");
    const SelectScan& select = *inner_->as<SelectScan>();
    if (inner_->open || inner_->columns.size() != 1 || select.syntax->items.front().value.as<ast::Star>() ||
        !syntax_.query->order.empty() || definition_.is_unsteady(subquery_.span))
      return false;
    value_ = &tree_[*tree_[inner_->columns.front()].value];
    correlation_.pair_conditions(select);
    if (!correlation_.can_be_joined(inner_)) return false;
    if (!correlation_.pairs.empty() && !find_value_for_no_rows())
      return correlation_.decline("what the subquery gives when no row matches is not known");
    return is_aggregated || can_read_from_groups();
  }

  // Whether the outer SELECT aggregates without GROUP BY, as in `SELECT SUM(x), (SELECT ...) FROM t`. That returns a
  // row even if `t` is empty, so the join must come after the aggregation.
  bool stands_beside_totals() const { return stands_beside_totals_; }

  // `taken` holds the names that other subqueries of the statement were given.
  void name(std::set<std::string>& taken) {
    const auto fresh = [&](const std::string& stem) {
      std::string name = code_.fresh_name(lower(stem));
      for (int number = 2; !taken.insert(name).second; ++number)
        name = code_.fresh_name(fmt("{}_{}", lower(stem), number));
      const std::string model = descriptive_name(definition_, *value_);
      return !model.empty() && model == upper(model) ? upper(name) : name;
    };
    const auto stem_of = [&](const Expression& value, std::string_view otherwise) {
      const std::string name = descriptive_name(definition_, value);
      return name.empty() || !std::ranges::all_of(name, is_word_part) ? std::string(otherwise) : name;
    };
    column_ = fresh((value_->is_name() ? "overall_" : "") + stem_of(*value_, "subquery_value"));
    for (const Correlation::Pair& pair : correlation_.pairs)
      keys_.push_back(fresh(stem_of(*pair.inner, "group") + "_key"));
    alias_ = fresh(keys_.empty() ? "overall" : "per_" + stem_of(*correlation_.pairs.front().inner, "key"));
  }

  std::vector<std::string> columns() const {
    std::vector<std::string> all = keys_;
    all.push_back(column_);
    return all;
  }

  Edit reading() const {
    std::string text = fmt("{}.{}", alias_, column_);
    if (reads_from_groups_) text = words("MAX(") + text + ')';
    if (!for_no_rows_.empty()) text = fmt("{}{}, {})", words("COALESCE("), text, for_no_rows_);
    const Span inside = syntax_.query->span;
    const Span open = code_.span_of(code_.before(inside));
    const Span close = code_.span_of(code_.after(inside));
    // The brackets may be a call's own, as in ABS(SELECT ...).
    const bool has_own_brackets = subquery_.span.contains(open) && subquery_.span.contains(close);
    const bool touches_word = is_word_part(open.file->text()[subquery_.span.begin - 1]);
    return {subquery_.span, has_own_brackets && touches_word ? ' ' + text : text};
  }

  std::string join_clause(bool is_first_table) const {
    const ast::Select& select = *inner_->as<SelectScan>()->syntax;
    const ast::SelectItem& item = select.items.front();
    std::vector<Edit> edits = correlation_.ties.empty()
                                  ? std::vector<Edit>()
                                  : rewrite::without_conditions(code_, *select.where, correlation_.ties);
    std::string items;
    std::vector<std::string> groups;
    for (const auto& [pair, key] : std::views::zip(correlation_.pairs, keys_)) {
      groups.emplace_back(pair.inner->span.text());
      items += groups.back() + words(" AS ") + key + ", ";
    }
    edits.push_back({item.span(), items + std::string(item.value.bracketed().text()) + words(" AS ") + column_});
    const std::string query = spliced(syntax_.query->span, std::move(edits));
    if (keys_.empty()) return words(is_first_table ? "FROM (" : "CROSS JOIN (") + query + words(") AS ") + alias_;
    return words("LEFT JOIN (") + query + words(" GROUP BY ") + join(groups, ", ") + words(") AS ") + alias_ +
           words(" ON ") + correlation_.equalities(alias_, keys_, outer_.span);
  }

 private:
  std::string words(std::string_view sql) const { return code_.words(sql, outer_.span); }

  static bool is_null_for_no_rows(const Expression& value) {
    const auto* call = value.as<resolve::Call>();
    return call && call->is_aggregate() &&
           is_among(call->name, {"SUM", "AVG", "MIN", "MAX", "MIN_BY", "MAX_BY", "STDDEV", "VARIANCE"});
  }

  // Finds what the subquery returns when no row matches (0 for COUNT), since the outer join gives NULL then.
  bool find_value_for_no_rows() {
    const auto* call = value_->as<resolve::Call>();
    if (!call || !definition_.bound.shapes[inner_->id].first_aggregate) return false;
    const auto arguments = tree_.arguments(*value_);
    if (call->is_aggregate() && call->name == "COUNT") for_no_rows_ = "0";
    if (is_among(call->name, {"COALESCE", "NVL", "IFNULL"}) && arguments.size() == 2 &&
        is_null_for_no_rows(tree_[arguments.front()]) && tree_[arguments.back()].as<resolve::Constant>())
      for_no_rows_ = tree_[arguments.back()].span.text();
    return !for_no_rows_.empty() || is_null_for_no_rows(*value_);
  }

  // After grouping, every row of a group has the same value, so MAX picks it.
  bool can_read_from_groups() {
    const resolve::Shape& shape = definition_.bound.shapes[outer_.id];
    if (!shape.groups || subquery_.clause == resolve::Clause::where) return true;
    const auto& clause = outer_.as<SelectScan>()->syntax->group_by;
    const resolve::Type type = definition_.firm_type(*value_);
    const auto* call = value_->as<resolve::Call>();
    const bool is_ordered = (type.is_known() && type.family <= resolve::Type::timestamp) ||
                            (call && is_among(call->name, {"COUNT", "SUM", "AVG", "MIN", "MAX"}));
    const auto holds_it = [&](ExpressionId key) { return tree_[key].span.contains(subquery_.span); };
    const auto is_column_key = [&](ExpressionId key) {
      return !holds_it(key) && definition_.bound.traits[tree_[key]].reads_column;
    };
    stands_beside_totals_ = !clause && correlation_.pairs.empty() && subquery_.clause == resolve::Clause::select_list;
    const bool has_plain_keys =
        clause && clause->elements.empty() && (!clause->all || std::ranges::any_of(shape.group_keys, is_column_key));
    // If the select item is itself a grouping key, it stays one and needs no aggregate.
    if (stands_beside_totals_ || (has_plain_keys && std::ranges::any_of(shape.group_keys, holds_it))) return true;
    reads_from_groups_ = has_plain_keys && is_ordered;
    return reads_from_groups_ || correlation_.decline("the subquery's value could not be read after the grouping");
  }

  const Definition& definition_;
  const resolve::Tree& tree_;
  const Code& code_;
  const resolve::Scan& outer_;
  const Expression& subquery_;
  const ast::Subquery& syntax_;
  Correlation correlation_;
  const resolve::Scan* inner_ = nullptr;
  const Expression* value_ = nullptr;
  std::string for_no_rows_;
  bool reads_from_groups_ = false;
  bool stands_beside_totals_ = false;
  std::string alias_;
  std::string column_;
  std::vector<std::string> keys_;
};

// For a SELECT that aggregates without GROUP BY: moves the aggregates into `FROM (SELECT SUM(x) ...) AS totals`, and
// adds the joins after that.
bool join_to_totals(const Definition& definition, const resolve::Scan& scan, std::span<const std::string> joins,
                    std::set<std::string>& taken, std::vector<Edit>& edits) {
  const resolve::Tree& tree = definition.tree;
  const Code& code = definition.code;
  const SelectScan& select = *scan.as<SelectScan>();
  const ast::Select& syntax = *select.syntax;
  if (syntax.having || syntax.qualify || !select.order_by.empty() || select.from.sources.empty() ||
      !std::ranges::all_of(syntax.items, [](const ast::SelectItem& item) { return item.alias.has_value(); }))
    return false;
  const auto fresh = [&](const std::string& stem) {
    std::string name = code.fresh_name(stem);
    for (int number = 2; !taken.insert(name).second; ++number) name = code.fresh_name(fmt("{}_{}", stem, number));
    return name;
  };
  const std::string alias = fresh("totals");
  std::vector<std::string> totals;
  for (const Expression& part : tree.expressions_within(select)) {
    const auto* reference = part.as<ColumnRef>();
    const auto* call = part.as<resolve::Call>();
    // The derived table could not see a select alias, and an unknown function may be an aggregate.
    if (part.block == scan.id && ((reference && reference->is_item()) || (call && !call->signature))) return false;
    if (part.block != scan.id || !call || !call->is_aggregate()) continue;
    const std::string stem = lower(descriptive_name(definition, part));
    const std::string name = fresh(stem.empty() ? "total" : stem);
    totals.push_back(std::string(part.span.text()) + code.words(" AS ", syntax.span) + name);
    edits.push_back({part.span, fmt("{}.{}", alias, name)});
  }
  const Span from = code.span_of(code.before(syntax.from.joins.front().table.span));
  const std::string gap = syntax.span.text().contains('\n') ? code.line_break(from) : " ";
  edits.push_back({start_of(from), code.words("FROM (SELECT ", from) + join(totals, ", ") + ' '});
  edits.push_back({end_of(syntax.span), code.words(") AS ", from) + alias + gap + join(joins, gap)});
  return true;
}

// Whether the SELECT has only a list of values, so that the subqueries can become its FROM clause.
bool is_bare_list(const SelectScan& select) {
  const ast::Select& syntax = *select.syntax;
  return select.from.sources.empty() && !syntax.where && !syntax.group_by && !syntax.having && !syntax.qualify;
}

std::optional<Edit> join_scalars(const Definition& definition, const resolve::Scan& scan, std::set<std::string>& taken,
                                 Proposal& proposal) {
  using enum resolve::Clause;
  const resolve::Tree& tree = definition.tree;
  const SelectScan& select = *scan.as<SelectScan>();
  std::vector<Span> aggregates;
  for (const Expression& part : tree.expressions_within(select)) {
    if (part.block == scan.id && part.as<resolve::Call>() && part.as<resolve::Call>()->is_aggregate())
      aggregates.push_back(part.span);
  }
  const auto aggregated = Places<>::of(aggregates, std::identity());
  // A column with no alias is named after its text, so an edit would rename it.
  const auto unnamed =
      Places<>::of(select.syntax->items | std::views::filter([](const auto& item) { return !item.alias; }),
                   [](const ast::SelectItem& item) { return item.span(); });
  std::vector<Edit> edits;
  std::vector<std::string> joins;
  std::vector<std::string> columns;
  // Taken from the first subquery that is rewritten. Subqueries that differ in this wait for the next pass.
  std::optional<bool> beside_totals;
  for (const ExpressionId id : definition.bound.shapes[scan.id].subqueries) {
    const Expression& subquery = tree[id];
    const ast::Subquery& syntax = *subquery.as<resolve::Subquery>()->syntax;
    if (syntax.kind != ast::Subquery::Kind::scalar || syntax.is_row || !definition.is_blocked_at(syntax.keyword) ||
        !std::ranges::contains(std::array{select_list, where, having, qualify}, subquery.clause) ||
        (unnamed.any_around(subquery.span) && definition.object.columns.empty()))
      continue;
    ScalarJoin scalar(definition, scan, subquery);
    const bool is_possible = scalar.is_possible(aggregated.any_around(subquery.span));
    if (!scalar.declined().empty()) proposal.declined = scalar.declined();
    if (!is_possible || beside_totals.value_or(scalar.stands_beside_totals()) != scalar.stands_beside_totals())
      continue;
    beside_totals = scalar.stands_beside_totals();
    if (!scalar.assumed_name().empty() && !std::exchange(proposal.assumes, true))
      proposal.caveat = fmt("if `{}` is a column of the outer query, and not of the subquery, this will not compile",
                            scalar.assumed_name());
    scalar.name(taken);
    edits.push_back(scalar.reading());
    joins.push_back(scalar.join_clause(joins.empty() && is_bare_list(select)));
    columns.append_range(scalar.columns());
  }
  if (!beside_totals) return std::nullopt;
  if (*beside_totals) {
    if (!join_to_totals(definition, scan, joins, taken, edits)) {
      proposal.declined = "the subquery's value could not be read after the grouping";
      return std::nullopt;
    }
  } else if (is_bare_list(select)) {
    const Span span = select.syntax->span;
    const std::string gap = span.text().contains('\n') ? definition.code.line_break(span) : " ";
    edits.push_back({end_of(span), gap + join(joins, gap)});
  } else {
    if (!make_room_for_join(definition.code, select, columns, edits)) return std::nullopt;
    edits.push_back(after_from(definition.code, *select.syntax, joins));
  }
  return Edit{select.syntax->span, spliced(select.syntax->span, std::move(edits))};
}

}  // namespace

Proposal join_scalar_subquery(const Definition& definition) {
  Proposal proposal{.summary = "write the scalar subquery as a join"};
  std::set<std::string> taken;
  for (const auto& [scan, select] : definition.tree.all<SelectScan>()) {
    if (definition.bound.shapes[scan.id].subqueries.empty() || definition.is_in_subquery(scan.span) ||
        !(is_bare_list(select) || can_gain_a_table(definition, scan, select)))
      continue;
    if (auto edit = join_scalars(definition, scan, taken, proposal)) proposal.add(std::move(*edit));
  }
  return proposal;
}

}  // namespace dtplan::change
