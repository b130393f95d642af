#include "pipelines/describe.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "pipelines/handling.h"
#include "pipelines/retention.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

constexpr double default_trigger_seconds = 30;

bool tests_only_streams(const ast::Expression& condition) {
  using enum ast::Operation::Kind;
  if (const auto* call = condition.as<ast::Call>())
    return std::ranges::contains(call->function.parts, "SYSTEM$STREAM_HAS_DATA");
  const auto* operation = condition.as<ast::Operation>();
  if (operation && operation->kind == equal) {
    const auto* literal = operation->operands.back().as<ast::Literal>();
    return literal && literal->value == "TRUE" && tests_only_streams(operation->operands.front());
  }
  if (operation && operation->kind == conjunction) return std::ranges::any_of(operation->operands, tests_only_streams);
  return operation && operation->kind == disjunction && std::ranges::all_of(operation->operands, tests_only_streams);
}

// A dump and SnowDDL do not say which tasks are started, so their tasks are assumed to be.
bool is_started(const Object& task) {
  const project::Deployment deployment = task.deployment();
  return task.task->started || !task.defined || deployment == project::Deployment::dump ||
         deployment == project::Deployment::snowddl;
}

model::State state_of(const Object& task, const catalog::Catalog& catalog) {
  const Object* driver = driver_of(task);
  if (task.dropped) return model::State::dropped;
  if (!driver) return model::State::suspended;
  const bool is_driven = driver->option("SCHEDULE") || !catalog.gates(*driver).empty() || !driver->defined;
  const bool is_on = driver == &task || driver->kind == Kind::task_graph || is_started(task);
  if (is_driven && is_on && is_started(*driver)) return model::State::active;
  return is_on && (!is_driven || driver->task->executed) ? model::State::manual : model::State::suspended;
}

Span where_stopped(const Object& task) {
  if (task.dropped && !task.removals.empty()) return task.removals.back().span;
  const Object* driver = driver_of(task);
  const Object& stopped = driver && driver->defined && !is_started(*driver) ? *driver : task;
  return stopped.task->suspended_at ? stopped.task->suspended_at : stopped.span;
}

std::shared_ptr<const model::RunTimes> run_times(const calendar::Cron& cron) {
  const calendar::Pattern pattern = calendar::pattern_of(cron);
  const double gap = pattern.period / static_cast<double>(pattern.runs.size());
  model::RunTimes times{.period = pattern.period};
  bool is_even = true;
  for (const double run : pattern.runs) {
    is_even = is_even && std::abs(run - gap * static_cast<double>(times.phases.size())) < 1;
    times.phases.push_back(run / pattern.period);
  }
  return is_even ? nullptr : std::make_shared<const model::RunTimes>(std::move(times));
}

bool is_plain_table(const Object& table) {
  return !table.local && (table.kind == Kind::table || table.kind == Kind::hybrid_table);
}

// Null for a serverless task.
std::optional<std::string> warehouse_of(const Object& task) {
  const ast::Option* option = task_option(task, "WAREHOUSE");
  return option ? std::optional(split_name(option->value).back()) : std::nullopt;
}

class Describer {
  using Write = model::Task::Write;

 public:
  Describer(const Dataflow& dataflow, std::span<const std::string> roots, model::Pipeline& pipeline)
      : dataflow_(dataflow), roots_(roots), pipeline_(pipeline) {
    for (std::size_t i = 0; i < pipeline.sources.size(); ++i) sources_.emplace(pipeline.sources[i].name, i);
    for (std::size_t i = 0; i < pipeline.tables.size(); ++i) tables_.emplace(pipeline.tables[i].object, i);
  }

  void run() {
    add_warehouses();
    for (const Object* task : dataflow_.catalog.task_order()) add_task(*task);
    for (const Object* task : dataflow_.catalog.tasks()) {
      if (!task->task->root) add_task(*task);
    }
    follow_executions();
    for (const Object& object : dataflow_.catalog.all()) {
      if (object.current.object == &object && !object.local && !object.dropped) add_stored(object);
    }
    tasks_.sources.resize(pipeline_.sources.size());
    order_by_flow();
    pipeline_.tasks = std::make_shared<const model::Tasks>(std::move(tasks_));
  }

 private:
  std::size_t warehouse_index(const std::string& name) const {
    const auto& all = pipeline_.warehouses;
    return static_cast<std::size_t>(std::ranges::lower_bound(all, name, {}, &model::Warehouse::name) - all.begin());
  }

