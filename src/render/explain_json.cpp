#include <array>

#include "base/secrets.h"
#include "knowledge/rule_pages.h"
#include "render/explain.h"
#include "render/json_parts.h"
#include "render/plan/plan_json.h"

namespace dtplan::render {
namespace {

Json causes_json(const analysis::Analysis& analysis, std::span<const analysis::Cause> causes,
                 const change::Fixes& fixes) {
  Json list = Json::array();
  for (const analysis::Cause& cause : causes) {
    Json& object = list.emplace_back(to_json(*cause.reason));
    object["table"] = analysis.pipeline.tables[cause.table].name.text();
    object["trail"] = to_json(cause.trail);
    object["snowflake_message"] = text_or_null(cause.snowflake_says);
    if (const std::string* why = fixes.why_declined(object["table"], cause.reason->rule)) object["no_fix"] = *why;
    const auto* page = knowledge::find_rule(cause.reason->rule);
    if (!page) continue;
    object["help"] = page->prose("Instead");
    object["catch"] = text_or_null(page->prose("Catch"));
    object["insight"] = text_or_null(page->field("insight"));
    object["source"] = page->field("source");
  }
  return list;
}

Json fixes_json(std::span<const change::Fix> fixes) {
  constexpr std::array deliveries = {"in_place", "migration", "by_hand"};
  Json list = Json::array();
  for (const change::Fix& fix : fixes) {
    list.push_back({{"object", fix.object},
                    {"file", fix.file->path()},
                    {"delivery", deliveries.at(static_cast<std::size_t>(fix.delivery))},
                    {"safe", fix.safe},
                    {"steps", fix.summaries},
                    {"catches", fix.caveats},
                    {"sql", without_secrets(fix.sql)}});
  }
  return list;
}

}  // namespace

std::string explanation_json(const analysis::Analysis& analysis, const analysis::Explanation& explanation,
                             const change::Fixes& fixes) {
  Json document;
  document["schema_version"] = schema_version;
  document.update(table_json(analysis, explanation.table));
  document["causes"] = causes_json(analysis, explanation.causes, fixes);
  document["fixes"] = fixes_json(fixes.offered);
  document["grounds"] = explanation.grounds;
  document["slow_patterns"] = causes_json(analysis, explanation.slow_patterns, fixes);
  document["drags_into_full"] = table_names_json(analysis, explanation.dragged);
  document["coverage"] = to_json(analysis.coverage);
  return to_text(document);
}

}  // namespace dtplan::render
