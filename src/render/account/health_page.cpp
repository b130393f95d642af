#include <algorithm>

#include "base/text.h"
#include "render/account/health.h"
#include "render/account/lists.h"

namespace dtplan::render {
namespace {

using account::Check;
using account::Report;
using account::Status;

constexpr std::size_t longest_error = 500;

std::string capitalized(std::string_view text) { return upper(text.front()) + std::string(text.substr(1)); }

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, is_space, ' ');
  return text;
}

std::vector<std::string> other_suspensions(const Report& report) {
  std::vector<std::string> lines;
  for (const account::SuspendedTask& task : report.suspended_tasks) {
    if (!task.by_errors) lines.push_back(task.name.text() + (task.reason.empty() ? "" : fmt(" ({})", task.reason)));
  }
  return lines;
}

std::string healthy_line(const Report& report, const Style& style) {
  std::vector<std::string> checked;
  checked.reserve(report.checked.size());
  for (const Check check : report.checked) checked.emplace_back(title(check));
  std::string line = fmt(" in {}. Checked: {}.", window_text(report), join(checked, ", "));
  if (!report.not_checked.empty()) line += fmt(" Not checked: {}.", unchecked_text(report));
  if (const auto suspended = other_suspensions(report); !suspended.empty()) {
    const auto named = std::span(suspended).first(std::min<std::size_t>(suspended.size(), 3));
    const std::size_t rest = suspended.size() - named.size();
    line += fmt(" Suspended for reasons other than errors: {}{}.", join(named, ", "),
                rest > 0 ? fmt(" and {} more", rest) : "");
  }
  if (!report.mended.empty()) line += fmt(" {} now over; see --verbose.", counted(report.mended.size(), "problem"));
  return style.paint(Tone::good, "Healthy") + printable(line) + '\n';
}

std::string verdict(const Report& report) {
  if (report.status == Status::healthy) return fmt("Healthy in {}", window_text(report));
  if (report.status == Status::unknown) return fmt("Health unknown for {}", window_text(report));
  return fmt("Unhealthy: {} in {}", counted(report.incidents.size(), "problem"), window_text(report));
}

void add_incident(Page& page, const account::Incident& incident) {
  const account::Advice& advice = incident.advice;
  page.bullet(incident.summary);
  if (!incident.error.empty()) page.detail("Error: " + on_one_line(shortened(incident.error, longest_error)));
  if (!advice.downstream.empty()) page.detail("Holds up: " + downstream_text(advice));
  if (!advice.command.empty()) page.code(advice.command, "sql");
  if (!advice.caveat.empty()) page.detail("Catch: " + advice.caveat);
}

void add_incidents(Page& page, const Report& report) {
  for (std::span<const account::Incident> rest = report.incidents; !rest.empty();) {
    const Check check = rest.front().check;
    const auto count = static_cast<std::size_t>(std::ranges::count(rest, check, &account::Incident::check));
    std::string heading = capitalized(title(check));
    if (check == Check::failed_tasks) heading += fmt(" ({})", counted(report.total_failed_runs, "failed run"));
    add_list(page, heading, rest.first(count), [&](const auto& incident) { add_incident(page, incident); });
    rest = rest.subspan(count);
  }
}

}  // namespace

std::string health_page(const Report& report, Page::Markup markup, const Style& style) {
  const bool healthy = report.status == Status::healthy;
  if (healthy && markup == Page::Markup::terminal && !style.verbose) return healthy_line(report, style);
  Page page(markup, style);
  page.paragraph(verdict(report), page.is_markdown() ? Tone::strong : healthy ? Tone::good : Tone::bad);
  add_incidents(page, report);
  add_lines(page, "Trouble that is over", report.mended);
  add_lines(page, "Tasks suspended for other reasons", other_suspensions(report));
  std::vector<std::string> gaps;
  gaps.reserve(report.not_checked.size());
  for (const account::NotChecked& gap : report.not_checked) {
    gaps.push_back(fmt("{}{}: {}", title(gap.check), gap.in_part ? ", in part" : "", gap.reason));
  }
  add_lines(page, "Not checked", gaps);
  return page.text();
}

std::string window_text(const Report& report) {
  return fmt("the {} to {}", counted(static_cast<std::size_t>(report.lookback_hours), "hour"),
             calendar::short_text(report.checked_at));
}

std::string downstream_text(const account::Advice& advice) {
  return join(advice.downstream, ", ") + (advice.more_downstream ? " and more" : "");
}

std::string unchecked_text(const Report& report) {
  std::vector<std::string> names;
  for (const account::NotChecked& gap : report.not_checked) {
    std::string name = fmt("{}{}", title(gap.check), gap.in_part ? " (in part)" : "");
    if (!std::ranges::contains(names, name)) names.push_back(std::move(name));
  }
  return join(names, ", ");
}

std::string recovery_text(const account::Recovery& recovery) {
  const std::string since = calendar::short_text(recovery.since);
  if (recovery.check == Check::audit) return fmt("The audit runs again (reported at {})", since);
  return fmt("{} is no longer among the {} (reported at {})", recovery.name.text(),
             recovery.check == Check::dynamic_tables ? "dynamic tables in trouble" : title(recovery.check), since);
}

std::string shortened(std::string_view text, std::size_t most) {
  if (character_count(text) <= most) return std::string(text);
  std::size_t end = 0;
  for (std::size_t characters = 0; end < text.size(); ++end) {
    if (starts_character(text[end]) && ++characters == most) break;
  }
  return std::string(text.substr(0, end)) + "…";
}

}  // namespace dtplan::render