  void add_warehouses() {
    std::vector<std::string> known;
    known.reserve(pipeline_.warehouses.size());
    for (const model::Warehouse& warehouse : pipeline_.warehouses) known.push_back(warehouse.name);
    std::set<std::string> more;
    for (const Object* task : dataflow_.catalog.tasks()) {
      const auto name = warehouse_of(*task);
      if (name && !std::ranges::binary_search(known, *name)) more.insert(*name);
    }
    if (more.empty()) return;
    for (const std::string& name : more) pipeline_.warehouses.push_back({name});
    std::ranges::sort(pipeline_.warehouses, {}, &model::Warehouse::name);
    for (model::Table& table : pipeline_.tables) {
      for (auto* index : {&table.warehouse, &table.initialization_warehouse}) {
        if (*index) *index = warehouse_index(known[**index]);
      }
    }
  }

  // Finds or adds the table's source. A dynamic table may already have added it without its database, as `RAW.ORDERS`.
  std::size_t source_index(const Object& table) {
    auto known = sources_.find(table.name);
    if (known == sources_.end()) known = sources_.find({.schema = table.name.schema, .object = table.name.object});
    if (known != sources_.end()) return known->second;
    pipeline_.sources.push_back({table.name, table.defined ? table.span : Span{}});
    return sources_[table.name] = pipeline_.sources.size() - 1;
  }

  void add_input(const Object& object, std::vector<model::Input>& inputs) {
    if (!object.is_table() || object.local) return;
    const auto table = tables_.find(object.id);
    inputs.push_back(table == tables_.end() ? model::Input{.index = source_index(object)}
                                            : model::Input{model::Input::Kind::dynamic_table, table->second});
  }

  void add_timing(const Object& object, model::Task& task) {
    const Object* driver = driver_of(object);
    if (!driver) return;
    if (const Cadence* cadence = driver->task->cadence; cadence && cadence->runs_per_day > 0) {
      task.every_seconds = cadence->mean_gap_seconds();
      task.longest_gap_seconds = cadence->longest_gap_seconds;
      const auto [known, is_new] = run_times_.try_emplace(cadence);
      if (is_new && cadence->schedule.cron) known->second = run_times(*cadence->schedule.cron);
      task.times = known->second;
    } else if (!driver->option("SCHEDULE") && !dataflow_.catalog.gates(*driver).empty()) {
      const auto least = driver->number("USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS");
      task.trigger_seconds = task.longest_gap_seconds =
          least ? std::max(10.0, static_cast<double>(*least)) : default_trigger_seconds;
    }
  }

  void add_gates(const Object& object, model::Task& task) {
    if (!object.task->when || !tests_only_streams(*object.task->when)) return;
    for (const Gate& gate : dataflow_.catalog.gates(object)) {
      const auto tables = tables_under(*gate.object, dataflow_);
      // If the stream's tables are not known, assume that it has data at every scheduled run.
      if (tables.empty() || !std::ranges::all_of(tables, &Object::is_table)) return task.gates.clear();
      for (const Object* table : tables) add_input(*table, task.gates);
    }
  }

  void add_reads(const Step& step, std::unordered_set<const Object*>& seen, model::Task& task) {
    for (const Access& read : step.reads) {
      if (step.dml && step.dml->verb == ast::Dml::Verb::unload && !step.dml->query)
        add_input(*read.object, task.unloads);
      if (read.object->local || read.object->kind == Kind::view || !seen.insert(read.object).second) continue;
      add_input(*read.object, task.scans);
      for (const Object* table : tables_under(*read.object, dataflow_)) add_input(*table, task.changes);
    }
  }

  // The table whose rows `target` gets by a clone, a swap or a rename. Null for any other statement.
  static const Object* origin_of(const Step& step, Handling handling, const Object& target) {
    if (handling == Handling::clones) return step.reads.empty() ? nullptr : step.reads.back().object;
    const Object* first = step.targets.front().object;
    if (handling == Handling::swaps) return first == &target ? step.targets.back().object : first;
    return handling == Handling::renames && &target == step.renamed_to ? first : nullptr;
  }

