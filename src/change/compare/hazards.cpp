#include "change/compare/hazards.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::change {
namespace {

using catalog::Kind;

// Snowflake can lengthen a text and change a number's precision. It changes no other type in place.
bool can_be_retyped(const knowledge::Type& was, const knowledge::Type& is) {
  using knowledge::Type;
  if (!was.is_known() || !is.is_known()) return true;
  if (was.family != is.family)
    return was.is_timestamp() && is.is_timestamp() && (was.family == Type::timestamp || is.family == Type::timestamp);
  if (!was.size || !is.size) return true;
  return was.family == Type::number ? was.scale == is.scale : was.family != Type::text || *was.size <= *is.size;
}

// The first of `columns` whose type in `origin` cannot be altered to its new type, or null.
const ast::ColumnDefinition* first_refused_type(const Object& origin, std::span<const ast::ColumnDefinition> columns) {
  std::map<std::string_view, const ast::DataType*> old_types;
  for (const ast::ColumnDefinition& old : origin.columns) {
    if (old.type) old_types.try_emplace(old.name.name, &*old.type);
  }
  for (const ast::ColumnDefinition& column : columns) {
    const auto old = old_types.find(column.name.name);
    if (old != old_types.end() && column.type &&
        !can_be_retyped(resolve::type_of(*old->second), resolve::type_of(*column.type)))
      return &column;
  }
  return nullptr;
}

std::string refusal_of(const Deployment& deployment, const Object& object, const PlannedChange& planned) {
  if (planned.edits.kind) return "switch TRANSIENT or Iceberg on or off, or change what kind of object it is";
  if (const ast::ColumnDefinition* column = first_refused_type(*planned.origin, object.columns))
    return fmt("change the type of the column {}", quote_identifier(column->name.name));
  if (object.kind != Kind::dynamic_table) return {};
  // The columns that stay must come first, in their old order.
  std::vector<std::string> kept = column_names(deployment.before, *planned.origin);
  const std::vector<std::string> now = column_names(deployment.after, object);
  const std::set<std::string> present(now.begin(), now.end());
  std::erase_if(kept, [&](const std::string& name) { return !present.contains(name); });
  return std::ranges::mismatch(kept, now).in1 == kept.end()
             ? ""
             : "reorder columns, or add or rename one anywhere but at the end";
}

}  // namespace

void find_refused_alterations(const Deployment& deployment, std::vector<Finding>& findings) {
  for (const Object* object : deployment.after.live()) {
    const PlannedChange& planned = deployment.planned(*object);
    if ((object->kind != Kind::dynamic_table && object->kind != Kind::table) ||
        planned.kind != PlannedChange::Kind::altered || !(object->written->or_alter || planned.by_create_or_alter))
      continue;
    const std::string refusal = refusal_of(deployment, *object, planned);
    if (refusal.empty()) continue;
    findings.push_back(finding_about(
        *object, "alteration-refused", Confidence::likely,
        fmt("`{}` cannot be changed in place: CREATE OR ALTER does not {}", object->name.text(), refusal)));
    findings.back().severity = Severity::error;
    if (planned.by_create_or_alter)
      findings.back().help = "put new columns last, or run dbt with --full-refresh for this model";
  }
  std::set<const Object*> reshaped;  // tables whose columns no longer match the old side
  for (const catalog::Action* action : deployment.actions()) {
    const auto* alter = action->statement->as<ast::Alter>();
    const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
    const Object* table = action->target.object;
    if (!change || !change->alters_columns || !table || !table->written || !is_kept(deployment, *table)) continue;
    const ast::ColumnDefinition* column =
        reshaped.contains(table) ? nullptr
                                 : first_refused_type(*deployment.planned(*table).origin, change->retyped_columns);
    if (!change->dropped_columns.empty() || change->renamed_column) reshaped.insert(table);
    if (!column) continue;
    Finding& finding = findings.emplace_back(finding_about(*table, "alteration-refused", Confidence::likely,
                                                           fmt("ALTER cannot give the column {} of {} this type: it "
                                                               "only lengthens a text, or changes a number's precision",
                                                               quote_identifier(column->name.name), table->quoted())));
    finding.severity = Severity::error;
    finding.help = "add a column of the new type, fill it, and drop the old one";
    finding.span = column->name.span;
    finding.statement = action->statement->span;
  }
}

void find_stuck_modes(const Deployment& deployment, std::vector<Finding>& findings) {
  const Side& after = deployment.after;
  for (const Object* object : after.live()) {
    const PlannedChange& planned = deployment.planned(*object);
    const model::Table* is = after.table(*object);
    const model::Table* was = planned.origin ? deployment.before.table(*planned.origin) : nullptr;
    if (!is || !was || planned.kind == PlannedChange::Kind::replaced || planned.edits.query ||
        is->declared_mode != model::Mode::automatic)
      continue;
    if (was->outcome.verdict != model::Verdict::incremental || is->outcome.verdict != model::Verdict::full ||
        is->outcome.could_be_incremental)
      continue;
    const auto is_at_fault = [&](const model::Reason& reason) {
      if (!reason.upstream) return reason.obstacle == model::Obstacle::blocker;
      const PlannedChange::Kind above =
          deployment.planned(after.object(after.analysis.pipeline.tables[*reason.upstream].object)).kind;
      return above == PlannedChange::Kind::replaced || above == PlannedChange::Kind::altered;
    };
    const auto reason = std::ranges::find_if(is->outcome.reasons, is_at_fault);
    if (reason == is->outcome.reasons.end()) continue;
    findings.push_back(
        finding_about(*object, "mode-already-chosen", Confidence::likely,
                      fmt("`{}` was created incremental, so its refreshes will fail until it is recreated: {}",
                          object->name.text(), reason->message)));
  }
}

}  // namespace dtplan::change
