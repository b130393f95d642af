#include "analysis/conversions.h"

#include <algorithm>

#include "analysis/compilation.h"
#include "analysis/ddl/added_errors.h"
#include "analysis/ddl/comment.h"
#include "analysis/ddl/conversion_script.h"
#include "analysis/subjects.h"
#include "base/duration.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "model/tasks.h"
#include "pipelines/convert/lost_rows.h"
#include "pipelines/retention.h"
#include "refresh/decide.h"
#include "refresh/findings.h"

namespace dtplan::analysis {
namespace {

using ddl::unnamed_warehouse;

// The CREATE that the trial analyses. The one shown to the user comes from ddl::script_for.
std::string create_statement(const Analysis& analysis, const Offer& offer, const model::Task& task, const Name& name) {
  const pipelines::Conversion& conversion = offer.conversion;
  const pipelines::Dataflow& dataflow = analysis.compilation->dataflow;
  std::vector<std::string> columns;
  columns.reserve(conversion.columns.size());
  for (const std::string& column : conversion.columns) columns.push_back(quote_identifier(column));
  const bool is_transient = dataflow.catalog.is_transient(pipelines::definition_of(*conversion.target, dataflow));
  return fmt(
      "CREATE {}DYNAMIC TABLE {}{}\n  TARGET_LAG = '{}' WAREHOUSE = {}{} AS\n{};", is_transient ? "TRANSIENT " : "",
      name.text(), columns.empty() ? "" : " (" + join(columns, ", ") + ")", format_duration(conversion.lag_seconds),
      task.warehouse ? quote_identifier(analysis.pipeline.warehouses[*task.warehouse].name)
                     : std::string(unnamed_warehouse),
      offer.refresh_mode ? fmt(" REFRESH_MODE = {}", to_string(*offer.refresh_mode)) : "", trim(conversion.query));
}

// The project with every offered dynamic table added, either under an unused name or in place of the task's target.
class Trial {
 public:
  Trial(const Analysis& analysis, const std::vector<Fit>& fits, bool in_place) {
    const auto& tasks = model::tasks_of(analysis.pipeline).all;
    for (std::size_t i = 0; i < fits.size(); ++i) {
      if (!fits[i]) continue;
      const pipelines::Conversion& conversion = fits[i]->conversion;
      Name name = conversion.target->name;
      if (!in_place) name.object = name_for(i);
      added_.push_back(
          {.project = conversion.task->session.project,
           .text = std::make_shared<const SourceFile>("", create_statement(analysis, *fits[i], tasks[i], name)),
           .deployment = project::Deployment::dump});
    }
    Extension extended(*analysis.compilation, added_, analysis.settings);
    pipeline_ = std::move(extended.pipeline);
    decide();
    // AUTO gives up on some queries that Snowflake can refresh incrementally when it is told to.
    for (std::size_t i = 0; i < pipeline_.tables.size(); ++i) {
      model::Table& table = pipeline_.tables[i];
      if (!table.name.object.starts_with("$TRIAL")) continue;
      tables_.emplace(table.name.object, i);
      if (table.outcome.verdict == model::Verdict::full && table.outcome.could_be_incremental)
        table.declared_mode = model::Mode::adaptive;
    }
    decide();
    if (in_place) {
      errors_ = ddl::added_errors(refresh::findings(analysis.pipeline, analysis.compilation->catalog),
                                  refresh::findings(pipeline_, extended.catalog));
    }
  }

  const std::vector<Finding>& errors() const { return errors_; }  // only those that the new tables cause
  const model::Pipeline& pipeline() const { return pipeline_; }
  const model::Table* table_for(std::size_t task) const {
    const auto found = tables_.find(name_for(task));
    return found == tables_.end() ? nullptr : &pipeline_.tables[found->second];
  }

 private:
  static std::string name_for(std::size_t task) { return fmt("$TRIAL{}", task); }

  void decide() {
    schedule::ReasonsByTable reasons(pipeline_.tables.size());
    const schedule::Graph graph = schedule::build_graph(pipeline_, reasons);
    schedule::check_lags(pipeline_, graph, reasons);
    refresh::decide(pipeline_, graph.order, reasons);
  }

  std::vector<AddedScript> added_;
  model::Pipeline pipeline_;
  std::vector<Finding> errors_;
  std::map<std::string, std::size_t> tables_;
};

// Prices one task or one dynamic table as if it were alone on its warehouse, treating all its inputs as sources.
class IsolatedPricing {
 public:
  IsolatedPricing(const Analysis& analysis, const std::map<Name, std::size_t>& sources, const model::Task& task)
      : analysis_(analysis), sources_(sources) {
    const cost::Inputs& all = analysis.evaluation.inputs;
    inputs_.account = all.account;
    inputs_.model = all.model;
    inputs_.growth = all.growth;
    inputs_.warehouses = {all.warehouses[task.warehouse.value_or(all.warehouses.size() - 1)], {}};
    pipeline_.warehouses.resize(1);
  }

