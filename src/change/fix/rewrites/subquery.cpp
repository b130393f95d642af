#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/joining.h"
#include "rewrite/conditions.h"

// Rewrites IN and EXISTS in WHERE as a join to the subquery's keys, with DISTINCT so that no row is repeated. NOT IN
// and NOT EXISTS become `LEFT JOIN ... WHERE key IS NULL`.
namespace dtplan::change {
namespace {

using Op = ast::Operation::Kind;
using Test = ast::Subquery::Kind;
using Conditions = std::vector<const ast::Expression*>;

// One condition of the outer WHERE, and the join that can replace it if it is an IN or EXISTS.
class Semijoin {
 public:
  Semijoin(const Definition& definition, resolve::ScanId outer, const Expression& condition)
      : definition_(definition), tree_(definition.tree), code_(definition.code), tested_(&condition) {
    for (; tested_->is(Op::negation); tested_ = &tree_[tree_.operands(*tested_).front()]) negated_ = !negated_;
    if (!tested_->as<resolve::Subquery>()) return;
    subquery_ = tested_->as<resolve::Subquery>()->syntax;
    rows_ = &tree_[tested_->as<resolve::Subquery>()->query];
    if (!definition.is_blocked_at(subquery_->keyword) || definition.is_unsteady(condition.span)) return;
    negated_ ^= subquery_->negated;
    plain_ = plain_select();
    correlation_.emplace(definition, outer, *tested_);
    possible_ = pair_subject();
    if (possible_ && plain_) correlation_->pair_conditions(*plain_->as<SelectScan>());
    possible_ = possible_ && correlation_->can_be_joined(plain_) && !correlation_->pairs.empty();
  }

  bool is_possible() const { return possible_; }
  std::string declined() const { return correlation_ ? correlation_->declined : ""; }
  bool is_negated() const { return negated_; }
  std::vector<std::string> keys(const std::string& alias) const {
    std::vector<std::string> names;
    names.reserve(correlation_->pairs.size());
    for (std::size_t i = 0; i < correlation_->pairs.size(); ++i)
      names.push_back(fmt("{}_key{}", alias, correlation_->pairs.size() > 1 ? std::to_string(i + 1) : ""));
    return names;
  }

  std::string join_clause(const std::string& alias, Span at) const {
    const auto words = [&](std::string_view sql) { return code_.words(sql, at); };
    const std::vector<std::string> names = keys(alias);
    return words(negated_ ? "LEFT JOIN (" : "JOIN (") + distinct_keys(alias, at) + words(") AS ") + alias +
           words(" ON ") + correlation_->equalities(alias, names, at);
  }

 private:
  // The subquery's SELECT, if it is one that only joins and filters.
  const resolve::Scan* plain_select() const {
    const auto& query = *rows_->as<resolve::QueryScan>();
    const resolve::Scan& first = tree_[query.branches.front()];
    const auto* select = first.as<SelectScan>();
    if (!select || query.branches.size() > 1 || query.syntax->limit || !query.syntax->order.empty()) return nullptr;
    const resolve::Shape& shape = definition_.bound.shapes[first.id];
    const ast::Select& syntax = *select->syntax;
    const auto may_aggregate = [&](resolve::ColumnId column) { return definition_.bound.traits[column].unseen; };
    return syntax.top || syntax.group_by || shape.groups || !shape.windows.empty() || syntax.having || syntax.qualify ||
                   syntax.connect_by || std::ranges::any_of(first.columns, may_aggregate)
               ? nullptr
               : &first;
  }

  bool pair_subject() {
    if (subquery_->kind == Test::exists) return plain_ != nullptr;
    if (subquery_->kind != Test::in && (subquery_->kind != Test::any || subquery_->comparison != Op::equal))
      return false;
    const Expression& subject = tree_[tree_.operands(*tested_).front()];
    const auto values = subject.is(Op::tuple) ? tree_.operands(subject) : tree_.operands(*tested_);
    if (rows_->open || rows_->columns.size() != values.size())
      return correlation_->decline("the subquery's columns are not known");
    const auto is_kept_whole = [](const ast::SelectItem& item) { return item.alias || item.value.as<ast::Star>(); };
    if (plain_ && std::ranges::any_of(plain_->as<SelectScan>()->syntax->items, is_kept_whole)) plain_ = nullptr;
    for (const auto [value, column] : std::views::zip(values, rows_->columns)) {
      // NOT IN is not true when a NULL stands on either side, and the outer join would keep such rows.
      const auto& nullability = definition_.bound.nullability;
      if (negated_ && (nullability[value] == resolve::Nullability::nullable ||
                       nullability[column] == resolve::Nullability::nullable))
        return correlation_->decline("NOT IN needs both sides to be NOT NULL");
      correlation_->pairs.push_back(
          {&tree_[value], plain_ ? &tree_[*tree_[column].value] : nullptr, definition_.firm_type(column)});
    }
    return true;
  }

