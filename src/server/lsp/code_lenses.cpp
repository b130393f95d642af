#include <algorithm>
#include <set>

#include "analysis/compilation.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "model/tasks.h"
#include "render/plan/table_view.h"
#include "server/lsp/features.h"

namespace dtplan::server::lsp {
namespace {

std::string credits_clause(const std::optional<cost::Range>& credits) {
  if (!credits || credits->high == 0) return "";
  return fmt(", about {} credits a month", cost::rounded(credits->expected));
}

std::string table_lens(const render::TableView& view) {
  if (view.table.superseded) return view.mode().text + ", but dtplan uses another definition of this table";
  if (view.table.outcome.verdict == model::Verdict::rejected) return view.mode().text;
  std::string schedule = "no known schedule";
  if (view.timing.runs) {
    schedule = "every " + cost::rounded_time(view.timing.rhythm.interval);
  } else if (view.demand.trigger == schedule::Trigger::nothing) {
    schedule = "never refreshes";
  } else if (view.state() != "active") {
    schedule = view.state();
  }
  return fmt("{}, {}{}{}", view.mode().text, schedule, view.plan.meets_target == false ? ", misses its target" : "",
             credits_clause(view.plan.credits));
}

std::string task_lens(const model::Task& task, const std::optional<cost::Range>& credits) {
  if (task.state == model::State::suspended) return "Suspended";
  if (task.state == model::State::dropped) return "Dropped";
  if (!task.runs()) return "No known schedule";
  return (task.every_seconds ? "Every " + cost::rounded_time(*task.every_seconds) : "When its stream has data") +
         credits_clause(credits);
}

struct ViewReaders {
  std::size_t all = 0;
  std::size_t full = 0;
};

// How many dynamic tables read each view, indexed by catalog id.
std::vector<ViewReaders> readers_of_views(const analysis::Analysis& analysis) {
  std::vector<ViewReaders> readers(analysis.compilation->catalog.id_limit());
  for (const std::size_t index : analysis.listed) {
    const model::Table& table = analysis.pipeline.tables[index];
    const std::vector<std::size_t> read = analysis.pipeline.dependencies_of(table);
    for (const std::size_t id : std::set(read.begin(), read.end())) {
      ++readers[id].all;
      readers[id].full += table.outcome.verdict == model::Verdict::full ? 1 : 0;
    }
  }
  return readers;
}

}  // namespace

Json code_lenses(const Question& question) {
  const analysis::Analysis& analysis = question.analysis;
  std::vector<std::pair<Span, std::string>> lenses;
  const auto start_of = [&](const Span& statement, const Span& name) {
    const Span& span = question.is_in_file(statement) ? statement : name;
    return question.is_in_file(span) ? Span{span.file, span.begin, span.begin} : Span{};
  };
  for (std::size_t i = 0; i < analysis.pipeline.tables.size(); ++i) {
    const model::Table& table = analysis.pipeline.tables[i];
    if (const Span at = start_of(table.statement, table.span)) lenses.emplace_back(at, table_lens({analysis, i}));
  }
  const auto& tasks = model::tasks_of(analysis.pipeline).all;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (const Span at = start_of(tasks[i].statement, tasks[i].span))
      lenses.emplace_back(at, task_lens(tasks[i], analysis.evaluation.plan.task_credits[i]));
  }
  std::vector<ViewReaders> readers;
  for (const catalog::Object* object : analysis.compilation->catalog.objects()) {
    const Span at = object->kind == catalog::Kind::view ? start_of(object->statement, object->span) : Span{};
    if (at && readers.empty()) readers = readers_of_views(analysis);
    if (!at || readers[object->id].all == 0) continue;
    const auto [all, full] = readers[object->id];
    lenses.emplace_back(at, fmt("Read by {}{}", counted(all, "dynamic table"), full > 0 ? fmt(", {} FULL", full) : ""));
  }
  std::ranges::stable_sort(lenses, {}, [](const auto& lens) { return lens.first.begin; });
  Json answer = Json::array();
  for (const auto& [at, title] : lenses)
    answer.push_back({{"range", question.places.range(at)}, {"command", {{"title", title}, {"command", ""}}}});
  return answer;
}

}  // namespace dtplan::server::lsp
