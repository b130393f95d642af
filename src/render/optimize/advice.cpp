#include "render/optimize/advice.h"

#include <algorithm>

#include "analysis/ddl/comment.h"
#include "base/text.h"
#include "cost/assumptions.h"
#include "cost/rounding.h"
#include "render/findings_text.h"
#include "render/json_parts.h"
#include "render/pipelines/pipelines.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

using analysis::Analysis;
using cost::rounded;
using optimize::Advice;
using optimize::Change;

// A terminal shows only the first lines of a long script.
std::string statements_text(const Page& page, const Change& change) {
  constexpr std::size_t most_lines = 6;
  std::string all = join(change.statements, "\n");
  const auto lines = split(all, '\n');
  if (page.verbose() || page.is_markdown() || lines.size() <= most_lines) return all;
  return fmt("{}-- and {} more lines, which --verbose shows",
             all.substr(0, static_cast<std::size_t>(lines[most_lines - 1].data() - all.data())),
             lines.size() - most_lines + 1);
}

void add_advised_changes(Page& page, const Analysis& analysis, std::span<const Change> changes, bool numbered) {
  for (std::size_t i = 0; i < changes.size(); ++i) {
    page.bullet(changes[i].title, numbered ? fmt("{}.", i + 1) : "-");
    page.detail(saving_text(analysis, changes[i]));
    page.code(statements_text(page, changes[i]), "sql");
    page.detail("Catch: " + changes[i].caveat);
  }
}

void add_joint_saving(Page& page, const Analysis& analysis, const Advice& advice) {
  const cost::Totals& before = analysis.evaluation.plan.totals;
  page.paragraph(
      fmt("Together they save {} and {} of storage, about {} a month, from {}",
          figure_text(advice.credits_saved, "credits"), cost::rounded_bytes(advice.storage_bytes_saved.expected),
          cost::rounded_money(
              dollars_saved(analysis, advice.credits_saved.expected, advice.storage_bytes_saved.expected)),
          to_string(before.basis)),
      Tone::strong);
  page.bullet(fmt("Planned again with all of them, the bill falls from {} to {} credits a month.",
                  rounded(before.credits.expected), rounded(advice.after.credits.expected)));
  page.bullet("Each saving is counted on top of those found before it. `--format sql` prints them as one script.");
  for (const auto& [table, seconds] : advice.remeasurements) {
    page.bullet(fmt("Then measure {} refresh_seconds again; the model expects {}.",
                    cost::settings_heading("tables", analysis.pipeline.tables[table].name.text()), rounded(seconds)));
  }
}

Json advised_changes_json(const Analysis& analysis, std::span<const Change> changes) {
  return array_of(changes, [&](const Change& change) {
    return object_of({{"title", change.title},
                      {"credits_saved_per_month", change.credits},
                      {"storage_bytes_saved", change.storage_bytes},
                      {"dollars_saved_per_month", dollars_saved(analysis, change.credits, change.storage_bytes)},
                      {"dollars_saved_alone_per_month", dollars_saved_alone(analysis, change)},
                      {"basis", to_string(change.basis)},
                      {"catch", change.caveat},
                      {"sql", change.statements},
                      {"set", change.assignments}});
  });
}

Json joint_saving_json(const Analysis& analysis, const Advice& advice) {
  return object_of({{"credits_per_month_before", analysis.evaluation.plan.totals.credits},
                    {"credits_per_month_after", advice.after.credits},
                    {"credits_saved_per_month", advice.credits_saved},
                    {"storage_bytes_saved", advice.storage_bytes_saved},
                    {"dollars_saved_per_month",
                     dollars_saved(analysis, advice.credits_saved.expected, advice.storage_bytes_saved.expected)}});
}

}  // namespace

double dollars_saved(const Analysis& analysis, double credits, double storage_bytes) {
  const cost::Totals& totals = analysis.evaluation.plan.totals;
  return credits * totals.credit_price + storage_bytes / cost::terabyte * totals.storage_price;
}

