#include "pipelines/rule.h"

#include <cmath>

#include "base/duration.h"
#include "pipelines/check.h"

namespace dtplan::pipelines {
namespace {

Finding& report(const Check& check, Severity severity, Confidence confidence, const Object& about, Span span,
                std::string message) {
  return check.findings.emplace_back(
      Finding{.rule = std::string(check.rule),
              .severity = severity,
              .confidence = std::max(confidence, certain_if(!about.session.script->guess)),
              .message = std::move(message),
              .object = about.name.text(),
              .span = span,
              .statement = about.defined ? about.statement : Span{}});
}

// Removes duplicates. A procedure is traced once for each caller, so a fault in it is found several times.
void keep_one_for_each_fault(std::vector<Finding>& findings) {
  std::set<std::tuple<std::string, const SourceFile*, std::uint32_t, std::string>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    return !seen.emplace(finding.rule, finding.span.file, finding.span.begin, finding.message).second;
  });
}

}  // namespace

Finding& Check::error(Confidence confidence, const Object& about, Span span, std::string message) const {
  return error_if(true, confidence, about, span, std::move(message));
}

Finding& Check::error_if(bool is_settled, Confidence confidence, const Object& about, Span span,
                         std::string message) const {
  if (is_settled && !about.session.script->guess)
    return report(*this, Severity::error, confidence, about, span, std::move(message));
  Finding& finding = warning(likely, about, span, std::move(message));
  finding.is_unsettled = true;
  return finding;
}

Finding& Check::warning(Confidence confidence, const Object& about, Span span, std::string message) const {
  return report(*this, Severity::warning, confidence, about, span, std::move(message));
}

Finding& Check::note(Confidence confidence, const Object& about, Span span, std::string message) const {
  return report(*this, Severity::note, confidence, about, span, std::move(message));
}

const model::Table* Check::table(const Object& object) const {
  const auto found = tables.find(object.id);
  return found == tables.end() ? nullptr : found->second;
}

std::unordered_set<const Object*> tasks_above_unseen_work(const Dataflow& dataflow) {
  const catalog::Catalog& catalog = dataflow.catalog;
  std::vector<std::size_t> opaque;
  for (const Object* task : catalog.tasks()) {
    if (dataflow.run_of(*task)->is_opaque()) opaque.push_back(task->id);
  }
  std::unordered_set<const Object*> found;
  for (const std::size_t id : catalog.graph().reach(opaque, {catalog::Graph::Direction::upstream, Edge::Kind::parent}))
    found.insert(&catalog.all()[id]);
  return found;
}

bool is_remade(const Run& run, const Step& after, const Object& dependent) {
  return std::any_of(&after + 1, run.steps.data() + run.steps.size(), [&](const Step& step) {
    return step.removes() && std::ranges::contains(step.targets, &dependent, &Access::object);
  });
}

std::string describe_days(double days) {
  return days >= 2 || days == 0 ? fmt("{} days", std::round(days * 10) / 10) : format_duration(days * seconds_per_day);
}

std::vector<Finding> check(const Dataflow& dataflow, const model::Pipeline& pipeline,
                           const settings::Settings& settings) {
  TablesByObject tables;
  for (const model::Table& table : pipeline.tables) tables.emplace(table.object, &table);
  std::vector<Finding> findings;
#define DTPLAN_RULE(name, id) \
  void name(const Check&);    \
  name(Check{dataflow, dataflow.catalog, tables, settings, findings, id});
#include "pipeline_rules.inc"
#undef DTPLAN_RULE
  keep_one_for_each_fault(findings);
  return findings;
}

}  // namespace dtplan::pipelines
