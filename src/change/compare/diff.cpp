#include "change/compare/diff.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "analysis/gate.h"
#include "base/text.h"
#include "change/compare/findings.h"
#include "change/compare/hazards.h"
#include "change/compare/rebuilds.h"
#include "cost/rounding.h"

namespace dtplan::change {
namespace {

using enum TableChange::Kind;

std::vector<bool> listed_in(const analysis::Analysis& analysis) {
  std::vector<bool> listed(analysis.pipeline.tables.size());
  for (const std::size_t index : analysis.listed) listed[index] = true;
  return listed;
}

class Comparison {
 public:
  explicit Comparison(const Sides& sides)
      : before_(sides.before),
        after_(sides.after),
        deployment_(before_, after_),
        removals_(deployment_),
        sources_(source_changes(deployment_)),
        rebuilds_(rebuild_causes(deployment_, sources_)),
        diff_{.sides = sides, .assumptions = deployment_.assumptions()} {}

  Diff run() && {
    std::vector<Finding> hazards = deployment_.findings();
    find_broken_readers(deployment_, removals_, sources_, hazards);
    find_lost_change_tracking(deployment_, removals_, hazards);
    find_refused_steps(deployment_, hazards);
    find_refused_alterations(deployment_, hazards);
    find_stuck_modes(deployment_, hazards);
    find_lost_offsets(deployment_, hazards);
    grant_losers_ = find_lost_grants(deployment_, hazards);
    list_changes();
    keep_those_in_focus(hazards);
    diff_.credits_delta = cost::difference(after_.analysis.evaluation.plan.totals.credits,
                                           before_.analysis.evaluation.plan.totals.credits);
    check_increase(hazards);
    diff_.other_changes = other_changes(deployment_, removals_);
    weigh_findings(deployment_, std::move(hazards), diff_);
    diff_.deploys = outcome_of(deployment_, diff_);
    diff_.does_harm = std::ranges::any_of(
        diff_.findings, [](const Finding& finding) { return analysis::harm_of(finding).has_value(); });
    return std::move(diff_);
  }

 private:
  void list_changes() {
    const std::vector<bool> listed_before = listed_in(before_.analysis);
    const std::vector<bool> listed_after = listed_in(after_.analysis);
    std::set<const model::Table*> kept;
    std::map<const Object*, const Object*> successors;
    for (const Object* object : after_.live()) {
      successors[deployment_.planned(*object).origin] = object;
      const model::Table* is = after_.table(*object);
      if (!is || removals_.drops(*object)) continue;
      const Object* namesake = before_.named(object->name, *object, after_);
      const model::Table* was = namesake ? before_.table(*namesake) : nullptr;
      kept.insert(was);
      if (listed_after[after_.index_of(*is)] || (was && listed_before[before_.index_of(*was)]))
        compare_table(*object, *is, was);
    }
    for (const Object* object : before_.live()) {
      const model::Table* was = before_.table(*object);
      if (!was || kept.contains(was) || !listed_before[before_.index_of(*was)]) continue;
      diff_.changes.push_back(
          {.kind = removed, .before = before_.index_of(*was), .cause = removal_cause(*object, successors[object])});
    }
    std::ranges::sort(diff_.changes, {}, [&](const TableChange& change) {
      return std::tie(diff_.table(change).project, diff_.table(change).name);
    });
  }

  std::string removal_cause(const Object& object, const Object* successor) const {
    if (successor && removals_.drops(*successor)) return "it is dropped, though a file still defines it";
    if (successor && successor->name != object.name) return fmt("it is renamed to `{}`", successor->name.text());
    if (successor) return fmt("it becomes a {}", catalog::to_string(successor->kind));
    const Object* dropped = after_.catalog.index().find(object.kind, object.name, object.session.project).object;
    if (dropped && dropped->dropped) return "it is dropped";
    const bool lingers = !deployment_.drops(object) && deployment_of(object) != project::Deployment::versioned;
    return lingers ? "it is no longer defined, and refreshes in Snowflake until it is dropped there" : "it is dropped";
  }

