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
              .confidence = std::max(confidence, certain_if(!about.site.session.script->guess)),
              .message = std::move(message),
              .object = about.name.text(),
              .span = span,
              .statement = about.defined ? about.site.statement : Span{}});
}

// A procedure's statements are met once for each run that reaches them.
void keep_one_for_each_fault(std::vector<Finding>& findings) {
  std::set<std::tuple<std::string, const SourceFile*, std::uint32_t, std::string>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    return !seen.emplace(finding.rule, finding.span.file, finding.span.begin, finding.message).second;
  });
}

}  // namespace

Finding& Check::error(Confidence confidence, const Object& about, Span span, std::string message) const {
  return report(*this, Severity::error, confidence, about, span, std::move(message));
}

Finding& Check::warning(Confidence confidence, const Object& about, Span span, std::string message) const {
  return report(*this, Severity::warning, confidence, about, span, std::move(message));
}

Finding& Check::note(Confidence confidence, const Object& about, Span span, std::string message) const {
  return report(*this, Severity::note, confidence, about, span, std::move(message));
}

const model::Table* Check::table(const Object& object) const {
  if (object.kind != Kind::dynamic_table) return nullptr;
  auto found = tables.find({object.span.file, object.span.begin, object.name.object});
  // Another file may have renamed it.
  if (found == tables.end()) found = tables.lower_bound({object.span.file, object.span.begin, ""});
  return found != tables.end() && found->second->span == object.span ? found->second : nullptr;
}

std::unordered_set<const Object*> tasks_above_unseen_work(const World& world) {
  std::vector<const Object*> pending;
  for (const Object* task : world.tasks) {
    if (world.run_of(*task)->is_opaque()) pending.push_back(task);
  }
  std::unordered_set<const Object*> found;
  while (!pending.empty()) {
    const Object* task = pending.back();
    pending.pop_back();
    if (found.insert(task).second) pending.append_range(task->task->parents);
  }
  return found;
}

bool is_remade(const Run& run, const Act& after, const Object& dependent) {
  return std::any_of(&after + 1, run.acts.data() + run.acts.size(), [&](const Act& act) {
    return act.removes() && std::ranges::contains(act.targets, &dependent, &Touch::object);
  });
}

std::string describe_days(double days) {
  return days >= 2 || days == 0 ? fmt("{} days", std::round(days * 10) / 10) : format_duration(days * seconds_per_day);
}

std::vector<Finding> check(const World& world, const catalog::Catalog& catalog, const model::Pipeline& pipeline,
                           const settings::Settings& settings) {
  TablesByPlace tables;
  for (const model::Table& table : pipeline.tables)
    tables.try_emplace({table.span.file, table.span.begin, table.name.object}, &table);
  std::vector<Finding> findings;
#define DTPLAN_RULE(name, id) \
  void name(const Check&);    \
  name(Check{world, catalog, tables, settings, findings, id});
#include "pipeline_rules.inc"
#undef DTPLAN_RULE
  keep_one_for_each_fault(findings);
  return findings;
}

}  // namespace dtplan::pipelines
