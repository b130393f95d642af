#include "render/change/review.h"
#include "render/json_parts.h"

namespace dtplan::render {
namespace {

Json credits_json(const cost::Range& range) {
  const auto tidy = [](double credits) { return std::round(credits * 1e6) / 1e6 + 0.0; };  // + 0.0 turns -0 into 0
  return range_json({tidy(range.low), tidy(range.expected), tidy(range.high)});
}

void add_side(Json& object, const std::string& suffix, const analysis::Analysis& side,
              std::optional<std::size_t> index) {
  const model::Outcome* outcome = index ? &side.pipeline.tables[*index].outcome : nullptr;
  const auto credits = index ? side.evaluation.plan.tables[*index].credits : std::nullopt;
  object["verdict" + suffix] = outcome ? Json(to_string(outcome->verdict)) : Json();
  object["refresh_mode" + suffix] = outcome ? mode_json(outcome->refresh_mode) : Json();
  object["effective_lag_seconds" + suffix] = or_null(index ? side.evaluation.demands[*index].lag : std::nullopt);
  object["credits_per_month" + suffix] = credits ? credits_json(*credits) : Json();
}

Json change_json(const change::Diff& diff, const change::TableChange& change) {
  const model::Table& table = diff.table(change);
  Json object;
  object["project"] = table.project;
  object["name"] = table.name.text();
  object["table"] = table.name.object;
  object["file"] = table.span ? Json(table.span.file->path()) : Json();
  object["line"] = table.span ? Json(table.span.file->position(table.span.begin).line) : Json();
  object["change"] = to_string(change.kind);
  object["edits"] = change.edits;
  add_side(object, "_before", diff.sides.before, change.before);
  add_side(object, "_after", diff.sides.after, change.after);
  object["reinitializes"] = change.reinitializes;
  object["cause"] = change.cause;
  object["loses_grants"] = change.loses_grants;
  object["one_time_credits"] = credits_json(change.one_time_credits);
  return object;
}

Json other_change_json(const change::OtherChange& change) {
  Json object;
  object["project"] = change.project;
  object["name"] = change.name.text();
  object["kind"] = catalog::to_string(change.kind);
  object["change"] = to_string(change.change);
  object["edits"] = change.edits;
  object["file"] = change.span ? Json(change.span.file->path()) : Json();
  object["line"] = change.span ? Json(change.span.file->position(change.span.begin).line) : Json();
  return object;
}

}  // namespace

std::string diff_json(const change::Diff& diff) {
  Json changes = Json::array();
  for (const change::TableChange& change : diff.changes) changes.push_back(change_json(diff, change));
  Json others = Json::array();
  for (const change::OtherChange& change : diff.other_changes) others.push_back(other_change_json(change));
  Json document;
  document["schema_version"] = schema_version;
  document["base"] = diff.sides.base;
  document["deploys"] = to_string(diff.deploys);
  document["totals"] = {{"credits_per_month_before", credits_json(diff.sides.before.evaluation.plan.totals.credits)},
                        {"credits_per_month_after", credits_json(diff.sides.after.evaluation.plan.totals.credits)},
                        {"credits_per_month_delta", credits_json(diff.credits_delta)},
                        {"one_time_credits", credits_json(diff.one_time_credits)}};
  document["assumptions"] = diff.assumptions;
  document["coverage"] = to_json(diff.sides.after.coverage);
  document["changes"] = std::move(changes);
  document["other_changes"] = std::move(others);
  document["findings"] = to_json(diff.findings);
  document["resolved_findings"] = to_json(diff.resolved);
  return to_text(document);
}

}  // namespace dtplan::render
