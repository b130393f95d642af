#include <algorithm>

#include <set>
#include "base/text.h"
#include "pipelines/convert/shapes.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

using MergeAction = ast::MergeClause::Action;
using Operation = ast::Operation::Kind;

// Recognises a MERGE after which the target has the latest row of each key, and nothing else.
class LatestRow {
 public:
  LatestRow(TaskStatement& statement, const Object* stream, Conversion& conversion)
      : statement_(statement),
        meanings_(statement.meanings()),
        merge_(*statement.dml()),
        stream_(stream),
        conversion_(conversion) {}

  Refusal convert() {
    if (!is_row_by_row(statement_))
      return "its MERGE aggregates each batch of changes, which the source alone cannot reproduce";
    if (!find_keys()) return "its MERGE matches rows on more than equal keys";
    if (Refusal refusal = follow_rows()) return refusal;
    if (!find_columns()) return "its MERGE keeps some of a row's earlier values, which the source no longer has";
    if (Refusal refusal = find_order()) return refusal;
    if (!statement_.drop_metadata()) return "its MERGE depends on the stream's METADATA$ columns";
    write_query();
    return std::nullopt;
  }

 private:
  // For a comparison such as `s.id = t.id`, the target's column and then the source's. Null for anything else.
  std::optional<std::pair<const ast::Expression*, const ast::Expression*>> sides(
      const ast::Operation* comparison) const {
    if (!comparison || !comparison->operands[0].as<ast::Column>() || !comparison->operands[1].as<ast::Column>())
      return std::nullopt;
    const ast::Expression* left = comparison->operands.data();
    const ast::Expression* right = left + 1;
    if (meanings_.uses_target(*left) == meanings_.uses_target(*right)) return std::nullopt;
    return meanings_.uses_target(*left) ? std::pair(left, right) : std::pair(right, left);
  }

  static const std::string& name_of(const ast::Expression* column) { return column->as<ast::Column>()->name; }

  bool find_keys() {
    return std::ranges::all_of(ast::conjuncts_of(*merge_.condition), [&](const ast::Expression* condition) {
      const auto key = sides(condition->as(Operation::equal));
      if (key) keys_.emplace(name_of(key->first), key->second);
      return key.has_value();
    });
  }

  // Whether the condition is like `source.version > target.version`. If so, it stores the two columns in `newer_`.
  bool note_newer_test(const ast::Expression& condition) {
    const auto* comparison = condition.as<ast::Operation>();
    if (!comparison || comparison->kind < Operation::less || comparison->kind > Operation::greater_or_equal)
      return false;
    const auto pair = sides(comparison);
    if (!pair || meanings_.uses_target(comparison->operands[0]) == (comparison->kind >= Operation::greater))
      return false;
    newer_ = pair;
    return true;
  }

  // The WHEN clause that handles this kind of stream row. Fails if a condition tests anything but the stream's metadata
  // and the row's version.
  std::expected<const ast::MergeClause*, std::monostate> clause_for(StreamRow row, bool matched) {
    for (const ast::Expression* filter : statement_.filters()) {
      if (statement_.holds(*filter, row) == false) return nullptr;
    }
    for (const ast::MergeClause& clause : merge_.clauses) {
      if ((clause.action == MergeAction::insert) == matched) continue;
      if (!clause.condition) return &clause;
      bool applies = true;
      for (const ast::Expression* condition : ast::conjuncts_of(*clause.condition)) {
        const auto value = statement_.holds(*condition, row);
        if (!value && (clause.action != MergeAction::update || !note_newer_test(*condition)))
          return std::unexpected(std::monostate());
        applies &= value.value_or(true);
      }
      if (applies) return &clause;
    }
    return nullptr;
  }

  Refusal follow_rows() {
    const bool is_standard = stream_ && is_standard_stream(*stream_);
    const Refusal refusal = follow_rows(is_standard);
    // If the source is never updated, the MERGE need not handle updates, so try again as for an append-only stream.
    return refusal && is_standard && conversion_.source_has_no_updates ? follow_rows(false) : refusal;
  }

  Refusal follow_rows(bool is_standard) {
    const auto fresh = clause_for(inserted_row, false);
    const auto newer = clause_for({"INSERT", is_standard}, true);
    const auto older = is_standard ? clause_for({"DELETE", true}, true) : nullptr;
    const auto deleted = is_standard ? clause_for({"DELETE", false}, true) : nullptr;
    if (!fresh || !newer || !older || !deleted || *older || (*deleted && (*deleted)->action != MergeAction::remove) ||
        !*fresh || !*newer || (*newer)->action != MergeAction::update) {
      return "its MERGE does more than keep the latest row of each key";
    }
    insert_ = *fresh;
    update_ = *newer;
    mirrors_ = is_standard;
    conversion_.follows_deletes = *deleted != nullptr;
    if (!*deleted)
      conversion_.differences.emplace_back(
          "A key that is deleted from the source disappears here too; the task keeps its last row.");
    return std::nullopt;
  }

  bool find_columns() {
    const std::vector<std::string> declared = columns_of(*conversion_.target);
    std::map<std::string_view, const ast::Expression*> updates;
    for (const ast::Assignment& updated : update_->assignments) updates.emplace(updated.column, &updated.value);
    for (const ast::Assignment& inserted : insert_->assignments) {
      const std::size_t position = conversion_.columns.size();
      if (inserted.column.empty() && position >= declared.size()) return false;
      const std::string& column =
          conversion_.columns.emplace_back(inserted.column.empty() ? declared[position] : inserted.column);
      const auto updated = updates.find(column);
      const auto* plain = inserted.value.as<ast::Column>();
      const bool is_kept_up = keys_.contains(column)
                                  ? plain && plain->name == name_of(keys_.at(column))
                                  : updated != updates.end() && meanings_.same_value(*updated->second, inserted.value);
      if (!is_kept_up || meanings_.uses_target(inserted.value) || meanings_.uses_metadata(inserted.value)) return false;
    }
    const std::set<std::string_view> inserted(conversion_.columns.begin(), conversion_.columns.end());
    const auto is_inserted = [&](const std::string& column) { return inserted.contains(column); };
    return std::ranges::all_of(update_->assignments, is_inserted, &ast::Assignment::column) &&
           std::ranges::all_of(keys_ | std::views::keys, is_inserted);
  }

