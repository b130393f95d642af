#include <algorithm>

#include <ranges>
#include <set>
#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/rewrite.h"

// Rewrites ROLLUP, CUBE and GROUPING SETS as a UNION ALL with one SELECT for each grouping set. In each SELECT, the
// keys that are not in its set become NULL.
namespace dtplan::change {
namespace {

using resolve::ValueNumber;
using Element = ast::GroupingElement;
using Op = ast::Operation::Kind;
using Set = std::vector<std::size_t>;  // indexes of the keys
using Sets = std::vector<Set>;         // empty if there would be more than `most_sets`

constexpr std::size_t most_sets = 32;

Sets product(Sets left, const Sets& right) {
  Sets sets;
  if (left.size() * right.size() > most_sets) return sets;
  if (right.size() == 1) {
    for (Set& set : left) set.append_range(right.front());
    return left;
  }
  for (const Set& first : left) {
    for (const Set& second : right) sets.emplace_back(first).append_range(second);
  }
  return sets;
}

Sets grouping_sets_of(const Element& element) {
  if (element.kind == Element::Kind::keys) return {element.keys};
  if (element.parts.size() > most_sets) return {};
  Sets sets = element.kind == Element::Kind::sets ? Sets{} : Sets{{}};
  for (const Element& part : element.parts) {
    if (element.kind == Element::Kind::cube) {
      sets = product(sets, {part.keys, {}});
    } else if (element.kind == Element::Kind::rollup) {
      sets.insert(sets.begin(), product({sets.front()}, {part.keys}).front());
    } else if (const Sets nested = grouping_sets_of(part); !nested.empty()) {
      sets.append_range(nested);
    } else {
      return {};
    }
  }
  return sets;
}

// What the branches of one grouped SELECT share.
class GroupedSelect {
 public:
  GroupedSelect(const Definition& its_definition, const resolve::Scan& its_scan)
      : definition(its_definition), tree(definition.tree), scan(its_scan), select(*scan.as<SelectScan>()) {
    for (const ExpressionId id : select.group_by) {
      const Expression& key = tree.behind_alias(tree[id]);
      keys.emplace(number_of(key), &key);
      tree.walk(key, [&](const Expression& part) {
        if (&part != &key) inside_keys.insert(number_of(part));
        return true;
      });
    }
  }

  const Definition& definition;
  const resolve::Tree& tree;
  const resolve::Scan& scan;
  const SelectScan& select;
  std::map<ValueNumber, const Expression*> keys;
  std::set<ValueNumber> inside_keys;

  ValueNumber number_of(const Expression& expression) const { return definition.bound.values[expression]; }

  // Why the rewrite is unsafe, or empty if it is safe. Select items are replaced by NULL in some branches, so it must
  // be certain whether each name means an alias or a column.
  std::string objection() const {
    std::set<std::string_view> aliases;
    for (const ast::SelectItem& item : select.syntax->items) {
      if (item.alias) aliases.insert(item.alias->name);
    }
    for (const Expression& part : tree.expressions_within(select)) {
      const auto* reference = part.as<ColumnRef>();
      const auto* unbound = part.as<resolve::Unbound>();
      if (reference ? reference->block != scan.id : part.block != scan.id) continue;
      const bool is_early = part.clause != resolve::Clause::select_list && part.clause < resolve::Clause::group_by;
      const bool hides_alias = reference && !reference->is_item() && part.clause == resolve::Clause::having &&
                               aliases.contains(tree[reference->column].name);
      if ((reference && reference->doubtful) || hides_alias ||
          (unbound && (unbound->why != resolve::Unbound::Why::unknown || aliases.contains(unbound->name))))
        return fmt("`{}` may mean an alias or a column", part.span.text());
      const auto* call = part.as<resolve::Call>();
      const Expression* alias = is_early || (call && call->is_aggregate() && !call->name.starts_with("GROUPING"))
                                    ? first_alias_in(part)
                                    : nullptr;
      if (alias) return fmt("the alias `{}` is read before the rows are grouped", alias->span.text());
    }
    return objection_to_keys();
  }

