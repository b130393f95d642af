#include <new>

#include "analysis/analyzer.h"
#include "dtplan/detail/wire.h"

namespace dtplan::api {
namespace {

std::optional<Place> place_of(const Span& span) {
  if (!span) return std::nullopt;
  const Position start = span.file->position(span.begin);
  const Position end = span.file->position(span.end);
  return Place{span.file->path(), start.line, start.column, end.line, end.column};
}

Range range_of(const cost::Range& range) { return {range.low, range.expected, range.high}; }

// The casts rely on the public enums having the same order as the internal ones. tests/api checks that.
DynamicTable table_of(const analysis::Analysis& analysis, std::size_t index) {
  const model::Table& table = analysis.pipeline.tables[index];
  DynamicTable result{.project = table.project,
                      .name = table.name.text(),
                      .place = place_of(table.span),
                      .verdict = static_cast<Verdict>(table.outcome.verdict),
                      .confidence = static_cast<Confidence>(table.outcome.confidence),
                      .effective_lag_seconds = analysis.evaluation.demands[index].lag,
                      .credits_per_month = analysis.evaluation.plan.tables[index].credits.transform(range_of)};
  if (table.outcome.refresh_mode) result.refresh_mode = to_string(*table.outcome.refresh_mode);
  for (const model::Reason& reason : table.outcome.reasons) {
    Reason& added = result.reasons.emplace_back(reason.rule, reason.message, place_of(reason.span));
    for (const model::Hop& hop : reason.via) added.via.push_back(hop.name);
  }
  return result;
}

Plan plan_of(const analysis::Analysis& analysis) {
  Plan result{.credits_per_month = range_of(analysis.evaluation.plan.totals.credits),
              .failed_statements = analysis.coverage.failed};
  for (const std::size_t index : analysis.listed) result.dynamic_tables.push_back(table_of(analysis, index));
  for (const dtplan::Finding& finding : analysis.findings) {
    result.findings.push_back({finding.rule, static_cast<Severity>(finding.severity),
                               static_cast<Confidence>(finding.confidence), finding.message, finding.help,
                               finding.object, place_of(finding.span)});
  }
  return result;
}

detail::Reply answer(const Options& options) {
  try {
    return {.plan = plan_of(analysis::analyze({.input = {.paths = options.paths,
                                                         .variables = options.variables,
                                                         .target = options.target,
                                                         .jobs = options.jobs},
                                               .config = options.config}))};
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

}  // namespace
}  // namespace dtplan::api

char* dtplan_plan(const char* request) noexcept {
  using namespace dtplan::api;
  try {
    const std::string reply = detail::encode(answer(detail::decode<Options>(request)));
    char* bytes = new char[reply.size()];
    reply.copy(bytes, reply.size());
    return bytes;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void dtplan_free(char* reply) noexcept { delete[] reply; }