  void add_write(const Step& step, const Object& table, std::size_t root, std::map<std::size_t, Write>& writes) {
    const Handling handling = handling_of(step);
    if (handling == Handling::nothing || !is_plain_table(table)) return;
    const std::size_t source = source_index(table);
    Write& write = writes.try_emplace(source, Write{.source = source}).first->second;
    const Object* origin = origin_of(step, handling, table);
    if (origin && is_plain_table(*origin)) write.origin = source_index(*origin);
    if (origin && write.origin && handling == Handling::clones) cloned_from_.emplace(source, *write.origin);
    write.leaves_nothing = handling == Handling::drops || (handling == Handling::renames && !origin);

    // A write to a table that was just emptied rewrites the whole table.
    const bool was_empty = emptied_.erase({root, source}) > 0;
    if (handling == Handling::empties || handling == Handling::drops) {
      write.discards = true;
      emptied_.emplace(root, source);
    } else if (handling <= Handling::rewrites || (origin && !write.origin)) {
      const bool is_whole = was_empty || handling >= Handling::rewrites;  // also a swap with a temporary table
      write.kind = std::max(write.kind, is_whole                        ? Write::Kind::rewrites
                                        : handling == Handling::changes ? Write::Kind::changes
                                                                        : Write::Kind::appends);
    }
  }

  void add_work(const Run& run, model::Task& task) {
    std::unordered_set<const Object*> seen;
    std::map<std::size_t, Write> writes;
    task.opaque = run.is_opaque();
    for (const Step& step : run.steps) {
      if (needs_warehouse(step)) {
        ++task.statements;
        add_reads(step, seen, task);
      }
      task.may_take_warehouse |= !step.calls.empty() || (step.dml && step.dml->verb == ast::Dml::Verb::select);
      task.calls_ai = task.calls_ai || calls_ai(step);
      task.opaque |= builds_derived_table(step);
      for (const Access& target : step.targets) add_write(step, *target.object, task.root, writes);
      if (step.renamed_to) add_write(step, *step.renamed_to, task.root, writes);
      for (const Object* refreshed : step.refreshed) {
        if (const auto table = tables_.find(refreshed->id); table != tables_.end())
          task.refreshes.push_back(table->second);
      }
    }
    task.writes.assign_range(writes | std::views::values);
  }

  // A graph with no trigger of its own gets the schedule of the task that starts it with EXECUTE TASK.
  void follow_executions() {
    std::unordered_map<const Object*, std::vector<std::size_t>> waiting;  // by driver_of(task)
    std::vector<std::size_t> running;
    const auto object_of = [&](std::size_t task) -> const Object& {
      return dataflow_.catalog.all()[tasks_.all[task].object];
    };
    for (std::size_t i = 0; i < tasks_.all.size(); ++i) {
      if (tasks_.all[i].runs()) running.push_back(i);
      if (tasks_.all[i].state == model::State::manual) waiting[driver_of(object_of(i))].push_back(i);
    }
    std::ranges::stable_sort(running, std::greater{}, [&](std::size_t i) { return tasks_.all[i].every_seconds; });
    while (!running.empty() && !waiting.empty()) {  // the most frequent first
      const std::size_t caller = running.back();
      running.pop_back();
      for (const Step& step : dataflow_.run_of(object_of(caller))->steps) {
        const auto* define = step.statement->as<ast::Define>();
        if (!define || define->verb != ast::Define::Verb::execute) continue;
        const auto graph =
            waiting.extract(dataflow_.catalog.index().find(lookup(define->kind, define->name, step.scope)).object);
        if (!graph || !graph.key()) continue;
        for (const std::size_t member : graph.mapped()) run_along(tasks_.all[member], tasks_.all[caller]);
        running.append_range(graph.mapped());
      }
    }
  }

  void run_along(model::Task& task, const model::Task& caller) const {
    task.state = model::State::active;
    task.every_seconds = caller.every_seconds;
    task.trigger_seconds = caller.trigger_seconds;
    task.longest_gap_seconds = caller.longest_gap_seconds;
    task.times = caller.times;
    if (task.gates.empty()) task.gates = caller.gates.empty() ? tasks_.all[caller.root].gates : caller.gates;
  }

