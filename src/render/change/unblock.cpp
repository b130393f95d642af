#include "render/change/unblock.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "cost/rounding.h"
#include "render/change/fixes.h"
#include "render/change/unified_diff.h"
#include "render/findings_text.h"
#include "render/json_parts.h"
#include "render/short_names.h"

namespace dtplan::render {
namespace {

using change::Step;
using Delivery = change::Fix::Delivery;

constexpr std::size_t most_steps_shown = 20;
constexpr std::size_t most_patch_lines = 24;
constexpr std::size_t most_remaining_shown = 30;

std::string patch_of(const Step& step, Patches& patches) {
  return patches.next(step.fixes, {}) + unwritten_fixes_text({&step, 1}, {});
}

bool was_written(const Step& step, const change::Written* written) {
  return written && std::ranges::binary_search(written->steps, &step);
}

bool is_negligible(const cost::Range& delta) { return std::abs(delta.expected) < 0.05; }

std::string savings_text(const cost::Range& delta, bool is_plural) {
  const std::string s = is_plural ? "" : "s";
  if (is_negligible(delta)) return fmt("leave{} the bill as it is", s);
  const double sign = delta.expected < 0 ? -1 : 1;
  const auto [low, high] = std::minmax({sign * delta.low + 0.0, sign * delta.high + 0.0});
  return fmt("{}{} about {} credits a month ({} to {})", sign < 0 ? "save" : "add", s,
             cost::rounded(sign * delta.expected), cost::rounded(low), cost::rounded(high));
}

void add_step(Page& page, const change::Unblocking& plan, const Step& step, const ShortNames& names,
              std::map<std::string_view, std::size_t>& catches, const Style& style) {
  page.bullet(fmt("{}. [{}]", names.within(step.description), step.rule), fmt("{}.", step.number));
  std::vector<std::string> freed;
  freed.reserve(step.frees.size());
  for (const std::size_t index : step.frees)
    freed.push_back(names(plan.analysis.pipeline.tables[index].name, plan.analysis.pipeline.tables[index].project));
  const std::vector<std::string> needs(
      std::from_range, step.needs | std::views::transform([](std::size_t number) { return std::to_string(number); }));
  page.detail(fmt("{}{}{}.", step_gain_text(step), freed.empty() ? "" : ": ", brief_list(freed, style)));
  if (!needs.empty()) page.detail(fmt("It needs step{} {}.", needs.size() > 1 ? "s" : "", brief_list(needs, style)));
  const std::size_t first = catches.try_emplace(step.caveat, step.number).first->second;
  page.detail(step.safe             ? "Safe: the same rows and columns."
              : first < step.number ? fmt("Not safe, because step {} is not safe.", first)
                                    : "Not safe: " + step.caveat + '.');
  if (step.safe && !step.caveat.empty()) page.detail("Catch: " + step.caveat + '.');
}

void add_patch(Page& page, const Step& step, std::string patch) {
  const auto lines = static_cast<std::size_t>(std::ranges::count(patch, '\n'));
  const bool is_cut = !page.verbose() && lines > most_patch_lines && step.delivery == Delivery::in_place;
  std::size_t end = 0;
  for (std::size_t i = 0; is_cut && i < most_patch_lines; ++i) end = patch.find('\n', end) + 1;
  if (is_cut) patch.resize(end);
  std::erase(patch, '\r');
  page.code(patch, step.delivery == Delivery::in_place ? "diff" : "sql");
  if (is_cut) page.detail(fmt("And {} more; --verbose shows them.", counted(lines - most_patch_lines, "line")));
}

}  // namespace

std::string unblock_headline(const change::Unblocking& plan) {
  const std::string left = plan.remaining.empty()
                               ? "No table stays FULL."
                               : fmt("{} FULL.", counted(plan.remaining.size(), "table") +
                                                     (plan.remaining.size() == 1 ? " stays" : " stay"));
  if (plan.steps.empty()) return plan.remaining.empty() ? "No table is FULL." : "No edit frees a table. " + left;
  std::size_t freed = 0;
  for (const Step& step : plan.steps) freed += step.frees.size();
  const bool is_plural = plan.steps.size() > 1;
  return fmt("{} {}, and {}. {}", is_plural ? fmt("These {} steps free", plan.steps.size()) : "This step frees",
             counted(freed, "table"), savings_text(plan.credits_delta, is_plural), left);
}

std::string step_gain_text(const Step& step) {
  if (step.frees.empty()) return "It frees no table alone; a later step needs it";
  return fmt("It frees {}{}", counted(step.frees.size(), "table"),
             is_negligible(step.credits_delta) ? "" : ", and " + savings_text(step.credits_delta, false));
}

std::string unblock_page(const change::Unblocking& plan, const change::Written* written, Page::Markup markup,
                         const Style& style) {
  Page page(markup, style);
  const ShortNames names(plan.analysis, style);
  const ShortNames names_after(plan.fixes.result ? *plan.fixes.result : plan.analysis, style);
  const auto shown = [&](std::size_t size, std::size_t most) { return style.verbose ? size : std::min(size, most); };
  page.paragraph(unblock_headline(plan), Tone::strong);
  Patches patches(plan.fixes.offered);
  std::map<std::string_view, std::size_t> catches;  // for each caveat, the number of the first step that has it
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const Step& step = plan.steps[i];
    // A step that is not written to a file is always shown, since the user has no other copy of it.
    if (i >= shown(plan.steps.size(), most_steps_shown) && step.delivery == Delivery::in_place) {
      ++left_out;
      continue;
    }
    add_step(page, plan, step, names, catches, style);
    if (!was_written(step, written)) add_patch(page, step, patch_of(step, patches));
  }
  if (left_out > 0)
    page.paragraph(fmt("And {} more; --verbose lists them all.", counted(left_out, "step")), Tone::faint);
  if (const std::string stamps = unread_stamps_text(plan.fixes); !stamps.empty() && !written)
    page.paragraph(names.within(stamps));

