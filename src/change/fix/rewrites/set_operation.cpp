#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/rewrite.h"

// Rewrites INTERSECT and EXCEPT as UNION ALL with GROUP BY. Each branch adds its number to its rows, and HAVING tests
// which branches a row came from. Grouping treats NULLs as equal and removes duplicates, just as the set operators do.
namespace dtplan::change {
namespace {

using Operator = ast::Branch::Operator;
using Branches = std::span<const ast::Branch>;

bool is_blocking(const ast::Branch& branch) {
  return branch.joined_by == Operator::intersect || branch.joined_by == Operator::except;
}

class Regrouping {
 public:
  Regrouping(const Definition& definition, Branches branches, const resolve::Scan& first)
      : definition_(definition),
        first_(first),
        code_(definition.code),
        branches_(branches),
        span_(cover(span_of(branches.front()), span_of(branches.back()))),
        mark_(code_.fresh_name("from_branch")) {}

  std::optional<Edit> edit() const {
    const ast::Select& first = *first_.as<SelectScan>()->syntax;
    std::vector<std::string> names;
    std::set<std::string_view> distinct;
    for (const resolve::ColumnId column : first_.columns) {
      const std::string_view name = definition_.tree[column].name;
      if (!name.empty() && !distinct.insert(name).second) return std::nullopt;
    }
    names.reserve(first.items.size());
    for (const ast::SelectItem& item : first.items) names.push_back(written_name(code_, item));
    const bool all_named = !std::ranges::contains(names, "");
    const std::string columns = join(names, ", ");
    return Edit{span_, words("SELECT ") + (all_named ? columns : words("* EXCLUDE (") + mark_ + ')') +
                           words("\nFROM (\n  ") + code_.indented(marked_branches()) + words("\n) AS ") +
                           code_.fresh_name("all_branches") + words("\nGROUP BY ") +
                           (all_named ? columns : words("ALL")) + words("\nHAVING " + condition())};
  }

 private:
  std::string words(std::string_view sql) const { return code_.words(sql, span_); }

  Span span_of(const ast::Branch& branch) const {
    if (const ast::Select* select = select_of(branch)) return select->span;
    const Span inside = std::get<std::unique_ptr<ast::Query>>(branch.body)->span;
    return {inside.file, code_.before(inside).begin, code_.after(inside).end};
  }

  std::string marked_branches() const {
    std::vector<Edit> edits;
    for (std::size_t i = 0; i < branches_.size(); ++i) {
      const std::string mark = fmt(", {}{}{}", i + 1, words(" AS "), mark_);
      if (i > 0) edits.push_back({branches_[i].keyword, words("UNION ALL")});
      const ast::Select* select = select_of(branches_[i]);
      if (select && !(select->group_by && select->group_by->all)) {  // GROUP BY ALL could take the number for a key
        edits.push_back({end_of(select->items.back().span()), mark});
        continue;
      }
      edits.push_back(
          {start_of(span_of(branches_[i])), words("SELECT *") + mark + words(select ? " FROM (" : " FROM ")});
      if (select) edits.push_back({end_of(select->span), ")"});
    }
    return spliced(span_, std::move(edits));
  }

  std::string condition() const {
    const auto all_are = [&](Operator wanted) {
      return std::ranges::all_of(branches_.subspan(1),
                                 [&](const ast::Branch& branch) { return branch.joined_by == wanted; });
    };
    if (all_are(Operator::except)) return fmt("MAX({}) = 1", mark_);
    if (all_are(Operator::intersect) && branches_.size() == 2) return fmt("MIN({0}) = 1 AND MAX({0}) = 2", mark_);

    // INTERSECT binds tighter; the others go from left to right.
    std::string result;
    std::size_t brackets = 0;
    for (std::size_t i = 0; i < branches_.size();) {
      const Operator joined_by = branches_[i].joined_by;
      std::vector<std::string> factors;
      do {
        factors.push_back(fmt("MAX(CASE WHEN {} = {} THEN 1 ELSE 0 END) = 1", mark_, ++i));
      } while (i < branches_.size() && branches_[i].joined_by == Operator::intersect);
      const std::string term = join(factors, "\n  AND ");
      if (result.empty()) {
        result = term;
      } else if (joined_by == Operator::except) {
        result += fmt("\n  AND NOT ({})", term);
      } else {
        result += fmt("\n  OR {})", term);
        ++brackets;
      }
    }
    return std::string(brackets, '(') + result;
  }

