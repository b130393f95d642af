#include <algorithm>
#include <ranges>
#include <set>

#include "analysis/root_causes.h"
#include "base/text.h"
#include "knowledge/rule_pages.h"
#include "render/change/fixes.h"
#include "render/explain.h"
#include "render/findings_text.h"
#include "render/plan/table_capacity.h"
#include "render/snippet.h"

namespace dtplan::render {
namespace {

using model::Verdict;

Tone verdict_tone(Verdict verdict) {
  return verdict == Verdict::incremental ? Tone::good : verdict == Verdict::rejected ? Tone::bad : Tone::warning;
}

std::string verdict_headline(const model::Table& table, const Style& style) {
  const model::Outcome& outcome = table.outcome;
  std::string verdict;
  switch (outcome.verdict) {
    case Verdict::incremental:
      verdict = fmt("will refresh incrementally, as {}", to_string(*outcome.refresh_mode));
      break;
    case Verdict::full: verdict = "will refresh in FULL mode"; break;
    case Verdict::rejected: verdict = "will be REJECTED"; break;
    case Verdict::unknown: verdict = "has an UNKNOWN mode"; break;
  }
  const std::string confidence = outcome.verdict == Verdict::unknown ? "" : fmt(" ({})", to_string(outcome.confidence));
  const std::string declared =
      table.declared_mode_written.empty() ? "" : ", with REFRESH_MODE = " + table.declared_mode_written;
  return fmt("{} {}{}\n{}\n\n", style.paint(Tone::strong, printable(table.name.text())),
             style.paint(verdict_tone(outcome.verdict), verdict), confidence,
             printable(fmt("Defined at {}{}", describe(table.span), declared)));
}

std::string_view heading(const model::Table& table) {
  if (table.outcome.verdict == Verdict::incremental) return "What leaves a doubt";
  return table.outcome.verdict == Verdict::full && table.declared_mode == model::Mode::full
             ? "What would stop incremental refresh"
             : "Why";
}

class ExplanationText {
 public:
  ExplanationText(const analysis::Analysis& analysis, const analysis::Explanation& explanation, const Style& style,
                  const change::Unblocking& plan)
      : analysis_(analysis),
        explanation_(explanation),
        table_(analysis.pipeline.tables[explanation.table]),
        style_(style),
        steps_(plan.steps),
        fixes_(plan.fixes),
        names_(analysis, style),
        roots_(analysis::root_causes(explanation.causes)) {}

  std::string text() const {
    const std::string lead = verdict_headline(table_, style_) + grounds() + root_causes() + first_step();
    const std::string end = dragged() + table_capacity_text(analysis_, explanation_.table, style_, names_) + '\n' +
                            closing_text(analysis_, style_);
    const std::string whole = in_full(explanation_.causes, heading(table_)) +
                              rewritten_sql_text(fixes_.offered, style_) +
                              in_full(explanation_.slow_patterns, slow_heading);
    const std::size_t room = two_screens - std::min(two_screens, lines_in(lead + end));
    return lead + (style_.verbose || lines_in(whole) <= room ? whole : in_brief(room)) + end;
  }

 private:
  static constexpr std::size_t two_screens = 90;
  static constexpr std::string_view slow_heading = "What may make it slow";

  static std::size_t lines_in(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count(text, '\n'));
  }

  std::string title(std::string_view text) const { return style_.paint(Tone::strong, text) + '\n'; }
  std::string sentence(std::string_view text, std::size_t indent) const {
    return wrapped(printable(names_.within(text)), indent);
  }

  std::string name_of(std::size_t table) const {
    return names_(analysis_.pipeline.tables[table].name, analysis_.pipeline.tables[table].project);
  }

  std::vector<std::string> names_of(std::span<const std::size_t> tables) const {
    return {std::from_range, tables | std::views::transform([&](std::size_t table) { return name_of(table); })};
  }

  std::string grounds() const {
    if (explanation_.grounds.empty()) return {};
    constexpr std::size_t most = 10;
    const std::size_t count = explanation_.grounds.size();
    std::string text = title("Why");
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_cut = !style_.verbose && count > most && i >= most - 3 && i + 2 < count;
      if (!is_cut) text += fmt("  - {}\n", sentence(explanation_.grounds[i], 4));
      if (is_cut && i == most - 3) text += fmt("  - and {} more, which --verbose lists\n", count - most + 1);
    }
    return text + '\n';
  }

  std::string root_causes() const {
    constexpr std::size_t most_groups = 8;
    constexpr std::size_t most_names = 2;
    if (roots_.empty() || table_.outcome.verdict == Verdict::incremental) return {};
    std::string text = title(counted(explanation_.causes.size(), "root cause"));
    const std::size_t shown = style_.verbose ? roots_.size() : std::min(roots_.size(), most_groups);
    for (const analysis::RootCause& root : std::span(roots_).first(shown)) {
      const std::string& rule = root.first->reason->rule;
      const auto* page = knowledge::find_rule(rule);
      const std::size_t named = style_.verbose ? root.tables.size() : std::min(root.tables.size(), most_names);
      std::string where = join(names_of(std::span(root.tables).first(named)), ", ");
      if (named < root.tables.size()) where += " and " + counted(root.tables.size() - named, "more table");
      text += fmt("{:>4}  {}\n", root.count,
                  sentence(fmt("{} [{}]", page ? page->title() : root.first->reason->message, rule), 6));
      if (root.tables != std::vector{explanation_.table}) text += fmt("      {}\n", sentence("in " + where, 6));
    }
    if (shown < roots_.size()) text += fmt("      and {}\n", counted(roots_.size() - shown, "more kind"));
    return text + '\n';
  }