  void add_task(const Object& object) {
    const ast::Option* size = task_option(object, "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE");
    model::Task task{
        .project = roots_[object.session.project],
        .name = object.name,
        .span = object.span,
        .statement = object.statement,
        .object = object.id,
        .state = state_of(object, dataflow_.catalog),
        .stopped_at = where_stopped(object),
        .warehouse = warehouse_of(object).transform([&](const std::string& name) { return warehouse_index(name); }),
        .serverless_size = size ? size->value : "",
        .root = tasks_.all.size()};
    for (const Object* parent : dataflow_.catalog.parents(object)) {
      if (const auto known = indexes_.find(parent); known != indexes_.end()) task.parents.push_back(known->second);
    }
    if (!task.parents.empty()) task.root = tasks_.all[task.parents.front()].root;
    add_timing(object, task);
    add_gates(object, task);
    if (task.gates.empty() && object.task->graph) add_gates(*object.task->graph, task);
    add_work(*dataflow_.run_of(object), task);
    indexes_.emplace(&object, tasks_.all.size());
    tasks_.all.push_back(std::move(task));
  }

  void add_stored(const Object& object) {
    if (object.kind != Kind::table && object.kind != Kind::hybrid_table) return;
    const Object& table = definition_of(object, dataflow_);
    const auto writers = dataflow_.writers(object);
    const bool is_loaded = std::ranges::any_of(writers, [](const Use& use) { return use.run->is_task(); });
    if (!table.is_table() || (!object.defined && !is_loaded)) return;
    model::Stored stored{.object = object.id,
                         .temporary = table.is_temporary(),
                         .transient = dataflow_.catalog.is_transient(table),
                         .retention_days = dataflow_.catalog.hierarchy().retention_of(table).days,
                         .fail_safe_days = fail_safe_days(table, dataflow_),
                         .piped = std::ranges::any_of(writers, [](const Use& use) {
                           return use.run->owner && use.run->owner->kind == Kind::pipe;
                         })};
    if (table.source && table.source->object->kind == Kind::table)
      stored.clone_of = source_index(*table.source->object->current.object);
    const std::size_t index = source_index(object);
    if (const auto cloned = cloned_from_.find(index); cloned != cloned_from_.end()) stored.clone_of = cloned->second;
    tasks_.sources.resize(pipeline_.sources.size());
    tasks_.sources[index] = stored;
  }

  void order_by_flow() {
    const std::size_t count = tasks_.all.size();
    if (count == 0) return;
    const std::size_t first_table = count + pipeline_.sources.size();
    std::vector<Edge> edges;  // vertices are numbered: tasks first, then sources, then dynamic tables
    const auto add_reads = [&](std::size_t vertex, std::span<const model::Input> inputs) {
      for (const model::Input& input : inputs)
        edges.push_back({(input.kind == model::Input::Kind::source ? count : first_table) + input.index, vertex});
    };
    for (std::size_t i = 0; i < pipeline_.tables.size(); ++i) add_reads(first_table + i, pipeline_.tables[i].inputs);
    for (std::size_t i = 0; i < count; ++i) {
      const model::Task& task = tasks_.all[i];
      for (const model::Task::Write& write : task.writes) edges.push_back({i, count + write.source});
      for (const auto* inputs : {&task.gates, &task.changes, &task.scans}) add_reads(i, *inputs);
      for (const std::size_t parent : task.parents) edges.push_back({parent, i});
    }
    std::ranges::reverse(edges);  // so that in a cycle a task's parents come first
    tasks_.flow_order = catalog::Graph(first_table + pipeline_.tables.size(), edges).inputs_first();
    std::erase_if(tasks_.flow_order, [&](std::size_t vertex) { return vertex >= count; });
  }

  const Dataflow& dataflow_;
  std::span<const std::string> roots_;
  model::Pipeline& pipeline_;
  model::Tasks tasks_;
  std::map<Name, std::size_t> sources_;
  FlatMap<std::size_t, std::size_t> tables_;  // by object
  std::unordered_map<const Object*, std::size_t> indexes_;
  std::unordered_map<const Cadence*, std::shared_ptr<const model::RunTimes>> run_times_;
  std::set<std::pair<std::size_t, std::size_t>> emptied_;  // a root, and a source that its graph has emptied so far
  std::map<std::size_t, std::size_t> cloned_from_;         // for each source that a task clones, its original
};

}  // namespace

void add_tasks(const Dataflow& dataflow, std::span<const std::string> project_roots, model::Pipeline& pipeline) {
  Describer(dataflow, project_roots, pipeline).run();
}

}  // namespace dtplan::pipelines