  const Definition& definition_;
  const resolve::Scan& first_;  // the SELECT that names the columns
  const Code& code_;
  Branches branches_;
  Span span_;
  std::string mark_;
};

const resolve::Scan& first_select_of(const resolve::Tree& tree, resolve::ScanId branch) {
  const auto* query = tree[branch].as<resolve::QueryScan>();
  return query ? first_select_of(tree, query->branches.front()) : tree[branch];
}

bool has_collation(const Definition& definition) {
  const auto collates = [&](const Expression& part) {
    const auto* call = part.as<resolve::Call>();
    const auto& collation = definition.bound.types[part].collation;
    return part.is(ast::Operation::Kind::collate) || (call && call->name == "COLLATE") ||
           (collation && !collation->empty());
  };
  return std::ranges::any_of(definition.tree.expressions, collates);
}

// Why the rows could differ; empty if they cannot.
std::string objection_to(const Definition& definition, Branches set, std::span<const resolve::ScanId> scans) {
  const resolve::Tree& tree = definition.tree;
  const resolve::Scan& first = first_select_of(tree, scans.front());
  if (first.open && first.as<SelectScan>()->from.sources.size() > 1)
    return "`*` may hold two columns of one name; declare the tables";
  // A chain of set operators converts types pair by pair, but the rewrite converts all branches at once. So with three
  // or more branches, the column types usually have to agree.
  const auto earlier = set.subspan(1, set.size() - 2);
  const auto keeps_all = [](const ast::Branch& branch) { return branch.joined_by == Operator::union_all; };
  if (earlier.empty() || (set.back().joined_by == Operator::except && std::ranges::all_of(earlier, keeps_all)))
    return {};
  const resolve::Scan& model = tree[scans.front()];
  for (const resolve::ScanId id : scans) {
    if (tree[id].open || tree[id].columns.size() != model.columns.size())
      return "the branches' columns are not known; declare the tables";
    for (std::size_t i = 0; i < model.columns.size(); ++i) {
      if (!knowledge::compare_alike(definition.firm_type(model.columns[i]), definition.firm_type(tree[id].columns[i])))
        return fmt("column {} is not known to have one type in all {} branches", i + 1, set.size());
    }
  }
  return {};
}

// The runs of branches to rewrite as a unit: everything up to the last EXCEPT, and each run of INTERSECTs after it.
std::vector<Branches> sets_of(Branches branches) {
  std::vector<Branches> sets;
  std::size_t end = 0;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    if (branches[i].joined_by == Operator::except) end = i;
  }
  for (std::size_t begin = 0; begin < branches.size(); begin = end) {
    for (++end; end < branches.size() && branches[end].joined_by == Operator::intersect;) ++end;
    if (end - begin > 1) sets.push_back(branches.subspan(begin, end - begin));
  }
  return sets;
}

}  // namespace

Proposal group_set_operation(const Definition& definition) {
  Proposal proposal{.summary = "write the set operation as UNION ALL with GROUP BY and HAVING"};
  for (const auto& [scan, opaque] : definition.tree.all<resolve::OpaqueScan>()) {
    if (opaque.kind == resolve::OpaqueScan::Kind::recursion) return proposal;
  }
  if (has_collation(definition)) {
    proposal.declined = "the query has a collation, so grouping could keep another spelling of a value";
    return proposal;
  }
  const auto is_unusual = [&](const ast::Branch& branch) {
    return branch.by_name ||
           (is_blocking(branch) && definition.code.tokens(branch.keyword).back().kind == sql::TokenKind::ALL);
  };
  for (const auto& [scan, bound] : definition.tree.all<resolve::QueryScan>()) {
    const ast::Query* query = bound.syntax;
    // A set operation in a subquery may be correlated, and the derived table that the rewrite adds cannot be.
    if (definition.is_in_subquery(query->span)) continue;
    if (std::ranges::none_of(query->branches,
                             [&](const ast::Branch& branch) {
                               return is_blocking(branch) && definition.is_blocked_at(branch.keyword);
                             }) ||
        std::ranges::any_of(query->branches, is_unusual) ||
        !std::ranges::all_of(query->order, [](const ast::SortKey& key) {
          return ast::whole_number(key.value) ||
                 (key.value.as<ast::Column>() && key.value.as<ast::Column>()->qualifier.empty());
        }))
      continue;
    for (const Branches set : sets_of(query->branches)) {
      const auto scans =
          std::span(bound.branches).subspan(static_cast<std::size_t>(set.data() - query->branches.data()), set.size());
      if (std::string objection = objection_to(definition, set, scans); !objection.empty()) {
        proposal.declined = std::move(objection);
      } else if (auto edit = Regrouping(definition, set, first_select_of(definition.tree, scans.front())).edit()) {
        proposal.add(std::move(*edit));
      }
    }
  }
  return proposal;
}

}  // namespace dtplan::change