  std::optional<cost::Range> price(model::Table table, const model::Pipeline& owner) {
    for (model::Input& input : table.inputs) input = adopt(input, owner);
    table.warehouse = 0;
    pipeline_.tables.push_back(std::move(table));
    inputs_.tables = cost::TableSettings(1);
    return plan().tables.front().credits;
  }

  std::optional<cost::Range> price(model::Task task, const settings::Task& known) {
    const auto& all = model::tasks_of(analysis_.pipeline).all;
    if (task.gates.empty()) task.gates = all[task.root].gates;
    for (auto* inputs : {&task.gates, &task.changes, &task.scans}) {
      for (model::Input& input : *inputs) input = adopt(input, analysis_.pipeline);
    }
    for (model::Task::Write& write : task.writes)
      write.source = adopt({.index = write.source}, analysis_.pipeline).index;
    task.state = model::State::active;
    task.parents.clear();
    task.root = 0;
    if (task.warehouse) task.warehouse = 0;
    inputs_.tasks = {known};
    pipeline_.tasks = std::make_shared<const model::Tasks>(
        model::Tasks{{std::move(task)}, {0}, std::vector<std::optional<model::Stored>>(pipeline_.sources.size())});
    return plan().task_credits.front();
  }

 private:
  model::Input adopt(const model::Input& input, const model::Pipeline& owner) {
    const bool is_source = input.kind == model::Input::Kind::source;
    const Name& name = is_source ? owner.sources[input.index].name : owner.tables[input.index].name;
    const auto known = sources_.find(name);
    inputs_.sources.push_back(known == sources_.end() ? settings::Source()
                                                      : analysis_.evaluation.inputs.sources[known->second]);
    pipeline_.sources.push_back({name});
    return {.index = pipeline_.sources.size() - 1};
  }

  cost::Plan plan() const {
    schedule::ReasonsByTable reasons(pipeline_.tables.size());
    const schedule::Graph graph = schedule::build_graph(pipeline_, reasons);
    const auto demands = schedule::propagate_lags(pipeline_, graph, cost::cadences(pipeline_, inputs_));
    return cost::make_plan({pipeline_, graph, demands, inputs_});
  }

