#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "change/baseline/baseline.h"
#include "cli/review.h"
#include "cli/signals.h"
#include "render/change/fixes.h"
#include "render/change/unified_diff.h"
#include "render/check_json.h"
#include "render/findings_text.h"

namespace dtplan::cli {
namespace {

// Prints a message for people. It goes to standard error when standard output holds a patch or a format such as JSON.
void tell(const std::string& text, const Invocation& invocation) {
  if (invocation.format == "text" && !invocation.has("--diff")) {
    print(text);
  } else {
    print_error(text);
  }
}

void refuse_conflicts(const Invocation& invocation) {
  const auto both = [&](const char* one, const char* other) {
    if (invocation.has(one) && invocation.has(other))
      throw Error(fmt("{} and {} cannot be given together", one, other));
  };
  both("--baseline", "--write-baseline");
  both("--diff", "--write-baseline");
  if (invocation.has("--diff") && invocation.format != "text")
    throw Error("--diff prints a patch, and takes no --format; SARIF holds the fixes too");
  if (invocation.has("--unsafe") && !invocation.has("--fix") && !invocation.has("--diff"))
    throw Error("--unsafe needs --fix or --diff");
  if (invocation.has("--fix") && !invocation.has("--diff") &&
      std::ranges::contains(invocation.request.input.paths, "-"))
    throw Error("--fix cannot rewrite standard input; --diff prints the new SQL");
}

change::Sifted sifted(const analysis::Analysis& analysis, const Invocation& invocation) {
  if (!invocation.has("--baseline")) return {.fresh = analysis.findings};
  return change::sift(change::read_baseline(invocation.value("--baseline")), analysis.findings);
}

change::Fixes fixes_for(const analysis::Analysis& analysis, const change::Sifted& findings,
                        const Invocation& invocation) {
  std::set<std::pair<std::string, std::string>> accepted;
  for (const Finding& finding : findings.accepted) accepted.emplace(finding.object, finding.rule);
  return change::find_fixes(
      analysis, {.unsafe = invocation.has("--unsafe"), .together = true, .wanted = [&](const Finding& finding) {
                   return !accepted.contains({finding.object, finding.rule});
                 }});
}

void show_fixes(const change::Unblocking& plan, const Invocation& invocation) {
  const std::vector<change::Fix>& fixes = plan.fixes.offered;
  print(render::unwritten_fixes_text(plan.steps, invocation.style));
  render::Patches patches(fixes);
  for (const auto file : change::by_file(fixes)) {
    const std::vector<const change::Fix*> own(
        std::from_range, file | std::views::transform([](const change::Fix& fix) { return &fix; }));
    print(patches.next(own, invocation.style));
    for (const change::Fix& fix : file) tell(render::fix_note(fix, "would fix", {}), invocation);
  }
  if (patches.hides_secret())
    tell("This patch has stars for a value that may be a secret, so it will not apply. Use --fix instead.\n",
         invocation);
  if (const std::string stamps = render::unread_stamps_text(plan.fixes); !stamps.empty())
    tell(render::printable(stamps) + '\n', invocation);
  if (fixes.empty())
    tell(invocation.has("--unsafe") ? "No fix applies.\n" : "No safe fix applies; --unsafe tries the others.\n",
         invocation);
}

// If a file cannot be written, the steps in other files are still applied, and Error is thrown afterwards.
void apply_fixes(const change::Unblocking& plan, const Invocation& invocation) {
  const change::Written written = [&] {
    const SignalsHeld held;
    return change::write_steps(plan.steps);
  }();
  for (const change::Step* step : written.steps) {
    for (const change::Fix* fix : step->fixes) tell(render::fix_note(*fix, "fixed", invocation.style), invocation);
  }
  if (!plan.steps.empty()) tell('\n' + render::unwritten_fixes_text(plan.steps, invocation.style), invocation);
  if (!written.failures.empty()) throw Error(join(written.failures, "\n"));
}

std::string baseline_note(const analysis::Analysis& analysis, const change::Sifted& findings) {
  std::string text;
  // SQL that was not understood may hide other problems, so its finding is shown even if the baseline accepts it.
  for (const Finding& finding : findings.accepted) {
    if (finding.confidence == Confidence::unknown && finding.severity != Severity::note)
      text += render::printable(fmt("in the baseline: {}: {}", describe(finding.span), finding.message)) + '\n';
  }
  const bool saw_all = analysis.listed.size() + static_cast<std::size_t>(std::ranges::count(
                                                    analysis.pipeline.tables, true, &model::Table::superseded)) ==
                       analysis.pipeline.tables.size();
  return text + fmt("The baseline accepts {}{}.\n", counted(findings.accepted.size(), "finding"),
                    findings.stale > 0 && saw_all
                        ? fmt(", and lists {} that no longer occur; --write-baseline drops them", findings.stale)
                        : "");
}

void report(const analysis::Analysis& analysis, const change::Sifted& findings, const Invocation& invocation) {
  std::optional<analysis::Analysis> without_accepted;
  if (!findings.accepted.empty() || invocation.has("--fix"))
    without_accepted.emplace(analysis).findings = findings.fresh;
  const analysis::Analysis& shown = without_accepted ? *without_accepted : analysis;
  if (invocation.format == "json") {
    print(render::check_json(shown));
  } else if (invocation.format == "text") {
    print(render::findings_text(shown.findings, invocation.style) +
          (invocation.has("--baseline") ? baseline_note(analysis, findings) : "") +
          render::closing_text(shown, invocation.style, true));
  } else {
    print_for_ci({analysis, findings.fresh}, invocation);
  }
}

Exit run_check(const Invocation& invocation) {
  refuse_conflicts(invocation);
  const analysis::Analysis* analysis = &analyze(invocation);
  change::Sifted findings = sifted(*analysis, invocation);
  if (invocation.has("--diff")) {
    const change::Fixes fixes = fixes_for(*analysis, findings, invocation);
    show_fixes(change::plan_steps(*analysis, fixes), invocation);
    change::note_declined(fixes, findings.fresh);
    tell(render::declined_fixes_text(findings.fresh), invocation);
  } else if (invocation.has("--fix")) {
    const change::Fixes fixes = fixes_for(*analysis, findings, invocation);
    apply_fixes(change::plan_steps(*analysis, fixes), invocation);
    if (!fixes.offered.empty()) analysis = &analyze(invocation);
    findings = sifted(*analysis, invocation);
    change::note_declined(fixes, findings.fresh);
  }
  if (invocation.has("--write-baseline")) {
    const std::string file = invocation.value("--write-baseline");
    const std::size_t count = change::write_baseline(file, analysis->findings);
    tell(render::printable(fmt("Wrote {} to {}.", counted(count, "finding"), file)) + '\n', invocation);
    findings = change::sift(change::read_baseline(file), analysis->findings);
  }
  if (!invocation.has("--diff")) report(*analysis, findings, invocation);

  if (gate_of(invocation).fails(findings.fresh)) return Exit::failing;
  if (!analysis::has_anything_to_check(*analysis) && !invocation.has("--allow-empty")) {
    throw Error("found no dynamic table, stream or task to check; --allow-empty accepts that");
  }
  return Exit::done;
}

}  // namespace

Command check_command() {
  Command command{.name = "check",
                  .summary = "Report problems, and exit 1 if any is serious",
                  .examples =
                      "dtplan check\n"
                      "dtplan check models/ --var env=prod --strict\n"
                      "dtplan check --diff --unsafe\n"
                      "dtplan check --baseline dtplan-baseline.json --format sarif > dtplan.sarif\n"
                      "cat daily_sales.sql | dtplan check - --format json",
                  .formats = review_formats(),
                  .options = gate_options(),
                  .run = run_check};
  command.options.append_range(std::vector<Option>{
      {.names = "--allow-empty", .help = "Succeed even if there is nothing to check"},
      {.names = "--fix", .help = "Apply the fixes that cannot change a result"},
      {.names = "--unsafe",
       .help = "With --fix or --diff: include fixes that add a view or a table, or may change a value"},
      {.names = "--diff", .help = "Print the fixes as a patch, and change nothing"},
      {.names = "--baseline",
       .kind = Option::Kind::value,
       .help = "Ignore the findings that this file lists",
       .value_name = "FILE"},
      {.names = "--write-baseline",
       .kind = Option::Kind::value,
       .help = "Accept today's findings, and list them in this file",
       .value_name = "FILE"}});
  return command;
}

}  // namespace dtplan::cli
