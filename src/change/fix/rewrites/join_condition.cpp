#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/joining.h"
#include "rewrite/conditions.h"

// Moves a condition that blocks incremental refresh out of a join's ON, to a place where it selects the same rows.
namespace dtplan::change {
namespace {

using JoinKind = ast::Join::Kind;
using Conjuncts = std::vector<const Expression*>;

std::string conjunction_of(const Code& code, const Conjuncts& conditions, Span at) {
  std::vector<std::string> parts;
  for (const Expression* condition : conditions) {
    const std::string_view text = condition->span.text();
    parts.push_back(condition->is(ast::Operation::Kind::disjunction) ? fmt("({})", text) : std::string(text));
  }
  return join(parts, code.words(" AND ", at));
}

class JoinRewriter {
 public:
  JoinRewriter(const Definition& definition, const resolve::Scan& scan)
      : definition_(definition),
        tree_(definition.tree),
        code_(definition.code),
        scan_(scan),
        select_(*scan.as<SelectScan>()) {}

  std::optional<Edit> run(std::string& declined) && {
    for (const resolve::Join& join : select_.from.joins) {
      if (!join.syntax->on || !join.right || join.match_condition) continue;
      if (join.syntax->is_outer() && !rewrite_outer(join)) declined = declined_;
      if (join.syntax->kind == JoinKind::inner) move_clock_to_where(join);
    }
    if (!filters_.empty()) add_filters();
    if (edits_.empty()) return std::nullopt;
    return Edit{select_.syntax->span, spliced(select_.syntax->span, std::move(edits_))};
  }

 private:
  bool decline(std::string why) {
    declined_ = std::move(why);
    return false;
  }

  bool reads_clock(const Expression& condition) const {
    return definition_.find(condition, [](const Expression& part) {
      return part.as<resolve::Call>() && part.as<resolve::Call>()->is(knowledge::FunctionClass::clock);
    }) != nullptr;
  }

  // Whether the condition is deterministic, has no subquery, and names only known columns of this SELECT's tables.
  bool is_movable(const Expression& condition) const {
    return !definition_.is_unsteady(condition.span) && !definition_.find(condition, [&](const Expression& part) {
      const auto* reference = part.as<ColumnRef>();
      return part.as<resolve::Unbound>() || part.as<resolve::Subquery>() ||
             (reference && (reference->doubtful || reference->is_item() || reference->block != scan_.id));
    });
  }

  bool lies_within(const Expression& value, std::uint32_t first, std::uint32_t end) const {
    const resolve::Traits& holds = definition_.bound.traits[value];
    return !holds.side_unknown && holds.first_source >= static_cast<int>(first) &&
           holds.last_source < static_cast<int>(end);
  }

  void take_out(const resolve::Join& join, const Conjuncts& conditions) {
    const std::vector<const ast::Expression*> written(std::from_range,
                                                      conditions | std::views::transform(&Expression::syntax));
    if (conditions.size() < join.conditions.size())
      return edits_.append_range(rewrite::without_conditions(code_, *join.syntax->on, written));
    edits_.push_back({join.syntax->on->bracketed(), code_.words("TRUE", join.syntax->keyword)});
  }

  // An inner join's condition can move to WHERE, unless another join, such as a RIGHT JOIN, fills its columns with
  // NULL.
  void move_clock_to_where(const resolve::Join& join) {
    const auto pads_earlier = [](const resolve::Join& other) {
      return !other.right || other.syntax->kind == JoinKind::right || other.syntax->kind == JoinKind::full ||
             other.syntax->kind == JoinKind::asof;
    };
    if (std::ranges::any_of(select_.from.joins, pads_earlier) || select_.syntax->connect_by) return;
    Conjuncts moved;
    for (const ExpressionId id : join.conditions) {
      // In WHERE, a bare name could also mean a table that is joined later.
      const auto is_bare = [](const Expression& part) {
        return part.is_name() && part.syntax->as<ast::Column>()->qualifier.empty();
      };
      const bool stays_clear =
          &join == &select_.from.joins.back() || !definition_.find(tree_[id], is_bare) || is_movable(tree_[id]);
      if (reads_clock(tree_[id]) && definition_.is_blocked_within(tree_[id].span) && stays_clear &&
          !definition_.is_unsteady(tree_[id].span))
        moved.push_back(&tree_[id]);
    }
    if (moved.empty()) return;
    take_out(join, moved);
    filters_.append_range(moved);
  }

  void add_filters() {
    const ast::Select& select = *select_.syntax;
    const std::string text = conjunction_of(code_, filters_, select.span);
    if (select.where) {
      const bool needs_brackets = select.where->as(ast::Operation::Kind::disjunction) && select.where->opening == 0;
      if (needs_brackets) edits_.push_back({start_of(select.where->span), "("});
      edits_.push_back(
          {end_of(select.where->bracketed()), (needs_brackets ? ")" : "") + code_.words(" AND ", select.span) + text});
      return;
    }
    edits_.push_back(after_from(code_, select, std::array{code_.words("WHERE ", select.span) + text}));
  }

