#include <algorithm>

#include "analysis/gate.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/change/unblock.h"
#include "render/optimize/advice.h"
#include "render/report/objects.h"

// What the reader may act on: risks, savings and the steps out of FULL.
namespace dtplan::render {
namespace {

using analysis::Analysis;

struct Risk {
  const Finding* finding = nullptr;
  std::optional<std::size_t> node;
  double credits = 0;  // of the finding's object and of the tables that it affects
};

std::vector<Risk> ranked_risks(const Analysis& analysis, const ReportObjects& objects) {
  FlatMap<std::string, double> warehouses;
  for (std::size_t i = 0; i < analysis.pipeline.warehouses.size(); ++i)
    warehouses[analysis.evaluation.inputs.warehouses[i].name] = analysis.evaluation.plan.expected.warehouses[i].credits;
  const auto credits_of = [&](std::optional<std::size_t> node) {
    return node ? objects.nodes[*node].credits.value_or(cost::Range{}).expected : 0;
  };
  std::vector<Risk> risks;
  for (const Finding& finding : analysis.findings) {
    Risk& risk = risks.emplace_back(&finding, objects.node_of(finding));
    risk.credits = risk.node ? credits_of(risk.node) : warehouses[finding.object];
    for (const std::string& name : finding.affected) risk.credits += credits_of(objects.node_of({.object = name}));
  }
  std::ranges::stable_sort(risks, {}, [](const Risk& risk) {
    const auto harm = analysis::harm_of(*risk.finding);
    return std::tuple(risk.finding->severity, harm != Harm::loss, !harm, -risk.credits);
  });
  return risks;
}

Json risk_json(const Risk& risk, const ReportObjects& objects) {
  const auto& [finding, node, credits] = risk;
  return object_of(
      {{"severity", to_string(finding->severity)},
       {"node", node},
       {"message", objects.names.within(finding->message, node ? objects.nodes[*node].project : "")},
       {"help", finding->help},
       {"source", fmt("{}, {}. {}", finding->rule, to_string(finding->confidence), place_text(finding->span))},
       {"stake",
        credits >= 0.005 ? fmt("The objects that it affects cost {} credits a month.", cost::rounded(credits)) : ""}});
}

// The project whose tables the change edits. Empty if it edits a warehouse, or tables of several projects.
std::string_view project_of(const Analysis& analysis, const optimize::Change& change) {
  std::set<std::string_view> projects;
  for (const optimize::Edit& edit : change.edits)
    projects.insert(edit.is_of_warehouse() ? std::string_view() : analysis.pipeline.tables[edit.object].project);
  return projects.size() == 1 ? *projects.begin() : "";
}

Json savings_json(const Analysis& analysis, const ShortNames& names, std::span<const optimize::Change> changes) {
  const auto dollars = [&](const optimize::Change* change) {
    return dollars_saved(analysis, change->credits, change->storage_bytes);
  };
  std::vector<const optimize::Change*> dearest_first;
  dearest_first.reserve(changes.size());
  for (const optimize::Change& change : changes) dearest_first.push_back(&change);
  std::ranges::stable_sort(dearest_first, std::greater(), dollars);
  return array_of(dearest_first, [&](const optimize::Change* change) {
    const std::string amount = cost::rounded_money(dollars(change));
    const std::string alone = dollars_saved_alone(analysis, *change).transform(cost::rounded_money).value_or(amount);
    const std::string_view project = project_of(analysis, *change);
    return object_of({{"title", names.within(change->title, project)},
                      {"amount", amount},
                      {"alone", alone == amount ? "" : alone},
                      {"saving", saving_text(analysis, *change)},
                      {"sql", join(change->statements, "\n")},
                      {"catch", names.within(change->caveat, project)}});
  });
}

// The command that applies the step, with every earlier step that it needs.
std::string step_command(const change::Unblocking& plan, const change::Step& step) {
  std::set<std::size_t> numbers = {step.number};
  for (std::size_t number = step.number; number > 0; --number) {
    if (!numbers.contains(number)) continue;
    numbers.insert_range(plan.steps[number - 1].needs);
    if (number == *numbers.begin()) break;
  }
  std::vector<std::string> words;
  words.reserve(numbers.size());
  for (const std::size_t number : numbers) words.push_back(std::to_string(number));
  return "dtplan unblock --steps " + join(words, ",");
}

void write_steps(JsonStream& data, const change::Unblocking& plan, const ShortNames& names) {
  const auto table_name = [&](std::size_t index) {
    return names(plan.analysis.pipeline.tables[index].name, plan.analysis.pipeline.tables[index].project);
  };
  data.open("unblocking", Json::object());
  data.add({{"headline", unblock_headline(plan)}});
  data.add_array("steps", plan.steps, [&](const change::Step& step) {
    return object_of({{"description", names.within(step.description, step.fixes.front()->subject.first)},
                      {"gain", step_gain_text(step)},
                      {"safe", step.safe},
                      {"catch", step.caveat},
                      {"frees", array_of(step.frees, table_name)},
                      {"command", step_command(plan, step)}});
  });
  data.add_array("remaining", plan.remaining, [&](const change::StillFull& still) {
    return Json::array({names(still.table->name, still.table->project), names.within(still.why, still.table->project)});
  });
  data.close();
}

}  // namespace

void write_actions(JsonStream& data, const Report& report, const ReportObjects& objects) {
  const Analysis& analysis = report.plan.analysis;
  data.add_array("risks", ranked_risks(analysis, objects), [&](const Risk& risk) { return risk_json(risk, objects); });
  data.add({{"savings", savings_json(analysis, objects.names, report.advice.changes)},
            {"trade_offs", savings_json(analysis, objects.names, report.advice.trade_offs)},
            {"cut_short", report.advice.cut_short}});
  write_steps(data, report.steps, objects.names);
}

}  // namespace dtplan::render