  const Analysis& analysis_;
  const std::map<Name, std::size_t>& sources_;
  model::Pipeline pipeline_;
  cost::Inputs inputs_;
};

// Withdraws offers that would cause errors. Reading a dynamic table has stricter rules (lag, mode, no cycles) than
// reading a plain table, and a dynamic table accepts fewer statements.
void withhold_errors(const Analysis& analysis, std::vector<Fit>& fits) {
  std::set<Name> accepted;
  for (const model::Table& table : analysis.pipeline.tables) {
    if (table.outcome.verdict != model::Verdict::rejected) accepted.insert(table.name);
  }
  std::map<Name, Fit*> targets;
  for (Fit& fit : fits) {
    if (fit) targets[fit->conversion.target->name] = &fit;
  }
  if (targets.empty()) return;
  const Trial trial(analysis, fits, true);
  const auto& tables = trial.pipeline().tables;
  for (const model::Table& table : tables) {
    if (table.outcome.verdict != model::Verdict::rejected ||
        !(accepted.contains(table.name) || targets.contains(table.name)))
      continue;
    std::set<const model::Table*> seen = {&table};
    for (std::vector above = {&table}; !above.empty();) {
      const model::Table& one = *above.back();
      above.pop_back();
      if (const auto target = targets.find(one.name); target != targets.end() && *target->second) {
        *target->second = std::unexpected(
            fmt("Snowflake would then reject `{}`: {}", table.name.text(), table.outcome.reasons.front().message));
      }
      for (const model::Input& input : one.inputs) {
        if (input.kind == model::Input::Kind::dynamic_table && seen.insert(&tables[input.index]).second)
          above.push_back(&tables[input.index]);
      }
    }
  }
  for (const Finding& error : trial.errors()) {
    const auto is_about = [&](const Name& name) {
      return error.object == name.text() || error.message.contains('`' + name.text() + '`');
    };
    const auto is_rejected = [&](const model::Table& table) {
      return table.outcome.verdict == model::Verdict::rejected && table.name.text() == error.object;
    };
    if (std::ranges::any_of(tables, is_rejected)) continue;
    const bool is_placed = std::ranges::any_of(targets, [&](const auto& target) { return is_about(target.first); });
    for (const auto& [name, fit] : targets) {
      if (*fit && (!is_placed || is_about(name))) *fit = std::unexpected("it would add an error: " + error.message);
    }
  }
}

void judge(const Analysis& analysis, std::vector<Fit>& fits) {
  const Trial trial(analysis, fits, false);
  const ddl::Spelling spelling(analysis.compilation->scripts);
  const ddl::Additions additions(analysis.compilation->scripts, spelling, analysis.compilation->dataflow);
  std::map<Name, std::size_t> sources;
  for (std::size_t i = 0; i < analysis.pipeline.sources.size(); ++i)
    sources.emplace(analysis.pipeline.sources[i].name, i);
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (!fits[i]) continue;
    const model::Table* table = trial.table_for(i);
    const std::string first_reason =
        table && !table->outcome.reasons.empty() ? table->outcome.reasons.front().message : "";
    if (table && table->operators.empty()) {
      fits[i] = std::unexpected("its query could not be turned into a dynamic table: " + first_reason);
      continue;
    }
    if (!table || table->outcome.verdict == model::Verdict::rejected) {
      fits[i] = std::unexpected("Snowflake would reject its query in a dynamic table: " + first_reason);
      continue;
    }
    const model::Task& task = model::tasks_of(analysis.pipeline).all[i];
    Offer& offer = *fits[i];
    const auto script = ddl::script_for(offer.conversion, analysis.compilation->dataflow,
                                        analysis.compilation->resolved, spelling, additions);
    if (!script) {
      fits[i] = std::unexpected(script.error());
      continue;
    }
    offer.verdict = table->outcome.verdict;
    offer.refresh_mode = table->outcome.refresh_mode;
    offer.confidence = table->outcome.confidence;
    if (offer.verdict != model::Verdict::incremental) offer.why_not_incremental = first_reason;
    if (!task.warehouse)
      offer.conversion.differences.push_back(
          fmt("It needs a warehouse in place of {}; the task is serverless.", unnamed_warehouse));
    if (task.state != model::State::active)
      offer.conversion.differences.emplace_back(
          "It starts refreshing as soon as it is created, whereas the project does not resume the task.");
    for (const std::string& difference : offer.conversion.differences)
      offer.statement += ddl::comment(difference) + '\n';
    offer.statement += script->before_mode +
                       (offer.refresh_mode ? fmt(" REFRESH_MODE = {}", to_string(*offer.refresh_mode)) : "") +
                       script->after_mode;
    offer.table_credits = IsolatedPricing(analysis, sources, task).price(*table, trial.pipeline());
    offer.task_credits = IsolatedPricing(analysis, sources, task).price(task, analysis.evaluation.inputs.tasks[i]);
  }
  withhold_errors(analysis, fits);
}

double saving(const Offer& offer) {
  return offer.task_credits && offer.table_credits ? offer.task_credits->expected - offer.table_credits->expected : 0;
}

std::vector<Fit> fit_tasks(const Analysis& analysis) {
  std::vector<Fit> fits;
  with_deep_stack([&] {
    const pipelines::Dataflow& dataflow = analysis.compilation->dataflow;
    const pipelines::LostRows lost_rows(dataflow);
    for (const model::Task& task : model::tasks_of(analysis.pipeline).all) {
      const catalog::Object& object = dataflow.catalog.all()[task.object];
      fits.push_back(
          object.dropped
              ? Fit(std::unexpect, "the script that creates it drops it")
              : pipelines::convert(object, dataflow, analysis.compilation->resolved,
                                   pipelines::reads_no_updates(object, dataflow, analysis.settings))
                    .transform([](pipelines::Conversion conversion) { return Offer{std::move(conversion)}; }));
      if (const auto why = fits.back() ? lost_rows.why(fits.back()->conversion) : std::nullopt)
        fits.back() = std::unexpected(*why);
    }
    if (std::ranges::any_of(fits, [](const Fit& fit) { return fit.has_value(); })) judge(analysis, fits);
  });
  return fits;
}

}  // namespace

Conversions find_conversions(const Analysis& analysis) {
  Conversions found{fit_tasks(analysis)};
  for (std::size_t task = 0; task < found.fits.size(); ++task) {
    if (found.fits[task] && is_listed(analysis, *found.fits[task]->conversion.task)) found.offered.push_back(task);
  }
  std::ranges::stable_sort(found.offered, std::greater{}, [&](std::size_t task) { return saving(*found.fits[task]); });
  return found;
}

std::string_view predicted_mode(const Offer& offer) {
  return offer.refresh_mode ? to_string(*offer.refresh_mode) : "UNKNOWN";
}

std::string costs_in_words(const Offer& offer) {
  if (!offer.table_credits || !offer.task_credits) return "a cost that cannot be worked out";
  return fmt("about {} credits a month, against the task's {}", cost::rounded(offer.table_credits->expected),
             cost::rounded(offer.task_credits->expected));
}

std::vector<Finding> conversion_findings(const Conversions& conversions) {
  std::vector<Finding> findings;
  for (const Fit& fit : conversions.fits) {
    if (!fit) continue;
    const catalog::Object& task = *fit->conversion.task;
    findings.push_back({.rule = "task-could-be-dynamic-table",
                        .severity = Severity::note,
                        .confidence = Confidence::likely,
                        .message = fmt("a dynamic table could replace the task {}, in {} mode, at {}", task.quoted(),
                                       predicted_mode(*fit), costs_in_words(*fit)),
                        .help = fit->statement,
                        .object = task.name.text(),
                        .span = task.span,
                        .statement = task.statement});
  }
  return findings;
}

}  // namespace dtplan::analysis
