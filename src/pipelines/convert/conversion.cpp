#include "pipelines/convert/conversion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/masking.h"
#include "base/text.h"
#include "knowledge/functions.h"
#include "pipelines/convert/shapes.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

using Verb = ast::Dml::Verb;

constexpr double shortest_lag = 60;

bool is(const Step& step, Verb verb) { return step.dml && step.dml->verb == verb; }
bool empties(const Step& step) {
  return step.effect == Effect::rewrites && (is(step, Verb::truncate) || is(step, Verb::remove));
}

// The run's only statement, which must fill a table. A TRUNCATE or DELETE of that table may come first.
std::expected<const Step*, std::string> only_write(const Run& run) {
  if (run.is_opaque()) return std::unexpected("dtplan cannot read part of its work: " + run.unseen.front().text);
  if (run.has_control_flow) return std::unexpected("it has procedural logic: conditions, loops or exception handlers");
  if (std::ranges::any_of(run.steps, [](const Step& step) {
        return is(step, Verb::load) || is(step, Verb::unload) || (step.dml && step.dml->location);
      }))
    return std::unexpected("it loads or unloads files, which a dynamic table cannot do");
  if (run.steps.empty() || std::ranges::all_of(run.steps, [](const Step& step) { return step.effect == Effect::none; }))
    return std::unexpected("it writes no table, so it runs for its side effects");
  const Step& last = run.steps.back();
  const bool reloads = run.steps.size() == 2 && empties(run.steps.front()) && is(last, Verb::insert) &&
                       last.targets.front().object == run.steps.front().targets.front().object;
  if ((run.steps.size() > 1 && !reloads) || last.targets.size() != 1)
    return std::unexpected("it takes several steps or writes several tables, and a dynamic table is one query");
  const bool creates =
      last.made && last.made->kind == Kind::table && last.effect == Effect::replaces && last.made->written->query;
  const bool inserts = is(last, Verb::insert) && last.dml->query && !last.dml->multi_table;
  if (!creates && !inserts && !is(last, Verb::merge))
    return std::unexpected("it changes rows in place or has side effects, and no query describes the result");
  return &last;
}

Refusal check_target(const Object& task, const Step& step, const Dataflow& dataflow) {
  const Object& target = *step.targets.front().object;
  if (target.kind != Kind::table || target.is_temporary() || target.modifier("ICEBERG") || target.modifier("EVENT"))
    return fmt("{} is not an ordinary table", target.quoted());
  for (const Use& use : dataflow.writers(target)) {
    if (use.run->owner && use.run->owner != &task && !use.run->is_called && use.step->statement != step.statement)
      return fmt("{} writes {} too, and only its refreshes may change a dynamic table", use.run->owner->quoted(),
                 target.quoted());
  }
  for (const Access& read : step.reads) {
    if (read.object == &target)
      return fmt("it reads {}, which it writes, so each run builds on the last", target.quoted());
    if (read.moment) return "it uses Time Travel, so it depends on the exact time at which it runs";
  }
  return std::nullopt;
}

std::string shown(const Object& object) {
  return name_to_show(object.span.text(), quote_identifier(object.name.object));
}

Refusal check_functions(const TaskStatement& statement, const catalog::Session& scope, const Name& target) {
  using enum knowledge::FunctionClass;
  if (statement.has_variables()) return "its query depends on variables";
  for (const ast::Call* call : statement.calls()) {
    const std::string name = join(call->function.parts, ".");
    const knowledge::Function* built_in = knowledge::built_in_function(name);
    const auto function = built_in ? built_in->function_class : scalar;
    if (function == clock) return fmt("it uses {}, so its rows depend on the exact time at which it runs", name);
    if (function == random || function == sequence || name.starts_with("SYSTEM$"))
      return fmt("it uses {}, whose values a refresh would not reproduce", name);
    const std::size_t parts = call->function.parts.size();
    if (!built_in && ((parts < 3 && scope.database != target.database) || (parts < 2 && scope.schema != target.schema)))
      return fmt("it calls {}, which a dynamic table would look for in another schema", name);
  }
  return std::nullopt;
}

// The task applies each change once. A dynamic table must be able to recompute the same rows from the source alone.
Refusal check_stream(const Step& step, const Object& stream) {
  const Object* source = source_of(stream).object;
  if (step.reads.size() != 1) return "it joins each change to other tables as they were at that moment";
  if (!source || !stream.stream) return fmt("the project does not say what {} is on", stream.quoted());
  if (stream.stream->source_kind.name == "STAGE" || stream.stream->source_kind.name == "EXTERNAL TABLE")
    return "a dynamic table cannot read the files behind its stream";
  return std::nullopt;
}