  std::string first_step() const {
    if (steps_.empty()) return {};
    return fmt("{}  {}\n  {}\n\n", title("The first step out"), sentence(steps_.front().description + '.', 2),
               printable(fmt("`dtplan unblock --table {}` lists every step.", name_of(explanation_.table))));
  }

  std::string dragged() const {
    if (explanation_.dragged.empty()) return {};
    return fmt("{}  {}\n\n", title(fmt("It drags {} into FULL", counted(explanation_.dragged.size(), "table"))),
               sentence(brief_list(names_of(explanation_.dragged), style_), 2));
  }

  // Says what the cause is and where it is. `with_trail` adds the views and tables that lead to it.
  std::string cause_text(const analysis::Cause& cause, std::size_t number, bool with_trail, Snippets& snippets) const {
    const model::Reason& reason = *cause.reason;
    const std::string where = cause.table == explanation_.table ? "" : fmt("in `{}`, ", name_of(cause.table));
    std::string text = fmt("{:>2}. {} [{}{}]\n", number, printable(where + names_.within(reason.message)), reason.rule,
                           reason.confidence == Confidence::likely ? ", likely" : "");
    std::vector<Label> trail = with_trail ? cause.trail : std::vector<Label>();
    for (Label& label : trail) label.text = names_.within(label.text);
    text += snippets.text(trail, {reason.span, ""}, {}, Tone::warning);
    if (with_trail) text += footnote("Snowflake should say", cause.snowflake_says, style_);
    if (const std::string* why = fixes_.why_declined(analysis_.pipeline.tables[cause.table].name.text(), reason.rule))
      text += footnote("no fix", names_.within(*why), style_);
    return text;
  }

  std::string in_full(std::span<const analysis::Cause> causes, std::string_view heading) const {
    if (causes.empty()) return {};
    std::string text = title(heading) + '\n';
    std::set<std::string_view> helped;
    Snippets snippets(style_);
    for (std::size_t i = 0; i < causes.size() && (style_.verbose || i < two_screens); ++i) {
      text += cause_text(causes[i], i + 1, true, snippets);
      if (const auto* page = knowledge::find_rule(causes[i].reason->rule); page && helped.insert(page->id).second) {
        text += footnote("instead", page->prose("Instead"), style_) + footnote("catch", page->prose("Catch"), style_);
        text += footnote("insight", page->field("insight"), style_) + footnote("source", page->field("source"), style_);
      }
      text += '\n';
    }
    return text;
  }

  // The nearest cause of each kind, for as many kinds as there is room for. Trails are shown only if all of them fit.
  std::string in_brief(std::size_t room) const {
    room -= std::min<std::size_t>(room, 2);
    const std::vector<analysis::RootCause> slow = analysis::root_causes(explanation_.slow_patterns);
    std::string text;
    std::size_t shown = 0;
    for (const bool with_trail : {true, false}) {
      text.clear();
      shown = 0;
      Snippets snippets(style_);
      for (const auto& [roots, name] : {std::pair(&roots_, heading(table_)), {&slow, slow_heading}}) {
        for (std::size_t i = 0; i < roots->size(); ++i) {
          const analysis::Cause& cause = *(*roots)[i].first;
          const auto* page = knowledge::find_rule(cause.reason->rule);
          const std::string part = (i == 0 ? title(name) + '\n' : "") + cause_text(cause, i + 1, with_trail, snippets) +
                                   (page ? footnote("instead", page->prose("Instead"), style_) : "") + '\n';
          if ((with_trail || shown > 0) && lines_in(text + part) > room) break;
          text += part;
          ++shown;
        }
      }
      if (shown == roots_.size() + slow.size()) break;
    }
    const std::size_t hidden = explanation_.causes.size() + explanation_.slow_patterns.size() - shown;
    return text +
           style_.paint(Tone::faint,
                        fmt("--verbose shows {}{}.", hidden > 0 ? counted(hidden, "more cause") + ", with " : "",
                            fixes_.offered.empty() ? "every trail and caveat"
                                                   : "every trail and caveat, and the rewritten SQL")) +
           "\n\n";
  }

  const analysis::Analysis& analysis_;
  const analysis::Explanation& explanation_;
  const model::Table& table_;
  const Style& style_;
  const std::vector<change::Step>& steps_;
  const change::Fixes& fixes_;
  ShortNames names_;
  std::vector<analysis::RootCause> roots_;
};

}  // namespace

std::string explanation_text(const analysis::Analysis& analysis, const analysis::Explanation& explanation,
                             const Style& style, const change::Unblocking& plan) {
  return ExplanationText(analysis, explanation, style, plan).text();
}

}  // namespace dtplan::render
