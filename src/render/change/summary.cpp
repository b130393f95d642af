#include "render/change/summary.h"

#include <algorithm>
#include <ranges>

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"

namespace dtplan::render {
namespace {

using change::Diff;
using change::TableChange;
using model::Verdict;

constexpr std::size_t longest_text = 600;

std::string shortened_detail(std::string text) {
  if (text.size() <= longest_text) return text;
  std::size_t end = longest_text;
  while (!starts_character(text[end])) --end;
  return text.substr(0, end) + "...";
}

std::string with_sign(double credits) { return (credits > 1e-9 ? "+" : "") + cost::rounded(credits); }

bool is_nothing(const cost::Range& range) { return std::max(std::abs(range.low), std::abs(range.high)) < 0.05; }

std::string span_text(const cost::Range& delta) {
  if (cost::rounded(delta.low) == cost::rounded(delta.high)) return with_sign(delta.expected);
  return fmt("{} to {}", with_sign(delta.low), delta.low > 1e-9 ? cost::rounded(delta.high) : with_sign(delta.high));
}

std::string estimate_text(const cost::Range& credits) {
  const std::string expected = cost::rounded(credits.expected);
  return cost::rounded(credits.low) == cost::rounded(credits.high)
             ? expected
             : fmt("{} ({} to {})", expected, cost::rounded(credits.low), cost::rounded(credits.high));
}

bool becomes(const Diff& diff, const TableChange& change, Verdict verdict) {
  return change.before && change.after && diff.before(change)->outcome.verdict != verdict &&
         diff.after(change)->outcome.verdict == verdict;
}

std::vector<std::string> table_counts(const Diff& diff) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view one, std::string_view many, const auto& counts) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(diff.changes, counts));
    if (count > 0)
      parts.push_back(
          fmt("{} {}", parts.empty() ? counted(count, "table") : std::to_string(count), count == 1 ? one : many));
  };
  for (const Verdict verdict : {Verdict::rejected, Verdict::full, Verdict::unknown, Verdict::incremental}) {
    add(fmt("becomes {}", to_string(verdict)), fmt("become {}", to_string(verdict)), [&](const TableChange& change) {
      return becomes(diff, change, verdict) && !diff.is_repair(change) &&
             (!change.is_withheld || verdict != Verdict::incremental);
    });
  }
  add("is repaired", "are repaired", [&](const TableChange& change) { return diff.is_repair(change); });
  add("has an edit that is not deployed", "have edits that are not deployed", &TableChange::is_withheld);
  add("added", "added", [](const TableChange& change) { return !change.before; });
  add("removed", "removed", [](const TableChange& change) { return !change.after; });
  add("rebuilds", "rebuild", &TableChange::reinitializes);
  add("changes with no rebuild", "change with no rebuild", [&](const TableChange& change) {
    return change.before && change.after && !change.reinitializes && !change.is_withheld &&
           diff.before(change)->outcome.verdict == diff.after(change)->outcome.verdict;
  });
  return parts;
}

// "17 tasks added", "1 task left suspended", "3 other objects changed"
std::vector<std::string> other_counts(const Diff& diff) {
  using change::OtherChange;
  std::vector<std::string> parts;
  const auto add = [&](std::string_view noun, std::string_view verb, const auto& counts) {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(diff.other_changes, counts));
    if (count > 0) parts.push_back(fmt("{} {}", counted(count, noun), verb));
  };
  for (const ast::ObjectKind kind : {ast::ObjectKind::task, ast::ObjectKind::stream}) {
    for (const auto how : {OtherChange::Kind::added, OtherChange::Kind::removed, OtherChange::Kind::modified})
      add(catalog::to_string(kind), to_string(how),
          [&](const OtherChange& it) { return it.kind == kind && it.change == how; });
  }
  add("task", "left suspended",
      [](const OtherChange& it) { return std::ranges::contains(it.edits, "left suspended"); });
  add("other object", "changed",
      [](const OtherChange& it) { return it.kind != ast::ObjectKind::task && it.kind != ast::ObjectKind::stream; });
  return parts;
}