Refusal convert_statement(const Run& run, const Step& step, const resolve::Resolved& resolved, const Wording& wording,
                          Conversion& conversion) {
  const std::string& rendered = step.dml ? step.dml->text : step.made->written->query_text;
  TaskStatement statement(
      (step.dml ? "" : "INSERT INTO t ") + (wording.statement.empty() ? rendered : wording.statement), step, resolved);
  if (!statement.dml()) return "its statement contains literal rows of data";
  if (Refusal refusal = check_functions(statement, step.scope, conversion.target->name)) return refusal;
  const auto read =
      std::ranges::find(step.reads, Kind::stream, [](const Access& access) { return access.object->kind; });
  const Object* stream = read == step.reads.end() ? nullptr : read->object;
  const bool rebuilds = run.steps.size() == 2 || step.effect == Effect::rewrites || step.effect == Effect::replaces;
  if (stream && rebuilds) return "it keeps only the latest batch of changes, which the source alone cannot reproduce";
  if (Refusal refusal = stream ? check_stream(step, *stream) : std::nullopt) return refusal;
  statement.read_sources(conversion.target->name, wording.name);

  if (stream) {
    conversion.differences.push_back(
        fmt("It starts from all the rows of `{}`, not only those since the stream was created.",
            shown(*source_of(*stream).object)));
  }
  if (is(step, Verb::merge)) return convert_merge(statement, step, stream, conversion);
  if (stream) return convert_append(statement, step, *stream, conversion);
  if (!rebuilds) return "each run adds a snapshot, and a dynamic table holds only the current rows";
  conversion.query = statement.text(statement.dml()->query->span);
  conversion.columns =
      step.made ? columns_of(*step.made)
      : step.dml->columns.empty()
          ? columns_of(*conversion.target)
          : std::vector(std::from_range, step.dml->columns | std::views::transform(&ast::Identifier::name));
  return std::nullopt;
}

// Whether a WHEN condition only asks if streams have data. A refresh does the same by itself.
bool only_waits_for_data(const ast::Expression& condition) {
  using enum ast::Operation::Kind;
  if (const auto* call = condition.as<ast::Call>())
    return std::ranges::contains(call->function.parts, "SYSTEM$STREAM_HAS_DATA");
  if (const auto* literal = condition.as<ast::Literal>()) return equal_ignoring_case(literal->value, "TRUE");
  if (const auto* test = condition.as(equal); test && ast::whole_number(test->operands.front()))
    return ast::whole_number(test->operands.front()) == ast::whole_number(test->operands.back());  // such as 1 = 1
  const auto* operation = condition.as<ast::Operation>();
  return operation && std::ranges::contains(std::array{conjunction, disjunction, equal}, operation->kind) &&
         std::ranges::all_of(operation->operands, only_waits_for_data);
}

void add_general_differences(const catalog::Catalog& catalog, const Object& task, const Step& step,
                             Conversion& conversion) {
  auto& differences = conversion.differences;
  const Object* driver = driver_of(task);
  if (driver && driver->task->cadence && driver->task->cadence->schedule.cron)
    differences.emplace_back(
        "Snowflake chooses when to refresh, so it no longer runs at the exact times of the CRON schedule.");
  if (!catalog.parents(task).empty())
    differences.push_back(fmt("It no longer waits for `{}`.", shown(*catalog.parents(task).front())));
  if (!catalog.children(task).empty())
    differences.push_back(
        fmt("{} after it must be started some other way.", counted(catalog.children(task).size(), "task")));
  const Object& target = *conversion.target;
  if (!step.made)
    differences.emplace_back("Column types come from the query, and the table's defaults and constraints are gone.");
  if (!step.made && conversion.columns.size() < columns_of(target).size())
    differences.emplace_back("The columns that the task leaves to their defaults are missing.");
  if (!target.defined && !step.made)
    differences.emplace_back(
        "The project does not define the table, so copy its policies, tags and clustering from GET_DDL.");
  differences.emplace_back("Any grant, policy, tag or stream that was added outside this project is lost.");
  differences.emplace_back("The table must be dropped first, with the task suspended, and takes no DML afterwards.");
}

}  // namespace

bool reads_no_updates(const Object& task, const Dataflow& dataflow, const settings::Settings& settings) {
  const std::vector<Step>& steps = dataflow.run_of(task)->steps;
  return !steps.empty() && std::ranges::any_of(steps.back().reads, [&](const Access& read) {
    return has_no_updates(*read.object, dataflow, settings);
  });
}

std::expected<Conversion, std::string> convert(const Object& task, const Dataflow& dataflow,
                                               const resolve::Resolved& resolved, bool source_has_no_updates,
                                               const Wording& wording) {
  const Run& run = *dataflow.run_of(task);
  const auto write = only_write(run);
  if (!write) return std::unexpected(write.error());
  const Step& step = **write;
  if (Refusal refusal = check_target(task, step, dataflow)) return std::unexpected(*refusal);
  Conversion conversion{.task = &task,
                        .target = step.targets.front().object,
                        .lag_seconds = shortest_lag,
                        .source_has_no_updates = source_has_no_updates};
  if (Refusal refusal = convert_statement(run, step, resolved, wording, conversion)) return std::unexpected(*refusal);

  const Object* driver = driver_of(task);
  const Cadence* cadence = driver ? driver->task->cadence : nullptr;
  if (task.task->finalizes) return std::unexpected("it is a finalizer, which runs when its graph ends");
  if (task.task->when && !only_waits_for_data(*task.task->when))
    return std::unexpected("its WHEN condition can hold a run back, and a dynamic table has no such condition");
  if (!driver || (!cadence && (dataflow.catalog.gates(*driver).empty() || driver->option("SCHEDULE"))))
    return std::unexpected("the project does not say when it runs, so there is no lag to aim for");
  if (cadence) {
    const double every = cadence->mean_gap_seconds();
    if (every < shortest_lag)
      return std::unexpected("it runs more often than once a minute, the shortest lag of a dynamic table");
    conversion.lag_seconds = std::round(every / shortest_lag) * shortest_lag;
  }
  add_general_differences(dataflow.catalog, task, step, conversion);
  return conversion;
}

}  // namespace dtplan::pipelines