  void compare_table(const Object& object, const model::Table& is, const model::Table* was) {
    const std::size_t index = after_.index_of(is);
    const PlannedChange& planned = deployment_.planned(object);
    const bool is_moved = planned.origin && planned.origin->name != object.name;
    TableChange change{.kind = added,
                       .after = index,
                       .cause = rebuilds_[index],
                       .reinitializes = !rebuilds_[index].empty(),
                       .loses_grants = grant_losers_.contains(object.id),
                       .is_withheld = planned.kind == PlannedChange::Kind::withheld};
    if (was) {
      change.before = before_.index_of(*was);
      change.edits = (is_moved || !planned.origin ? edits_between(before_, before_.object(was->object), after_, object)
                                                  : planned.edits)
                         .listed();
      change.kind = change.edits.empty() ? affected : modified;
      if (!planned.origin) change.cause = fmt("`{}` is built and takes its name", first_name_of(object).text());
      change.reinitializes |= !planned.origin;
    }
    if (change.cause.empty() && is_moved)
      change.cause = fmt("it was `{}`, and keeps its rows", planned.origin->name.text());
    if (change.cause.empty())
      change.cause = !was ? "it is new" : change.kind == modified ? planned.how : outside_cause(*was, is);
    if (was && change.kind == affected && !change.reinitializes && !differs(*was, is)) return;
    if (was && change.kind == affected && change.reinitializes && was->outcome.verdict != is.outcome.verdict)
      change.cause += "; its verdict changes because " + outside_cause(*was, is);
    if (was && change.kind == affected && !change.reinitializes && was->outcome.verdict == model::Verdict::full &&
        is.outcome.verdict == model::Verdict::incremental)
      change.cause += "; the deployed table stays FULL until it is created again";

    const bool is_first_build = !was && !is_moved;
    if (change.reinitializes || is_first_build)
      change.one_time_credits = after_.analysis.evaluation.plan.tables[index].first_build_credits;
    if (is_first_build && object.written->is_clone) {
      change.cause = "it is a clone, which may reinitialize at its first refresh";
      change.one_time_credits.low = 0;
    }
    diff_.one_time_credits += change.one_time_credits;
    diff_.changes.push_back(std::move(change));
  }

  bool differs(const model::Table& was, const model::Table& is) const {
    return was.outcome.verdict != is.outcome.verdict ||
           before_.analysis.evaluation.demands[before_.index_of(was)].lag !=
               after_.analysis.evaluation.demands[after_.index_of(is)].lag;
  }

  // Why a table's verdict or lag changed although its own definition did not.
  std::string outside_cause(const model::Table& was, const model::Table& is) const {
    if (was.outcome.verdict != is.outcome.verdict) {
      const bool cleared = is.outcome.verdict == model::Verdict::incremental || is.outcome.reasons.empty();
      const auto& reasons = (cleared ? was : is).outcome.reasons;
      if (reasons.empty()) return "what it reads has changed";
      const model::Reason& reason = reasons.front();
      const std::string where = reason.via.empty() ? "" : fmt("in `{}`, ", reason.via.back().name);
      return fmt("{}{}{}", cleared ? "this no longer holds: " : "", where, reason.message);
    }
    const auto& tables = after_.analysis.pipeline.tables;
    const schedule::Demand& demand = after_.analysis.evaluation.demands[after_.index_of(is)];
    if (demand.suspended_by) return fmt("`{}` is suspended", tables[*demand.suspended_by].name.text());
    return demand.lag_driver ? fmt("its lag follows that of `{}`", tables[*demand.lag_driver].name.text())
                             : "nothing triggers its refreshes any more";
  }

  // When PATHs select part of a larger project, drops the findings about tables outside them.
  void keep_those_in_focus(std::vector<Finding>& findings) const {
    if (after_.analysis.compilation->repository.focus.empty()) return;
    std::set<std::string> outside;
    const std::vector<bool> listed = listed_in(after_.analysis);
    for (const model::Table& table : after_.analysis.pipeline.tables) {
      if (!listed[after_.index_of(table)]) outside.insert(table.name.text());
    }
    std::erase_if(findings, [&](const Finding& finding) {
      return finding.rule != "reader-broken" && finding.rule != "change-tracking-lost" &&
             outside.contains(finding.object);
    });
  }

  void check_increase(std::vector<Finding>& findings) const {
    const auto& limit = after_.analysis.settings.budget.increase_credits_per_month;
    const cost::Range& delta = diff_.credits_delta;
    if (!limit || delta.expected <= limit->value + least_credits) return;
    Finding& finding = findings.emplace_back(Finding{
        .rule = "budget-increase-exceeded",
        .severity = Severity::error,
        .confidence = Confidence::likely,
        .message =
            fmt("this change adds about {} credits a month ({} to {}), and the budget at {} allows an increase of {}",
                cost::rounded(delta.expected), cost::rounded(delta.low), cost::rounded(delta.high), limit->place,
                limit->value)});
    const auto rise = [&](const TableChange& change) {
      const auto credits = [](const Side& side, std::optional<std::size_t> index) {
        return index ? side.analysis.evaluation.plan.expected.tables[*index].credits : 0;
      };
      return credits(after_, change.after) - credits(before_, change.before);
    };
    const auto steepest = std::ranges::max_element(diff_.changes, {}, rise);
    if (steepest == diff_.changes.end() || rise(*steepest) <= 0) return;
    finding.object = diff_.table(*steepest).name.text();
    finding.span = diff_.table(*steepest).span;
    finding.label = "this table's cost grows most";
  }

  Side before_;
  Side after_;
  Deployment deployment_;
  Removals removals_;
  SourceChanges sources_;
  std::vector<std::string> rebuilds_;
  std::set<std::size_t> grant_losers_;
  Diff diff_;
};

}  // namespace

std::string_view to_string(TableChange::Kind kind) {
  return std::array{"added", "removed", "modified", "affected"}[static_cast<std::size_t>(kind)];
}

std::string_view to_string(Deploys deploys) {
  return std::array{"succeeds", "fails", "unknown"}[static_cast<std::size_t>(deploys)];
}

Diff compare(const Sides& sides) { return Comparison(sides).run(); }

}  // namespace dtplan::change