std::optional<double> dollars_saved_alone(const Analysis& analysis, const Change& change) {
  return change.credits_alone.transform(
      [&](double credits) { return dollars_saved(analysis, credits, change.storage_bytes_alone); });
}

std::string saving_text(const Analysis& analysis, const Change& change) {
  std::vector<std::string> parts;
  if (change.credits >= 0.005) parts.push_back(rounded(change.credits) + " credits");
  if (dollars_saved(analysis, 0, change.storage_bytes) >= 0.5 || parts.empty()) {
    parts.push_back(cost::rounded_bytes(change.storage_bytes) + " of storage");
  }
  const std::string on_top = cost::rounded_money(dollars_saved(analysis, change.credits, change.storage_bytes));
  const std::string alone = dollars_saved_alone(analysis, change).transform(cost::rounded_money).value_or(on_top);
  return fmt("Saves {}, about {} a month, from {}.{}", join(parts, " and "), on_top, to_string(change.basis),
             alone == on_top ? "" : fmt(" With none of the others, it would save {}.", alone));
}

std::string advice_page(const Analysis& analysis, const Advice& advice, Page::Markup markup, const Style& style) {
  Page page(markup, style, ShortNames(analysis, style));
  if (advice.changes.empty()) {
    page.paragraph(analysis.listed.empty()
                       ? "No dynamic tables were found."
                       : "No change was found that saves credits and keeps the data as fresh as it needs to be.");
  } else {
    page.heading("Changes that keep the data as fresh as it needs to be");
    add_advised_changes(page, analysis, advice.changes, true);
    add_joint_saving(page, analysis, advice);
  }
  if (!advice.trade_offs.empty()) {
    page.heading(fmt("Trade-offs: staler data for a smaller bill, each priced alone{}",
                     advice.changes.empty() ? "" : " on top of the above"));
    add_advised_changes(page, analysis, advice.trade_offs, false);
  }
  if (!advice.declined.empty()) page.heading("Not offered");
  for (const std::string& declined : advice.declined) page.bullet(declined);
  add_conversions(page, analysis);
  if (advice.cut_short) page.paragraph("The project is large, so only the most promising changes were tried.");
  if (const std::size_t unpriced = analysis.evaluation.plan.totals.unpriced) {
    page.paragraph(fmt("This leaves out {}; `dtplan plan` says why.", counted(unpriced, "table")));
  }
  page.verbatim(closing_text(analysis, page.is_markdown() ? Style{.verbose = style.verbose} : style));
  return page.text();
}

std::string advice_json(const Analysis& analysis, const Advice& advice) {
  const auto remeasurement_json = [&](const auto& remeasurement) {
    const auto& [table, seconds] = remeasurement;
    return object_of({{"name", analysis.pipeline.tables[table].name.text()}, {"refresh_seconds", seconds}});
  };
  return to_text(object_of({{"schema_version", schema_version},
                            {"changes", advised_changes_json(analysis, advice.changes)},
                            {"trade_offs", advised_changes_json(analysis, advice.trade_offs)},
                            {"totals", joint_saving_json(analysis, advice)},
                            {"cut_short", advice.cut_short},
                            {"conversions", conversions_json(analysis)},
                            {"script", advice.script},
                            {"declined", advice.declined},
                            {"remeasure", array_of(advice.remeasurements, remeasurement_json)},
                            {"coverage", to_json(analysis.coverage)}}));
}

std::string advice_script(const Advice& advice) {
  std::vector<std::string> lines = advice.script;
  for (const std::string& declined : advice.declined)
    lines.push_back(analysis::ddl::comment("Not offered: " + declined));
  return lines.empty() ? "-- dtplan found no change that saves credits.\n" : join(lines, "\n") + '\n';
}

}  // namespace dtplan::render
