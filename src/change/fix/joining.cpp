#include "change/fix/joining.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::change {
namespace {

using Op = ast::Operation::Kind;
using Conditions = std::vector<const ast::Expression*>;

// Rewrites `*` as `t.*` or `* EXCLUDE (keys)`, so that it does not return the joined table's columns.
bool narrow_stars(const Code& code, const SelectScan& select, std::span<const std::string> keys,
                  std::vector<Edit>& edits) {
  const resolve::Source& first = select.from.sources.front();
  const auto is_alias = [](const auto& modifier) { return std::holds_alternative<ast::Alias>(modifier); };
  const bool has_one_name =
      select.from.sources.size() == 1 && !first.alias.empty() && std::ranges::all_of(first.syntax->modifiers, is_alias);
  const std::string_view qualifier = has_one_name ? code.span_of(code.tokens(first.span).back()).text() : "";
  for (const ast::SelectItem& item : select.syntax->items) {
    const auto* star = item.value.as<ast::Star>();
    if (!star || !star->qualifier.empty()) continue;
    if (has_one_name && fold_identifier(qualifier) == first.alias) {
      edits.push_back({start_of(item.value.span), fmt("{}.", qualifier)});
    } else if (code.tokens(item.value.span).size() == 1) {
      edits.push_back(
          {end_of(item.value.span), code.words(" EXCLUDE (", select.syntax->span) + join(keys, ", ") + ')'});
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

Conditions outermost_conditions(const ast::Expression& where) {
  const auto* conjunction = where.as(Op::conjunction);
  Conditions conditions;
  for (const ast::Expression& condition : conjunction ? std::span(conjunction->operands) : std::span(&where, 1))
    conditions.push_back(&condition);
  return conditions;
}

std::vector<const Expression*> outermost_conditions(const resolve::Tree& tree, const SelectScan& select) {
  const Conditions written = select.syntax->where ? outermost_conditions(*select.syntax->where) : Conditions();
  const std::set<const ast::Expression*> wanted(written.begin(), written.end());
  std::vector<const Expression*> conditions;
  for (const ExpressionId id : select.where) {
    if (wanted.contains(tree[id].syntax)) conditions.push_back(&tree[id]);
  }
  return conditions;
}

Correlation::Correlation(const Definition& definition, resolve::ScanId outer, const Expression& subquery)
    : definition_(definition),
      tree_(definition.tree),
      outer_(outer),
      subquery_(subquery),
      rows_(subquery.as<resolve::Subquery>()->query) {}

bool Correlation::decline(std::string why) {
  declined = std::move(why);
  return false;
}

// Scans are numbered from the outside in, so a number below the subquery's belongs to an outer query.
bool Correlation::is_outer(const Expression& node) const {
  return node.as<ColumnRef>() && node.as<ColumnRef>()->block < rows_;
}

bool Correlation::reads_outer(const Expression& node) const {
  return definition_.find(node, [&](const Expression& part) { return is_outer(part); }) != nullptr;
}

bool Correlation::reads_inner(const Expression& node) const {
  return definition_.find(node, [&](const Expression& part) { return part.is_name() && !is_outer(part); }) != nullptr;
}

// Collects the conditions of the form `outer = inner` from the subquery's WHERE. No other correlation is supported.
void Correlation::pair_conditions(const SelectScan& select) {
  for (const Expression* condition : outermost_conditions(tree_, select)) {
    if (!condition->is(Op::equal) || !reads_outer(*condition)) continue;
    const Expression* outer = &tree_[tree_.operands(*condition).front()];
    const Expression* inner = &tree_[tree_.operands(*condition).back()];
    if (!reads_outer(*outer)) std::swap(outer, inner);
    if (reads_inner(*outer) || reads_outer(*inner) || !reads_inner(*inner)) continue;
    pairs.push_back({outer, inner, definition_.firm_type(*inner)});
    ties.push_back(condition->syntax);
    tree_.walk(*outer, [&](const Expression& part) { return moved_.insert(part.id).second; });
  }
}

// A derived table cannot read the outer query, so each name must be shown to be the subquery's own.
bool Correlation::has_no_other_tie(const resolve::Scan* select) {
  for (auto end = std::to_underlying(subquery_.id); end > 0; --end) {
    const Expression& part = tree_[ExpressionId{end - 1}];
    if (part.block < rows_) break;
    const bool is_dropped = subquery_.as<resolve::Subquery>()->syntax->kind == ast::Subquery::Kind::exists &&
                            part.block == select->id && part.clause == resolve::Clause::select_list;
    const auto* reference = part.as<ColumnRef>();
    const auto* star = part.as<resolve::WholeRow>() ? part.syntax->as<ast::Star>() : nullptr;
    if (is_dropped) continue;
    if (reference && reference->is_item() && select && reference->block == select->id)
      return decline(fmt("the subquery may read its own alias `{}`", part.span.text()));
    if (part.as<resolve::Unbound>() || (reference && reference->doubtful) || (star && !star->qualifier.empty())) {
      decline(fmt("`{}` may be a column of the subquery or of the outer query; qualify it, or declare the tables",
                  part.span.text()));
      if (!may_assume || !bare_name_in(part) || is_outer(part)) return false;
      if (assumed_name.empty()) assumed_name = part.span.text();
    }
    if (is_outer(part) && !moved_.contains(part.id))
      return decline("the subquery is correlated with the outer query by conditions other than equalities");
  }
  return true;
}

// The two keys must compare in the same way, or the join could repeat rows. The strings '1' and '01' both survive
// DISTINCT, yet both equal the number 1. The same goes for 'a' and 'A' under a case-insensitive collation.
bool Correlation::can_join_on(const Pair& pair) {
  const Expression* stranger = definition_.find(*pair.outer, [&](const Expression& part) {
    const auto* reference = part.as<ColumnRef>();
    return part.as<resolve::Subquery>() || part.as<resolve::Unbound>() ||
           (reference && (reference->is_item() || reference->doubtful || reference->block != outer_));
  });
  if (stranger) return decline(fmt("`{}` is not known to be a column that a join could read", stranger->span.text()));
  const resolve::Type outer_type = definition_.firm_type(*pair.outer);
  if (knowledge::compare_alike(outer_type, pair.inner_type)) return true;
  const auto quoted = [&](const Expression* key) {
    return key ? fmt("`{}`", key->span.text()) : std::string("the subquery's column");
  };
  if (!outer_type.is_known() || !pair.inner_type.is_known())
    return decline(fmt("the type of {} is not known; declare the table that it comes from",
                       quoted(outer_type.is_known() ? pair.inner : pair.outer)));
  if (outer_type.family == resolve::Type::text && pair.inner_type.family == resolve::Type::text)
    return decline(fmt("{} and {} are not known to have one collation, so a join could repeat rows", quoted(pair.outer),
                       quoted(pair.inner)));
  return decline(fmt("{} is {} and {} is {}, so a join could repeat rows", quoted(pair.outer), to_string(outer_type),
                     quoted(pair.inner), to_string(pair.inner_type)));
}

bool Correlation::can_be_joined(const resolve::Scan* select) {
  return has_no_other_tie(select) && std::ranges::all_of(pairs, [&](const Pair& pair) { return can_join_on(pair); });
}

std::string Correlation::equalities(const std::string& alias, std::span<const std::string> keys, Span at) const {
  std::vector<std::string> parts;
  for (const auto& [pair, key] : std::views::zip(pairs, keys)) {
    const std::string_view text = pair.outer->span.text();
    parts.push_back(
        fmt("{}.{} = {}", alias, key, pair.outer->as<resolve::Operation>() ? fmt("({})", text) : std::string(text)));
  }
  return join(parts, definition_.code.words(" AND ", at));
}

// Whether a table can be added to FROM safely. It would show up in OBJECT_CONSTRUCT(*), could change what $1 means, and
// clashes with CONNECT BY and (+).
bool can_gain_a_table(const Definition& definition, const resolve::Scan& scan, const SelectScan& select) {
  if (select.from.sources.empty() || select.syntax->connect_by) return false;
  const resolve::Tree& tree = definition.tree;
  std::ptrdiff_t whole_rows = 0;
  for (const Expression& part : tree.expressions_within(select)) {
    if (part.block != scan.id) continue;
    if (part.is(Op::outer_mark) ||
        (part.as<resolve::Unbound>() && part.as<resolve::Unbound>()->why != resolve::Unbound::Why::unknown))
      return false;
    whole_rows += part.as<resolve::WholeRow>() && part.syntax->as<ast::Star>()->qualifier.empty() ? 1 : 0;
    const auto* call = part.as<resolve::Call>();
    const bool counts_rows = call && call->name == "COUNT" && !call->syntax->distinct &&
                             tree.arguments(part).size() == 1 && tree[tree.arguments(part).front()].span.text() == "*";
    whole_rows -= counts_rows ? 1 : 0;
  }
  return whole_rows == 0;
}

bool make_room_for_join(const Code& code, const SelectScan& select, std::span<const std::string> columns,
                        std::vector<Edit>& edits) {
  // A comma binds more loosely than JOIN, which would hide the tables on its left from ON.
  for (const ast::Join& join : select.syntax->from.joins) {
    if (join.kind != ast::Join::Kind::comma) continue;
    if (std::ranges::any_of(select.syntax->from.joins, [](const ast::Join& other) {
          return (other.is_outer() && other.kind != ast::Join::Kind::left) || other.natural ||
                 !other.using_columns.empty() || other.kind == ast::Join::Kind::asof;
        }))
      return false;
    edits.push_back({join.keyword,
                     code.words(between(join.keyword, join.table.span).text().empty() ? " CROSS JOIN " : " CROSS JOIN",
                                join.keyword)});
  }
  return narrow_stars(code, select, columns, edits);
}

Edit after_from(const Code& code, const ast::Select& select, std::span<const std::string> clauses) {
  const Span from = code.span_of(code.before(select.from.joins.front().table.span));
  const std::string gap =
      select.span.text().find_first_of("\r\n") == std::string_view::npos ? " " : code.line_break(from);
  const auto& condition = select.where ? select.where : select.having ? select.having : select.qualify;
  const Span next = select.group_by && !select.where ? select.group_by->keyword
                    : condition                      ? code.span_of(code.before(condition->bracketed()))
                                                     : Span{};
  return next ? Edit{start_of(next), join(clauses, gap) + gap} : Edit{end_of(select.span), gap + join(clauses, gap)};
}

}  // namespace dtplan::change