  bool rewrite_outer(const resolve::Join& join) {
    const bool pads_right = join.syntax->kind == JoinKind::left;
    const bool pads_one_table = pads_right || (join.syntax->kind == JoinKind::right && join.first_right == 1);
    const std::uint32_t padded = pads_right ? join.first_right : 0;
    Conjuncts of_padded_side;
    Conjuncts of_other_side;
    Conjuncts equalities;
    for (const ExpressionId id : join.conditions) {
      const Expression& condition = tree_[id];
      if (condition.is(ast::Operation::Kind::equal) && !reads_clock(condition)) {
        equalities.push_back(&condition);
      } else if (!definition_.is_blocked_at(join.syntax->keyword) && !definition_.is_blocked_within(condition.span)) {
        return true;
      } else if (!is_movable(condition)) {
        return decline(
            fmt("it is not known which table each name in `{}` belongs to", condition.span.text().substr(0, 60)));
      } else if (pads_one_table &&
                 (lies_within(condition, padded, padded + 1) || !definition_.bound.traits[condition].reads_column)) {
        of_padded_side.push_back(&condition);
      } else if (!reads_clock(condition) && (lies_within(condition, 0, join.first_right) ||
                                             lies_within(condition, join.first_right, join.end_right))) {
        of_other_side.push_back(&condition);
      } else {
        return decline(reads_clock(condition)
                           ? "as a filter, the condition on the clock would drop rows that the outer join keeps"
                           : "the condition compares the two sides of the join");
      }
    }
    if (of_padded_side.empty() && of_other_side.empty()) return true;
    if (equalities.empty())
      return decline("the join would be left with no condition, since it has no equality between its two sides");
    const std::size_t known = edits_.size();
    if (!filter_table(padded, of_padded_side) || !blank_keys(join, equalities, of_other_side)) {
      edits_.resize(known);
      return false;
    }
    of_padded_side.append_range(of_other_side);
    take_out(join, of_padded_side);
    return true;
  }

  // Filters the optional side before the join, which drops that side's unmatched rows anyway: `LEFT JOIN b ON ... AND
  // b.x > 0` becomes `LEFT JOIN (SELECT * FROM b WHERE b.x > 0) AS b ON ...`.
  bool filter_table(std::uint32_t index, const Conjuncts& conditions) {
    if (conditions.empty()) return true;
    const resolve::Source& source = select_.from.sources[index];
    const ast::TableReference& table = *source.syntax;
    const auto needs_the_table = [&](const Expression& part) {
      const auto* name = part.syntax ? part.syntax->as<ast::Column>() : nullptr;
      const auto* unbound = part.as<resolve::Unbound>();
      return (name && name->qualifier.size() > 1 && name->qualifier.back() == source.alias) ||
             (unbound && unbound->why == resolve::Unbound::Why::pseudocolumn);
    };
    if (table.lateral || source.alias.empty() || std::holds_alternative<ast::TableFunction>(table.source) ||
        std::ranges::any_of(tree_.expressions_within(select_), needs_the_table) || !filtered_.insert(index).second)
      return decline("the table could not be put into a subquery");
    const auto words = [&](std::string_view sql) { return code_.words(sql, table.span); };
    edits_.push_back({start_of(table.span), words("(SELECT * FROM ")});
    edits_.push_back({end_of(table.span), words(" WHERE ") + conjunction_of(code_, conditions, table.span) +
                                              words(") AS ") + qualifier_of(code_, source)});
    return true;
  }

  // A side whose rows are all kept cannot be filtered. Its key becomes NULL instead, which matches nothing: `ON a.k =
  // b.k AND a.x > 0` becomes `ON CASE WHEN a.x > 0 THEN a.k END = b.k`.
  bool blank_keys(const resolve::Join& join, const Conjuncts& equalities, const Conjuncts& conditions) {
    for (const auto& [first, end] : {std::pair(0U, join.first_right), {join.first_right, join.end_right}}) {
      const Conjuncts own(std::from_range, conditions | std::views::filter([&](const Expression* it) {
                                             return lies_within(*it, first, end);
                                           }));
      if (own.empty()) continue;
      const Expression* key = nullptr;
      for (const Expression* equality : equalities) {
        if (lies_within(*equality, first, end)) continue;
        for (const ExpressionId side : tree_.operands(*equality)) {
          if (!key && lies_within(tree_[side], first, end)) key = &tree_[side];
        }
      }
      if (!key) return decline("the condition cannot be folded into either side of any equality in the join");
      const auto words = [&](std::string_view sql) { return code_.words(sql, key->span); };
      edits_.push_back({key->span, words("CASE WHEN ") + conjunction_of(code_, own, key->span) + words(" THEN ") +
                                       std::string(key->span.text()) + words(" END")});
    }
    return true;
  }

  const Definition& definition_;
  const resolve::Tree& tree_;
  const Code& code_;
  const resolve::Scan& scan_;
  const SelectScan& select_;
  std::vector<Edit> edits_;
  Conjuncts filters_;
  std::set<std::uint32_t> filtered_;
  std::string declined_;
};

}  // namespace

Proposal move_join_condition(const Definition& definition) {
  Proposal proposal{.summary = "move the condition out of the join's ON"};
  for (const auto& [scan, select] : definition.tree.all<SelectScan>()) {
    if (!definition.is_blocked_within(scan.span)) continue;
    if (auto edit = JoinRewriter(definition, scan).run(proposal.declined)) proposal.add(std::move(*edit));
  }
  return proposal;
}

}  // namespace dtplan::change