  if (!plan.remaining.empty()) page.heading("What stays FULL, and what you must decide");
  const std::size_t listed = shown(plan.remaining.size(), most_remaining_shown);
  for (const change::StillFull& still : std::span(plan.remaining).first(listed))
    page.bullet(fmt("`{}` [{}]: {}", names_after(still.table->name, still.table->project), join(still.rules, ", "),
                    names_after.within(still.why)));
  if (listed < plan.remaining.size())
    page.paragraph(fmt("And {} more; --verbose lists them all.", plan.remaining.size() - listed), Tone::faint);

  const auto writable = static_cast<std::size_t>(std::ranges::count(plan.steps, Delivery::in_place, &Step::delivery));
  if (written) {
    page.paragraph(fmt("Wrote {}. `dtplan diff` says what deploying {} rebuilds.",
                       counted(written->steps.size(), "step"), written->steps.size() == 1 ? "it" : "them"));
  } else if (writable > 0) {
    page.paragraph(
        "Nothing was written. --apply writes the steps, and --steps picks some of them. The credits are estimates.",
        Tone::faint);
  }
  return page.text() + (page.is_markdown() ? "" : '\n' + closing_text(plan.analysis, style));
}

std::string unblock_json(const change::Unblocking& plan, const change::Written* written) {
  constexpr std::array deliveries = {"in_place", "migration", "by_hand"};
  Patches patches(plan.fixes.offered);
  Json document{{"schema_version", schema_version},
                {"credits_per_month_delta", range_json(plan.credits_delta)},
                {"steps", Json::array()},
                {"remaining", Json::array()},
                {"unread_stamps", Json::array()}};
  for (const Step& step : plan.steps) {
    Json object{{"number", step.number},
                {"rule", step.rule},
                {"description", step.description},
                {"catch", text_or_null(step.caveat)}};
    add_place(object, (*std::ranges::find(step.fixes, false, &change::Fix::is_new_file))->span);
    object["safe"] = step.safe;
    object["needs"] = step.needs;
    object["frees"] = Json::array();
    for (const std::size_t index : step.frees)
      object["frees"].push_back(plan.analysis.pipeline.tables[index].name.text());
    object["credits_per_month_delta"] = range_json(step.credits_delta);
    object["delivery"] = deliveries.at(static_cast<std::size_t>(step.delivery));
    object["applied"] = was_written(step, written);
    object["patch"] = patch_of(step, patches);
    document["steps"].push_back(std::move(object));
  }
  for (const change::StillFull& still : plan.remaining)
    document["remaining"].push_back({{"name", still.table->name.text()},
                                     {"table", still.table->name.object},
                                     {"rules", still.rules},
                                     {"why", still.why}});
  for (const auto& [table, columns] : plan.fixes.unread_stamps)
    document["unread_stamps"].push_back({{"name", table.text()}, {"columns", columns}});
  document["coverage"] = to_json(plan.analysis.coverage);
  return to_text(document);
}

}  // namespace dtplan::render