 private:
  const Expression* first_alias_in(const Expression& expression) const {
    const auto is_alias = [](const Expression& part) {
      return part.as<ColumnRef>() && part.as<ColumnRef>()->is_item();
    };
    return expression.as<resolve::Call>() ? definition.find(expression, is_alias)
           : is_alias(expression)         ? &expression
                                          : nullptr;
  }

  std::string objection_to_keys() const {
    std::map<std::string_view, const Expression*> by_name;
    for (const auto& [number, key] : keys) {
      if (!definition.bound.traits[*key].reads_column) return fmt("the key `{}` reads no column", key->span.text());
      const Expression* fault = definition.find(*key, [&](const Expression& part) {
        const auto* reference = part.as<ColumnRef>();
        if (!part.is_name() || (reference && reference->is_item())) return reference != nullptr;
        const Expression& first =
            *by_name.try_emplace(reference ? tree[reference->column].name : part.as<resolve::Unbound>()->name, &part)
                 .first->second;
        return number_of(first) != number_of(part) &&
               (!reference || !first.as<ColumnRef>() || select.from.joins_on_names);
      });
      if (fault) return fmt("`{}` in the key `{}` may mean more than one thing", fault->span.text(), key->span.text());
    }
    return {};
  }
};

// The SELECT for one set.
class Branch {
 public:
  Branch(const GroupedSelect& whole, const Set& set)
      : whole_(whole), tree_(whole.tree), code_(whole.definition.code), select_(*whole.select.syntax), set_(set) {
    for (const std::size_t key : set_) grouped_.insert(whole.number_of(tree_[whole.select.group_by[key]]));
  }

  std::optional<std::string> text(bool is_first) {
    const auto is_star = [](const ast::SelectItem& item) { return item.value.as<ast::Star>() != nullptr; };
    if (std::ranges::any_of(select_.items, is_star)) return std::nullopt;
    for (const auto& [item, column] : std::views::zip(select_.items, whole_.scan.columns)) {
      const std::size_t known = edits_.size();
      replace_keys(tree_[*tree_[column].value], true, true);
      if (edits_.size() == known || item.alias) continue;
      // An edited item needs an alias to keep its name. A UNION takes its column names from the first branch.
      if (const std::string name = written_name(code_, item); !name.empty()) {
        edits_.push_back({end_of(item.span()), words(" AS ") + name});
      } else if (is_first && whole_.definition.object.columns.empty()) {
        possible_ = false;
      }
    }
    for (const ExpressionId condition : whole_.select.having) replace_keys(tree_[condition], true, true);
    replace_clause();
    return possible_ ? std::optional(spliced(select_.span, std::move(edits_))) : std::nullopt;
  }

 private:
  std::string words(std::string_view sql) const { return code_.words(sql, select_.span); }

  void replace_keys(const Expression& node, bool needs_no_type, bool is_whole) {
    const auto* call = node.as<resolve::Call>();
    if (call && (call->name == "GROUPING" || call->name == "GROUPING_ID")) {
      std::size_t bits = 0;
      for (const ExpressionId argument : tree_.operands(node)) {
        possible_ &= whole_.keys.contains(whole_.number_of(tree_[argument]));
        bits = (bits * 2) + (grouped_.contains(whole_.number_of(tree_[argument])) ? 0 : 1);
      }
      edits_.push_back({node.span, std::to_string(bits)});
    } else if (const auto key = whole_.keys.find(whole_.number_of(node)); key != whole_.keys.end()) {
      // The enclosing expression may be another key, spelt in a way that only Snowflake knows to be equivalent.
      possible_ &= is_whole || !whole_.inside_keys.contains(key->first);
      // Snowflake refuses a bare NULL in functions such as YEAR. This expression is a NULL of the key's type.
      const std::string typed =
          words("MIN(CASE WHEN FALSE THEN ") + std::string(key->second->span.text()) + words(" END)");
      if (!grouped_.contains(key->first)) edits_.push_back({node.span, needs_no_type ? words("NULL") : typed});
    } else if (call && call->is_aggregate()) {
      aggregates_ = true;
    } else if (node.is_name()) {
      possible_ &= node.as<ColumnRef>() && node.as<ColumnRef>()->is_item();
    } else if (node.as<resolve::WholeRow>() || node.as<resolve::Subquery>() || node.as<resolve::Lambda>() ||
               (call && (call->syntax->window || call->is_unknown()))) {
      possible_ = false;
    } else {
      const bool chooses = node.is(Op::searched_case) || node.is(Op::simple_case) ||
                           (call && call->signature && call->signature->result == knowledge::Function::Result::common);
      for (const ExpressionId operand : tree_.operands(node)) {
        // In CASE or COALESCE, the key's type decides how the other operands are converted, so its NULL needs a type.
        const resolve::Type type = chooses ? whole_.definition.firm_type(tree_[operand]) : resolve::Type{};
        replace_keys(tree_[operand],
                     node.as<resolve::Cast>() || node.is(Op::is_null) ||
                         (type.family == resolve::Type::text && type.collation == ""),
                     false);
      }
    }
  }

