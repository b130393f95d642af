#include "pipelines/update_pairs.h"

#include <algorithm>

#include "pipelines/conditions.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {
namespace {

using Names = std::set<std::string>;

bool mentions(const ast::Expression& expression, const Names& names) {
  return any_column(expression, [&](const ast::Column& column) { return names.contains(column.name); });
}

// Follows a row whose METADATA$ACTION is 'DELETE' and whose METADATA$ISUPDATE is true.
class OldRow {
 public:
  explicit OldRow(const Step& merge) {
    ast::Walk walk;
    walk.on_select = [&](const ast::Select& select) { selects_.push_back(&select); };
    walk.over(merge.dml->from);
    for (const Access& read : merge.reads) {
      if (read.object->kind == Kind::view && read.object->written->query) walk.over(*read.object->written->query);
    }
    // An alias may be defined from another alias in any of the SELECTs, so repeat until no new one is found.
    while (std::ranges::count_if(selects_, [&](const ast::Select* select) { return learn_aliases(*select); }) > 0)
      continue;
  }

  // Whether a condition rejects the row. A test of METADATA$ISUPDATE, or of a value derived from the metadata, is
  // assumed to.
  bool is_stopped_by(const std::unique_ptr<ast::Expression>& condition) const {
    return condition && (mentions(*condition, telling_) || holds(*condition) == false);
  }

  bool is_stopped_in_source() const {
    return std::ranges::any_of(selects_, [&](const ast::Select* select) {
      const auto by_join = [&](const ast::Join& join) { return is_stopped_by(join.on); };
      const bool ranked_out =
          select->qualify && (mentions(*select->qualify, actions_) || mentions(*select->qualify, telling_));
      return ranked_out || is_stopped_by(select->where) || is_stopped_by(select->having) ||
             std::ranges::any_of(select->from.joins, by_join);
    });
  }

  // Grouping, ranking or joining may leave only one row of a pair, or only take keys from the stream.
  bool may_be_merged_away() const {
    return selects_.size() > 1 || std::ranges::any_of(selects_, [](const ast::Select* select) {
             return select->distinct || select->group_by || select->qualify;
           });
  }

 private:
  bool learn_aliases(const ast::Select& select) {
    bool learnt = false;
    for (const ast::SelectItem& item : select.items) {
      if (!item.alias) continue;
      const bool is_derived = mentions(item.value, telling_) || mentions(item.value, actions_);
      if (is_derived) learnt |= (is_action(item.value) ? actions_ : telling_).insert(item.alias->name).second;
    }
    return learnt;
  }

  bool is_action(const ast::Expression& expression) const {
    const auto* call = expression.as<ast::Call>();
    if (call && call->arguments.size() == 1 && std::ranges::contains(call->function.parts, "UPPER"))
      return is_action(call->arguments.front());
    const auto* column = expression.as<ast::Column>();
    return column && actions_.contains(column->name);
  }

  static bool lists_delete(const ast::Expression& list) {
    if (const auto* tuple = list.as(ast::Operation::Kind::tuple))
      return std::ranges::any_of(tuple->operands, lists_delete);
    const auto* literal = list.as<ast::Literal>();
    return literal && literal->value == "DELETE";
  }

  // The condition's value for the old row. Null when it depends on other columns.
  std::optional<bool> holds(const ast::Expression& condition) const {
    using enum ast::Operation::Kind;
    const auto* operation = condition.as<ast::Operation>();
    if (!operation) return mentions(condition, actions_) ? std::optional(false) : std::nullopt;
    const auto& operands = operation->operands;
    if (operation->kind == negation) return holds(operands.front()).transform(std::logical_not());
    if (operation->kind == conjunction || operation->kind == disjunction) {
      const bool decisive = operation->kind == disjunction;
      std::optional<bool> result = !decisive;
      for (const ast::Expression& operand : operands) {
        const auto value = holds(operand);
        if (value == decisive) return decisive;
        if (!value) result.reset();
      }
      return result;
    }
    if ((operands.size() != 2 && operation->kind != in_list) || (!is_action(operands[0]) && !is_action(operands[1])))
      return mentions(condition, actions_) ? std::optional(false) : std::nullopt;
    const bool is_negated = operation->kind == not_equal || (operation->negated != (operation->kind == distinct_from));
    return std::ranges::any_of(operands, lists_delete) != is_negated;
  }

  std::vector<const ast::Select*> selects_;
  Names actions_ = {"METADATA$ACTION"};
  Names telling_ = {"METADATA$ISUPDATE"};  // and aliases computed from it or from METADATA$ACTION
};

// Whether the MERGE's source rows come from the stream. They do not in `USING (... WHERE id IN (SELECT id FROM s))`.
bool supplies_rows(const ast::Dml& merge, const Access& stream) {
  int places = 0;
  int step = 1;
  ast::Walk tables;
  tables.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
    places += name.span == stream.span ? step : 0;
  };
  tables.over(merge.from);
  step = -1;
  ast::Walk subqueries;
  subqueries.on_expression = [&](const ast::Expression& expression) {
    if (const auto* subquery = expression.as<ast::Subquery>()) tables.over(*subquery->query);
  };
  subqueries.over(merge.from);
  return places > 0;
}

}  // namespace

std::optional<ReachedClause> clause_reached_by_old_rows(const Step& merge, const Access& stream) {
  const ast::Dml& dml = *merge.dml;
  const OldRow row(merge);
  if (!supplies_rows(dml, stream) || row.is_stopped_in_source() || row.is_stopped_by(dml.condition))
    return std::nullopt;
  const auto is_matched = [](const ast::MergeClause& clause) {
    return clause.action != ast::MergeClause::Action::insert;
  };
  const Names pairs = {"METADATA$ISUPDATE"};
  const auto tests_pairs = [&](const ast::MergeClause& clause) {
    return is_matched(clause) && clause.condition && mentions(*clause.condition, pairs);
  };
  if (std::ranges::any_of(dml.clauses, tests_pairs)) return std::nullopt;
  for (const ast::MergeClause& clause : dml.clauses) {
    if (!is_matched(clause) || row.is_stopped_by(clause.condition)) continue;
    // A condition on other columns, such as a newer timestamp, may well keep the old row out.
    const bool is_guarded = clause.condition && clause.action == ast::MergeClause::Action::update;
    return ReachedClause{&clause, is_guarded || row.may_be_merged_away() ? Confidence::likely : Confidence::certain};
  }
  return std::nullopt;
}

}  // namespace dtplan::pipelines