  std::string distinct_keys(const std::string& alias, Span at) const {
    const auto words = [&](std::string_view sql) { return code_.words(sql, at); };
    const Span query = between(code_.span_of(code_.before(subquery_->query->span)),
                               code_.span_of(code_.after(subquery_->query->span)));
    const std::vector<std::string> names = keys(alias);
    if (!plain_) {
      return words("SELECT DISTINCT ") + join(names, ", ") + words(" FROM (") + std::string(query.text()) +
             words(") AS ") + fmt("{}_rows ({})", alias, join(names, ", "));
    }
    std::vector<std::string> items;
    items.reserve(correlation_->pairs.size());
    for (std::size_t i = 0; i < correlation_->pairs.size(); ++i)
      items.push_back(std::string(correlation_->pairs[i].inner->span.text()) + words(" AS ") + names[i]);
    const ast::Select& inner = *plain_->as<SelectScan>()->syntax;
    std::vector<Edit> edits = correlation_->ties.empty()
                                  ? std::vector<Edit>()
                                  : rewrite::without_conditions(code_, *inner.where, correlation_->ties);
    edits.push_back(
        {between(inner.keyword, end_of(inner.items.back().span())), words(" DISTINCT ") + join(items, ", ")});
    return spliced(query, std::move(edits));
  }

  const Definition& definition_;
  const resolve::Tree& tree_;
  const Code& code_;
  const Expression* tested_;
  const ast::Subquery* subquery_ = nullptr;
  const resolve::Scan* rows_ = nullptr;
  const resolve::Scan* plain_ = nullptr;
  std::optional<Correlation> correlation_;
  bool negated_ = false;
  bool possible_ = false;
};

std::optional<Edit> rewrite_block(const Definition& definition, const resolve::Scan& scan, std::string& declined) {
  const SelectScan& block = *scan.as<SelectScan>();
  const ast::Select& select = *block.syntax;
  const Code& code = definition.code;
  const Span where = select.where->bracketed();
  const Span keyword = code.span_of(code.before(where));
  const Span from_end = end_of(code.span_of(code.before(keyword)));
  const std::string separator = between(from_end, keyword).text().find_first_of("\r\n") == std::string_view::npos
                                    ? " "
                                    : code.line_break(keyword);

  std::vector<Edit> edits;
  std::string joins;
  std::vector<std::string> keys;
  Conditions removed;
  int count = 0;
  for (const Expression* condition : outermost_conditions(definition.tree, block)) {
    const Semijoin semijoin(definition, scan.id, *condition);
    if (!semijoin.declined().empty()) declined = semijoin.declined();
    if (!semijoin.is_possible()) continue;
    const std::string alias = code.fresh_name("matched") + (++count > 1 ? fmt("_{}", count) : "");
    joins += semijoin.join_clause(alias, keyword) + separator;
    keys.append_range(semijoin.keys(alias));
    if (semijoin.is_negated()) {
      edits.push_back(
          {condition->span, fmt("{}.{}{}", alias, semijoin.keys(alias).front(), code.words(" IS NULL", keyword))});
    } else {
      removed.push_back(condition->syntax);
    }
  }
  if (count == 0 || !make_room_for_join(code, block, keys, edits)) return std::nullopt;
  if (removed.size() == outermost_conditions(*select.where).size()) {
    edits.push_back({cover(keyword, where), joins.substr(0, joins.size() - separator.size())});
  } else {
    edits.push_back({start_of(keyword), joins});
    edits.append_range(rewrite::without_conditions(code, *select.where, removed));
  }
  return Edit{select.span, spliced(select.span, std::move(edits))};
}

}  // namespace

Proposal join_subquery(const Definition& definition) {
  Proposal proposal{.summary = "write the subquery as a join to its distinct keys"};
  for (const auto& [scan, select] : definition.tree.all<SelectScan>()) {
    // A nested subquery waits for a later pass, when the one around it has moved into FROM and is not correlated.
    if (definition.is_in_subquery(scan.span) || !select.syntax->where || !can_gain_a_table(definition, scan, select))
      continue;
    if (auto edit = rewrite_block(definition, scan, proposal.declined)) proposal.add(std::move(*edit));
  }
  return proposal;
}

}  // namespace dtplan::change
