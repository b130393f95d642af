#include <algorithm>
#include <set>

#include "base/text.h"
#include "change/fix/steps.h"
#include "change/fix/waiver.h"
#include "render/short_names.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/features.h"
#include "server/lsp/workspace_edit.h"

namespace dtplan::server::lsp {
namespace {

// Finding a fix takes at least one analysis, and an editor may ask about a whole file at once.
constexpr std::size_t most_findings_served = 8;

class ActionFinder {
 public:
  explicit ActionFinder(const Question& question)
      : question_(question),
        analysis_(question.analysis),
        names_(analysis_, {}),
        range_(question.places.span_at(*question.file, question.params.at("range").at("start"),
                                       question.params.at("range").at("end"))) {}

  Json find() {
    for (const Finding& finding : analysis_.findings) {
      if (is_in_range(finding.span) || is_in_range(way_out_to(finding))) findings_.push_back(&finding);
    }
    std::ranges::stable_sort(findings_, {}, &Finding::severity);
    findings_.resize(std::min(findings_.size(), most_findings_served));
    for (const std::size_t table : blocked_tables()) add_steps(table);
    for (const Finding* finding : findings_) add_waiver(*finding);
    return std::move(actions_);
  }

 private:
  using Steps = std::vector<const change::Step*>;

  // Compares lines, not columns: editors often send just the cursor, which may be anywhere on the finding's line.
  bool is_in_range(const Span& span) const {
    if (!question_.is_in_file(span)) return false;
    const auto line_of = [&](std::uint32_t offset) { return question_.file->position(offset).line; };
    return line_of(span.begin) <= line_of(range_.end) && line_of(range_.begin) <= line_of(span.end);
  }

  std::vector<std::size_t> blocked_tables() const {
    std::vector<std::size_t> tables;
    for (const std::size_t index : analysis_.listed) {
      const model::Table& table = analysis_.pipeline.tables[index];
      if (table.outcome.verdict == model::Verdict::incremental || tables.size() == most_findings_served) continue;
      const auto is_about_it = [&](const Finding* finding) { return finding->statement == table.statement; };
      if (is_in_range(table.span) || std::ranges::any_of(findings_, is_about_it)) tables.push_back(index);
    }
    return tables;
  }

  void add_steps(std::size_t table) {
    const change::Fixes fixes = change::find_fixes(analysis_, table);
    const change::Unblocking plan = change::plan_steps(analysis_, fixes);
    // Steps that fix a finding in the requested range come first.
    Steps steps(std::from_range, plan.steps | std::views::transform([](const change::Step& step) { return &step; }));
    const Steps all = steps;
    std::ranges::stable_partition(steps, [&](const change::Step* step) { return !mended_by({step}).empty(); });
    for (const change::Step* step : steps) {
      const Steps chosen = with_needs(plan, *step);
      const std::string others = chosen.size() > 1 ? fmt(", after {}", counted(chosen.size() - 1, "other step")) : "";
      add(names_.within(step->description) + others, chosen);
    }
    if (all.size() > 1 && with_needs(plan, *all.back()).size() < all.size()) {
      const model::Table& blocked = analysis_.pipeline.tables[table];
      add(fmt("Take all {} steps for `{}`", all.size(), names_(blocked.name, blocked.project)), all);
    }
  }

  static Steps with_needs(const change::Unblocking& plan, const change::Step& last) {
    std::set<std::size_t> numbers = {last.number};
    Steps steps;
    for (const change::Step& step : plan.steps | std::views::reverse) {
      if (!numbers.contains(step.number)) continue;
      numbers.insert_range(step.needs);
      steps.insert(steps.begin(), &step);
    }
    return steps;
  }

  Json mended_by(const Steps& steps) const {
    Json diagnostics = Json::array();
    for (const Finding* finding : findings_) {
      const auto mends = [&](const change::Fix* fix) { return fix->mends.contains({finding->object, finding->rule}); };
      if (std::ranges::any_of(steps, [&](const change::Step* step) { return std::ranges::any_of(step->fixes, mends); }))
        diagnostics.push_back(diagnostic_of(*finding, question_.places));
    }
    return diagnostics;
  }

  std::expected<Json, std::string> edit_for(const Steps& steps) const {
    WorkspaceEdit edit;
    for (const change::Step* step : steps) {
      if (step->delivery == change::Fix::Delivery::migration)
        return std::unexpected("it belongs in a new migration, which `dtplan unblock` prints");
      if (step->delivery == change::Fix::Delivery::by_hand)
        return std::unexpected("this SQL is generated; `dtplan unblock` prints what it should become");
      for (const change::Fix* fix : step->fixes) {
        if (fix->is_new_file) edit.created[question_.places.path_of(*fix->file)] = fix->text;
        if (!fix->is_new_file) edit.edits.push_back({fix->span, fix->text});
      }
    }
    // A copy, since Places caches file addresses and the fixes' files are freed first.
    Places places = question_.places;
    return to_json(edit, question_.client, places);
  }

  void add(std::string title, const Steps& steps) {
    std::vector<std::string> catches;
    for (const change::Step* step : steps) {
      if (!step->safe && !std::ranges::contains(catches, step->caveat)) catches.push_back(step->caveat);
    }
    if (!catches.empty()) title += fmt(" (not safe: {})", names_.within(join(catches, "; ")));
    Json mended = mended_by(steps);
    const bool is_preferred = catches.empty() && steps.size() == 1 && !mended.empty();
    offer({{"title", title}, {"diagnostics", std::move(mended)}, {"isPreferred", is_preferred}}, edit_for(steps));
  }

  void add_waiver(const Finding& finding) {
    const auto edit = change::waiver_for(analysis_, finding);
    if (!edit) return;
    offer({{"title", fmt("Allow {} here, with a reason", finding.rule)},
           {"diagnostics", Json::array({diagnostic_of(finding, question_.places)})}},
          to_json({.edits = {*edit}}, question_.client, question_.places));
  }

  void offer(Json action, std::expected<Json, std::string> edit) {
    if (!titles_.insert(action.at("title").get<std::string>()).second) return;
    if (!edit && !question_.client.can({"textDocument", "codeAction", "disabledSupport"})) return;
    action["kind"] = "quickfix";
    if (edit) action["edit"] = std::move(*edit);
    if (!edit) action["disabled"] = {{"reason", edit.error()}};
    actions_.push_back(std::move(action));
  }

  const Question& question_;
  const analysis::Analysis& analysis_;
  const render::ShortNames names_;
  const Span range_;
  std::vector<const Finding*> findings_;
  std::set<std::string> titles_;
  Json actions_ = Json::array();
};

}  // namespace

Json code_actions(const Question& question) {
  const Json& only = member(question.params, {"context", "only"});
  if (only.is_array() && std::find(only.begin(), only.end(), "quickfix") == only.end()) return Json::array();
  return ActionFinder(question).find();
}

}  // namespace dtplan::server::lsp