std::string_view outcome_text(const Diff& diff) {
  if (diff.deploys == change::Deploys::fails) return "The deploy will fail";
  if (diff.deploys == change::Deploys::unknown) return "It is unknown whether the deploy will succeed";
  return diff.does_harm ? "The deploy will succeed, but it does harm" : "The deploy will succeed";
}

Row row_of(const Diff& diff, const TableChange& change) {
  const auto both = [&](const auto& text_of) {
    const std::string was = change.before ? text_of(diff.sides.before, *change.before) : "";
    const std::string is = change.after ? text_of(diff.sides.after, *change.after) : "";
    return was.empty() || is.empty() || was == is ? (is.empty() ? was : is) : fmt("{} -> {}", was, is);
  };
  const auto mode = [](const analysis::Analysis& side, std::size_t index) {
    const model::Outcome& outcome = side.pipeline.tables[index].outcome;
    return std::string(outcome.refresh_mode ? to_string(*outcome.refresh_mode) : to_string(outcome.verdict));
  };
  const auto lag = [](const analysis::Analysis& side, std::size_t index) {
    return side.evaluation.demands[index].lag.transform(format_duration).value_or("none");
  };
  const auto credits = [](const analysis::Analysis& side, std::size_t index) {
    const auto& share = side.evaluation.plan.tables[index].credits;
    return share ? cost::rounded(share->expected) : "unknown";
  };
  const Tone tone = diff.is_repair(change)                        ? Tone::good
                    : becomes(diff, change, Verdict::rejected)    ? Tone::bad
                    : becomes(diff, change, Verdict::full)        ? Tone::warning
                    : becomes(diff, change, Verdict::incremental) ? Tone::good
                                                                  : Tone::plain;
  return {{shortened_detail(diff.table(change).name.text())},
          {std::string(to_string(change.kind))},
          {both(mode), tone},
          {both(lag)},
          {both(credits)},
          {change.reinitializes ? "yes" : "", Tone::warning}};
}

void add_remainder(Page& page, std::size_t total, std::size_t most) {
  if (total > most)
    page.paragraph(
        fmt("And {} more; {} lists them all.", total - most, page.is_markdown() ? "`--format json`" : "--verbose"),
        Tone::faint);
}

void add_causes(Page& page, const Diff& diff, std::span<const TableChange* const> changes) {
  page.heading("What deploying it does");
  for (const TableChange* change : changes) {
    const std::string edits = change->edits.empty() ? "" : fmt(" ({})", join(change->edits, ", "));
    const std::string deed = change->reinitializes             ? " reinitializes"
                             : change->before && change->after ? " is not rebuilt"
                                                               : "";
    const std::string price =
        change->one_time_credits.high > 0 ? fmt(". One-time credits: {}", estimate_text(change->one_time_credits)) : "";
    page.bullet(shortened_detail(fmt("`{}`{}{}: {}{}{}.", diff.table(*change).name.text(), edits, deed, change->cause,
                                     price, change->loses_grants ? ". It loses its grants" : "")));
  }
}

void add_other_changes(Page& page, const Diff& diff, std::size_t most) {
  if (diff.other_changes.empty()) return;
  std::vector<Row> rows;
  for (const change::OtherChange& change :
       diff.other_changes | std::views::take(std::min(most, diff.other_changes.size()))) {
    rows.push_back({{shortened_detail(change.name.text())},
                    {std::string(catalog::to_string(change.kind))},
                    {std::string(to_string(change.change))},
                    {shortened_detail(join(change.edits, ", "))}});
  }
  page.heading("Other objects");
  page.grid(std::vector<Column>{{"Object"}, {"Kind"}, {"Change"}, {"Edits"}}, rows);
  add_remainder(page, diff.other_changes.size(), most);
}

}  // namespace

