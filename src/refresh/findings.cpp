#include "refresh/findings.h"

#include <algorithm>
#include <map>
#include <set>

#include "refresh/registry.h"

namespace dtplan::refresh {
namespace {

using model::Obstacle;
using model::Verdict;

bool has_reason(const model::Table& table, Obstacle obstacle) {
  return std::ranges::contains(table.outcome.reasons, obstacle, &model::Reason::obstacle);
}

bool falls_back_to_full(const model::Table& table) {
  return table.outcome.verdict == Verdict::full && table.declared_mode == model::Mode::automatic;
}

// Finds the AUTO tables that are FULL only because an upstream table is. A table with several such causes is listed
// under the first one that claims it.
class Spread {
 public:
  explicit Spread(const model::Pipeline& pipeline)
      : readers_(pipeline.tables.size()), claimed_(pipeline.tables.size()) {
    for (std::size_t i = 0; i < pipeline.tables.size(); ++i) {
      const model::Table& table = pipeline.tables[i];
      const bool has_own_cause = has_reason(table, Obstacle::blocker) || has_reason(table, Obstacle::complex);
      if (!falls_back_to_full(table) || table.superseded || has_own_cause) continue;
      for (const model::Reason& reason : table.outcome.reasons) {
        if (reason.upstream) readers_[*reason.upstream].push_back(i);
      }
    }
  }

  std::vector<std::size_t> claim_below(std::size_t root) {
    std::vector<std::size_t> below = {root};
    for (std::size_t i = 0; i < below.size(); ++i) {
      for (const std::size_t reader : readers_[below[i]]) {
        if (!claimed_[reader]) below.push_back(reader);
        claimed_[reader] = true;
      }
    }
    below.erase(below.begin());
    return below;
  }

 private:
  std::vector<std::vector<std::size_t>> readers_;
  std::vector<bool> claimed_;
};

// Why this AUTO table is FULL. Null if it only inherits FULL from another AUTO table, whose finding covers it.
std::optional<Obstacle> root_cause(const model::Pipeline& pipeline, const model::Table& table) {
  if (has_reason(table, Obstacle::blocker)) return Obstacle::blocker;
  if (!has_reason(table, Obstacle::upstream)) return Obstacle::complex;
  const auto has_its_own_finding = [&](const model::Reason& reason) {
    return reason.upstream && falls_back_to_full(pipeline.tables[*reason.upstream]);
  };
  if (std::ranges::none_of(table.outcome.reasons, has_its_own_finding)) return Obstacle::upstream;
  return has_reason(table, Obstacle::complex) ? std::optional(Obstacle::complex) : std::nullopt;
}

// Adds one finding per rule, at the reason with the highest confidence. The rule's other places go into `also`.
template <typename Wanted>
void report(const model::Table& table, std::span<const model::Reason> reasons, Wanted wanted, Severity severity,
            std::string_view consequence, std::vector<Finding>& findings) {
  std::vector<const model::Reason*> chosen;
  for (const model::Reason& reason : reasons) {
    if (wanted(reason)) chosen.push_back(&reason);
  }
  std::ranges::stable_sort(chosen, {}, &model::Reason::confidence);
  const std::size_t first = findings.size();
  for (const model::Reason* reason : chosen) {
    const auto earlier = std::span(findings).subspan(first);
    if (const auto same = std::ranges::find(earlier, reason->rule, &Finding::rule); same != earlier.end()) {
      same->also.push_back({reason->span, reason->message});
      continue;
    }
    const std::string name = table.name.text();
    findings.push_back({.rule = reason->rule,
                        .severity = severity,
                        .confidence = reason->confidence,
                        .message = fmt("`{}` {}: {}", name, consequence, reason->message),
                        .object = name,
                        .span = reason->span,
                        .trail = trail(table, *reason),
                        .statement = table.statement});
  }
}

void report_table(const model::Pipeline& pipeline, std::size_t index, Spread& spread, std::vector<Finding>& findings) {
  const model::Table& table = pipeline.tables[index];
  const auto& reasons = table.outcome.reasons;
  const auto of_kind = [](Obstacle obstacle) {
    return [=](const model::Reason& reason) { return reason.obstacle == obstacle; };
  };
  switch (table.outcome.verdict) {
    case Verdict::rejected: {
      const bool may_be_full = table.declared_mode == model::Mode::automatic ||
                               table.declared_mode == model::Mode::full || !table.declared_mode;
      const auto rejects = [&](const model::Reason& reason) {
        return reason.obstacle == Obstacle::forbidden || !may_be_full;
      };
      // An incremental mode certainly rejects CURRENT_USER. The only doubt is whether FULL accepts it.
      const auto is_sure = [&](const model::Reason& reason) {
        return !reason.is_unsettled || (!may_be_full && reason.rule == "session-function");
      };
      std::set<std::string_view> sure_rules;
      for (const model::Reason& reason : reasons) {
        if (rejects(reason) && is_sure(reason)) sure_rules.insert(reason.rule);
      }
      const auto will = [&](const model::Reason& reason) {
        return rejects(reason) && sure_rules.contains(reason.rule);
      };
      const auto may = [&](const model::Reason& reason) { return rejects(reason) && !will(reason); };
      report(table, reasons, will, Severity::error, "will be rejected", findings);
      const std::size_t first = findings.size();
      report(table, reasons, may, Severity::warning, "may be rejected", findings);
      for (Finding& finding : std::span(findings).subspan(first)) finding.is_unsettled = true;
      break;
    }
    case Verdict::full: {
      const auto cause = falls_back_to_full(table) ? root_cause(pipeline, table) : std::nullopt;
      if (!cause) break;
      const std::size_t first = findings.size();
      report(table, reasons, of_kind(*cause), Severity::warning, "will refresh in FULL mode", findings);
      for (const std::size_t below : spread.claim_below(index))
        findings[first].affected.push_back(pipeline.tables[below].name.text());
      break;
    }
    case Verdict::unknown: {
      const auto is_own = [](const model::Reason& reason) {
        return reason.obstacle == Obstacle::unknown && !reason.upstream;
      };
      report(table, reasons, is_own, Severity::warning, "has no verdict", findings);
      break;
    }
    case Verdict::incremental: {
      // Leave out three kinds of doubt. Whether AUTO finds the query complex is shown only in the plan. Upstream tables
      // and guessed template conditions have their own findings.
      const auto is_own = [](const model::Reason& reason) {
        return !reason.upstream && reason.rule != "complex-query" && reason.rule != "definition-unknown";
      };
      report(table, reasons, is_own, Severity::note, "is only likely to be incremental", findings);
      report(table, table.obstacles, of_kind(Obstacle::slow), Severity::note, "may refresh slowly", findings);
      break;
    }
  }
}

// A fault in a view is one error, however many tables read the view.
void merge_errors_at_one_place(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, const SourceFile*, std::uint32_t>, std::size_t> first;
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    if (finding.severity == Severity::error && !finding.statement.contains(finding.span) && !finding.trail.empty()) {
      const auto [entry, is_new] =
          first.try_emplace({finding.rule, finding.span.file, finding.span.begin}, merged.size());
      if (!is_new) {
        merged[entry->second].affected.push_back(std::move(finding.object));
        continue;
      }
    }
    merged.push_back(std::move(finding));
  }
  findings = std::move(merged);
}

}  // namespace