  void replace_clause() {
    const ast::GroupBy& clause = *select_.group_by;
    std::vector<std::string> keys;
    std::set<std::string_view> seen;
    for (const std::size_t key : set_) {
      if (seen.insert(clause.keys[key].span.text()).second) keys.emplace_back(clause.keys[key].span.text());
    }
    if (!keys.empty()) {
      edits_.push_back({between(clause.keyword, end_of(clause.span)), ' ' + join(keys, ", ")});
    } else if (aggregates_) {
      edits_.push_back({between(code_.span_of(code_.before(clause.span)), end_of(clause.span)), ""});
    } else {
      possible_ = false;  // with no aggregate, dropping GROUP BY would not leave one row
    }
  }

  const GroupedSelect& whole_;
  const resolve::Tree& tree_;
  const Code& code_;
  const ast::Select& select_;
  const Set& set_;
  std::set<ValueNumber> grouped_;
  std::vector<Edit> edits_;
  bool aggregates_ = false;
  bool possible_ = true;
};

std::optional<Edit> united_sets(const GroupedSelect& whole, bool is_alone) {
  const ast::Select& select = *whole.select.syntax;
  const auto orders_by_output = [&](ExpressionId key) {
    const auto* reference = whole.tree[key].as<ColumnRef>();
    return reference && reference->is_item();
  };
  if (select.top || select.qualify || whole.definition.is_unsteady(select.span) ||
      !std::ranges::all_of(whole.select.order_by, orders_by_output))
    return std::nullopt;
  Sets sets = {{}};
  for (const Element& element : select.group_by->elements) sets = product(std::move(sets), grouping_sets_of(element));
  if (sets.empty() || sets.size() > most_sets) return std::nullopt;
  std::vector<std::string> branches;
  for (const Set& set : sets) {
    auto text = Branch(whole, set).text(branches.empty());
    if (!text) return std::nullopt;
    branches.push_back(std::move(*text));
  }
  const std::string united =
      join(branches, whole.definition.code.words(select.distinct ? "\nUNION\n" : "\nUNION ALL\n", select.span));
  return Edit{select.span, is_alone ? united : '(' + united + ')'};
}

}  // namespace

Proposal unite_grouping_sets(const Definition& definition) {
  Proposal proposal{.summary = "write each grouping set as a branch of UNION ALL"};
  const auto is_blocked = [&](const Element& element) {
    return element.keyword && definition.is_blocked_at(element.keyword);
  };
  for (const auto& [scan, query] : definition.tree.all<resolve::QueryScan>()) {
    for (const resolve::ScanId branch : query.branches) {
      const auto* select = definition.tree[branch].as<SelectScan>();
      if (!select || !select->syntax->group_by || std::ranges::none_of(select->syntax->group_by->elements, is_blocked))
        continue;
      const GroupedSelect whole(definition, definition.tree[branch]);
      if (std::string objection = whole.objection(); !objection.empty()) {
        proposal.declined = std::move(objection);
      } else if (auto edit = united_sets(whole, query.branches.size() == 1)) {
        proposal.add(std::move(*edit));
      } else {
        proposal.declined =
            "dtplan cannot prove that every select item and clause gives the same result in a UNION ALL branch";
      }
    }
  }
  return proposal;
}

}  // namespace dtplan::change