std::string headline(const Review& review) {
  std::vector<std::string> parts;
  if (const Diff* diff = review.diff) {
    parts = table_counts(*diff);
    parts.append_range(other_counts(*diff));
    const auto repaired =
        static_cast<std::size_t>(std::ranges::count(diff->resolved, Severity::error, &Finding::severity));
    if (repaired > 0 && diff->deploys != change::Deploys::fails &&
        std::ranges::none_of(diff->changes, [&](const TableChange& change) { return diff->is_repair(change); }))
      parts.push_back(counted(repaired, "error") + " repaired");
    if (parts.empty()) parts.emplace_back("No dynamic table changes");
    if (!is_nothing(diff->credits_delta)) parts.push_back(span_text(diff->credits_delta) + " credits a month");
  }
  for (const Severity severity : {Severity::error, Severity::warning}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(review.findings, severity, &Finding::severity));
    if (count > 0) parts.push_back(counted(count, fmt("{}{}", review.diff ? "new " : "", to_string(severity))));
  }
  if (review.diff) return fmt("{}. {}", outcome_text(*review.diff), join(parts, ", "));
  return fmt("{} in {}", parts.empty() ? "No errors or warnings" : join(parts, " and "),
             counted(review.analysis.listed.size(), "dynamic table"));
}

void add_changes(Page& page, const Diff& diff, std::size_t most) {
  // The most important come first, in case the list is cut short.
  std::vector<const TableChange*> shown;
  shown.reserve(diff.changes.size());
  for (const TableChange& change : diff.changes) shown.push_back(&change);
  std::ranges::stable_sort(shown, std::greater(), [&](const TableChange* change) {
    return std::tuple(becomes(diff, *change, Verdict::rejected), becomes(diff, *change, Verdict::full),
                      change->kind != TableChange::Kind::affected, change->reinitializes);
  });
  shown.resize(std::min(shown.size(), most));
  std::vector<Row> rows;
  rows.reserve(shown.size());
  for (const TableChange* change : shown) rows.push_back(row_of(diff, *change));
  const std::vector<Column> columns = {{"Table"},   {"Change"}, {"Mode"}, {"Effective lag"}, {"Credits a month", true},
                                       {"Rebuilds"}};
  page.grid(columns, rows);
  add_remainder(page, diff.changes.size(), most);
  if (!shown.empty()) add_causes(page, diff, shown);
  add_other_changes(page, diff, most);

  if (!is_nothing(diff.credits_delta) || diff.one_time_credits.high > 0) {
    page.heading("Cost");
    page.bullet(fmt("Credits a month: {} -> {}, a change of {} ({}).",
                    cost::rounded(diff.sides.before.evaluation.plan.totals.credits.expected),
                    cost::rounded(diff.sides.after.evaluation.plan.totals.credits.expected),
                    with_sign(diff.credits_delta.expected), span_text(diff.credits_delta)));
    if (diff.one_time_credits.high > 0)
      page.bullet(fmt("One-time credits, for first builds and rebuilds: {}.", estimate_text(diff.one_time_credits)));
    page.bullet("These are estimates; `dtplan plan` lists what they assume.");
  }
  for (const std::string& assumption : diff.assumptions) page.paragraph(assumption, Tone::faint);
}

void add_findings(Page& page, std::string_view title, std::span<const Finding> findings, std::size_t most,
                  bool with_help) {
  std::vector<const Finding*> shown;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::note || page.verbose()) shown.push_back(&finding);
  }
  if (shown.empty()) return;
  std::ranges::stable_sort(shown, {},
                           [](const Finding* finding) { return std::pair(finding->severity, finding->confidence); });
  page.heading(title);
  std::set<std::string_view> helps;
  for (const Finding* finding : std::span(shown).first(std::min(most, shown.size()))) {
    page.bullet(shortened_detail(
        fmt("{} `{}`{}: {}{}{}", to_string(finding->severity), finding->rule,
            finding->span ? fmt(" at `{}`", describe(finding->span)) : "", finding->message,
            finding->affected.empty() ? "" : fmt("; {} below it too", counted(finding->affected.size(), "table")),
            finding->confidence == Confidence::likely ? " (likely)" : "")));
    if (with_help && !finding->help.empty() && helps.insert(finding->help).second)
      page.detail(shortened_detail(finding->help));
  }
  add_remainder(page, shown.size(), most);
}

}  // namespace dtplan::render