std::vector<Label> trail(const model::Table& table, const model::Reason& reason) {
  std::vector<Label> labels;
  const bool depends_on_mode = reason.obstacle == Obstacle::blocker || reason.obstacle == Obstacle::upstream ||
                               reason.obstacle == Obstacle::complex;
  if (depends_on_mode && table.mode_span && table.declared_mode != model::Mode::full) {
    labels.push_back({table.mode_span, table.declared_mode == model::Mode::automatic ? "resolves to FULL"
                                                                                     : "asks for incremental refresh"});
  }
  for (const model::Hop& hop : reason.via)
    labels.push_back({hop.reference, fmt("{} `{}`", hop.is_function ? "uses" : "reads the view", hop.name)});
  return labels;
}

std::vector<std::size_t> dragged_into_full(const model::Pipeline& pipeline, std::size_t root) {
  return Spread(pipeline).claim_below(root);
}

std::vector<Finding> findings(const model::Pipeline& pipeline, const catalog::Catalog& catalog) {
  std::vector<Finding> found;
  Spread spread(pipeline);
  std::vector<const model::Table*> tables(catalog.id_limit());
  for (std::size_t i = 0; i < pipeline.tables.size(); ++i) {
    report_table(pipeline, i, spread, found);
    tables[pipeline.tables[i].object] = &pipeline.tables[i];
  }
  merge_errors_at_one_place(found);
  // Skip a view's compile error if a table that reads the view has already reported it.
  std::set<std::tuple<std::string_view, const SourceFile*, std::uint32_t>> told;
  for (const Finding& finding : pipeline.compile_errors.empty() ? std::span<const Finding>() : found)
    told.emplace(finding.rule, finding.span.file, finding.span.begin);
  std::vector<Finding> untold;
  for (const Finding& error : pipeline.compile_errors) {
    if (!told.contains({error.rule, error.span.file, error.span.begin})) untold.push_back(error);
  }
  found.append_range(untold);
  run_usage_rules({.catalog = catalog, .findings = found, .tables = tables});
  return found;
}

}  // namespace dtplan::refresh