  // Whether a PARTITION BY lists exactly the MERGE's keys.
  bool is_by_keys(std::span<const ast::Expression> partition) const {
    return partition.size() == keys_.size() && std::ranges::all_of(keys_, [&](const auto& key) {
             return std::ranges::any_of(
                 partition, [&](const ast::Expression& part) { return meanings_.same_origin(part, *key.second); });
           });
  }

  // Whether a QUALIFY or a WHERE is `ROW_NUMBER() OVER (...) = 1` for this call, directly or through an alias.
  bool keeps_first(const ast::Call& rank) const {
    const auto tests_it = [&](const std::unique_ptr<ast::Expression>& filter) {
      const auto* equal = filter ? filter->as(Operation::equal) : nullptr;
      const auto* one = equal ? equal->operands[1].as<ast::Literal>() : nullptr;
      return one && one->value == "1" && meanings_.origin(equal->operands[0]).as<ast::Call>() == &rank;
    };
    return std::ranges::any_of(statement_.selects(), [&](const ast::Select* select) {
      return tests_it(select->qualify) || tests_it(select->where);
    });
  }

  // A dynamic table ranks all rows at once. That keeps the task's row only if the latest version ranks first.
  bool puts_latest_first(const ast::Window& window) const {
    const auto first = std::ranges::find_if(window.order, [&](const ast::SortKey& key) {
      const auto is_it = [&](const ast::Expression& part) { return meanings_.same_origin(part, key.value); };
      return std::ranges::none_of(window.partition, is_it);
    });
    // With nothing but the key to sort by, any row may win, in the task too.
    if (first == window.order.end()) return !newer_;
    return first->descending && (!newer_ || meanings_.same_origin(first->value, *newer_->second));
  }

  Refusal find_order() {
    for (const ast::Call* call : statement_.calls()) {
      if (!call->window) continue;
      const bool ranks_keys =
          call->function.parts == std::vector<std::string>{"ROW_NUMBER"} && is_by_keys(call->window->partition);
      if (ranked_ || !ranks_keys || !keeps_first(*call))
        return "its MERGE ranks rows within each batch of changes, and not by its key";
      if ((stream_ || newer_) && !puts_latest_first(*call->window))
        return "its MERGE does not rank the latest row of each key first, so the result depends on how rows are "
               "batched";
      ranked_ = true;
    }
    if (newer_) {
      const auto version = std::ranges::find(update_->assignments, name_of(newer_->first), &ast::Assignment::column);
      const auto* column = version == update_->assignments.end() ? nullptr : version->value.as<ast::Column>();
      if (!column || column->name != name_of(newer_->second))
        return "its MERGE compares with a column that it does not update from the source";
    }
    if (!ranked_ && !newer_ && stream_ && !mirrors_)
      return "only the order of arrival says which row of a key is the latest";
    auto& differences = conversion_.differences;
    if (ranked_ && !newer_ && stream_)
      differences.emplace_back(
          "A row that arrives late with an older ORDER BY value is ignored; the task lets it overwrite the newer one.");
    if (!ranked_ && !newer_) differences.emplace_back("The source must have one row for each key.");
    if (mirrors_ && !statement_.filters().empty())
      differences.emplace_back("A row that is updated so that it fails a filter disappears; the task may keep it.");
    return std::nullopt;
  }

  void write_query() {
    std::vector<std::string> values;
    values.reserve(insert_->assignments.size());
    for (const ast::Assignment& inserted : insert_->assignments) values.push_back(statement_.text(inserted.value.span));
    conversion_.shape = Conversion::Shape::latest_row;
    conversion_.query =
        fmt("SELECT {}\nFROM {}", join(values, ", "), statement_.text(merge_.from.joins.front().table.span));
    if (ranked_ || !newer_) return;
    std::vector<std::string> keys;
    keys.reserve(keys_.size());
    for (const auto& [column, source] : keys_) keys.push_back(statement_.text(source->span));
    conversion_.query += fmt("\nQUALIFY ROW_NUMBER() OVER (PARTITION BY {} ORDER BY {} DESC NULLS LAST) = 1",
                             join(keys, ", "), statement_.text(newer_->second->span));
  }

  TaskStatement& statement_;
  const Meanings& meanings_;
  const ast::Dml& merge_;
  const Object* stream_;
  Conversion& conversion_;
  std::map<std::string, const ast::Expression*> keys_;  // by the target's column
  std::optional<std::pair<const ast::Expression*, const ast::Expression*>> newer_;
  const ast::MergeClause* insert_ = nullptr;
  const ast::MergeClause* update_ = nullptr;
  bool mirrors_ = false;
  bool ranked_ = false;
};

}  // namespace

Refusal convert_merge(TaskStatement& statement, const Step& step, const Object* stream, Conversion& conversion) {
  if (std::ranges::any_of(step.dml->clauses, &ast::MergeClause::by_name)) return "its MERGE does not name its columns";
  return LatestRow(statement, stream, conversion).convert();
}

}  // namespace dtplan::pipelines
