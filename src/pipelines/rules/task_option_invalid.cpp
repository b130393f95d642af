#include "base/duration.h"
#include "knowledge/options.h"
#include "pipelines/rule.h"
#include "settings/units.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {
namespace {

class TaskOptions {
 public:
  TaskOptions(const Check& check, const Action& change)
      : check_(check), change_(change), task_(referent_of(*change.object)) {}

  void check_ranges() const {
    range("USER_TASK_TIMEOUT_MS", 0, 604'800'000);
    range("SUSPEND_TASK_AFTER_NUM_FAILURES", 0, std::numeric_limits<int>::max());
    range("TASK_AUTO_RETRY_ATTEMPTS", 0, 30);
    range("USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS", 10, 604'800);
    if (const ast::Option* target = known("TARGET_COMPLETION_INTERVAL")) {
      const auto duration = parse_duration(target->value);
      if (!duration || duration->seconds < 10 || duration->seconds > seconds_per_day)
        fail(*target, "must be from 10 seconds to 24 hours");
    }
    const ast::Option* overlap = known("OVERLAP_POLICY");
    if (overlap && !std::ranges::contains(knowledge::choices_of(knowledge::OptionsOf::task, "OVERLAP_POLICY"),
                                          upper(overlap->value)))
      fail(*overlap, "must be NO_OVERLAP, ALLOW_CHILD_OVERLAP or ALLOW_ALL_OVERLAP");
    if (const ast::Option* path = find("SEARCH_PATH")) fail(*path, "is not supported in a task");
    const ast::Option* autocommit = find("AUTOCOMMIT");
    if (autocommit && equal_ignoring_case(autocommit->value, "FALSE")) fail(*autocommit, "cannot be FALSE in a task");
  }

  void check_compute() const {
    const std::array keys = {"SERVERLESS_TASK_MIN_STATEMENT_SIZE", "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE",
                             "SERVERLESS_TASK_MAX_STATEMENT_SIZE", "TARGET_COMPLETION_INTERVAL"};
    const ast::Option* smaller = nullptr;
    for (const std::string_view key : keys) {
      if (find(key) && find("WAREHOUSE"))
        fail(*find(key), "is only for a serverless task, and this one has a WAREHOUSE");
      const ast::Option* option = known(key);
      if (!option || find("WAREHOUSE") || key == keys.back()) continue;
      const auto size = settings::parse_size(option->value);
      if (!size || *size > settings::Size::x2large) {
        fail(*option, "must be a size from XSMALL to XXLARGE");
        continue;
      }
      if (smaller && *size < *settings::parse_size(smaller->value))
        fail(*option, fmt("cannot be below its {}", smaller->key));
      smaller = option;
    }
  }

  void check_place() const {
    const bool is_child = !change_.task->parents_after.empty() ||
                          (!change_.object->defined && task_.position.history != change_.position.history &&
                           !check_.catalog.parents(task_).empty());
    const bool is_member = task_.kind == Kind::task && task_.task->root && task_.task->root->task->graph;
    for (const char* key : {"OVERLAP_POLICY", "ALLOW_OVERLAPPING_EXECUTION", "CONFIG",
                            "SUSPEND_TASK_AFTER_NUM_FAILURES", "TASK_AUTO_RETRY_ATTEMPTS"}) {
      const ast::Option* option = find(key);
      const bool is_default = option && (upper(option->value) == "FALSE" || upper(option->value) == "NO_OVERLAP");
      if (option && is_child)
        fail(*option, "is only for the root of its graph", !is_default && change_.object->defined);
      if (option && !is_child && is_member) fail(*option, "belongs on its task graph object", false);
    }
    for (const char* key : {"SCHEDULE", "ERROR_INTEGRATION", "SUCCESS_INTEGRATION"}) {
      if (is_member && find(key)) fail(*find(key), "belongs on its task graph object", false);
    }
  }

  void check_integrations() const {
    for (const char* key : {"ERROR_INTEGRATION", "SUCCESS_INTEGRATION"}) {
      const ast::Option* option = find(key);
      if (!option) continue;
      const Object* named = check_.catalog.index()
                                .find(lookup(Kind::integration, {.parts = split_name(option->value)}, change_.session))
                                .object;
      const ast::Option* type = named ? named->option("TYPE") : nullptr;
      if (type && (upper(type->value) == "EMAIL" || upper(type->value) == "WEBHOOK"))
        fail(*option, fmt("must be a cloud queue, and {} is of TYPE {}", named->quoted(), upper(type->value)));
    }
  }

 private:
  const ast::Option* find(std::string_view key) const {
    const auto found = change_.task->options.find(key);
    return found == change_.task->options.end() ? nullptr : &found->second;
  }
  const ast::Option* known(std::string_view key) const {
    const ast::Option* option = find(key);
    return option && !has_placeholder(option->value) ? option : nullptr;
  }

  void fail(const ast::Option& option, std::string_view why, bool is_settled = true) const {
    check_.error_if(is_settled, certain, task_, option.span, fmt("the {} of {} {}", option.key, task_.quoted(), why));
  }

  void range(std::string_view key, long long least, long long most) const {
    const ast::Option* option = known(key);
    const auto number = option ? sql::number_in(*option) : std::nullopt;
    if (!option || (number && *number >= least && *number <= most)) return;
    fail(*option, most == std::numeric_limits<int>::max() ? fmt("must be {} or more", least)
                                                          : fmt("must be from {} to {}", least, most));
  }

  const Check& check_;
  const Action& change_;
  const Object& task_;
};

bool may_be_in_condition(const std::string& function) {
  constexpr std::array allowed = {"SYSTEM$STREAM_HAS_DATA",
                                  "SYSTEM$GET_PREDECESSOR_RETURN_VALUE",
                                  "SYSTEM$PREDECESSORS_STATE",
                                  "SYSTEM$TASK_COMPLETION_STATE",
                                  "TO_BOOLEAN",
                                  "TO_NUMBER",
                                  "TO_NUMERIC",
                                  "TO_DECIMAL",
                                  "TO_DOUBLE",
                                  "TO_CHAR",
                                  "TO_VARCHAR"};
  return std::ranges::contains(allowed, function) || has_placeholder(function);
}

void check_condition(const Check& check, const Object& task, const ast::Expression& condition) {
  std::optional<Label> fault;
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& expression) {
    const auto* call = expression.as<ast::Call>();
    if (fault) return;
    if (expression.as<ast::Subquery>()) fault = {expression.span, "a subquery"};
    if (call && !call->function.parts.empty() && !may_be_in_condition(call->function.parts.back()))
      fault = {call->function.span, call->function.parts.back()};
  };
  walk.over(condition);
  if (fault) check.error(certain, task, fault->span, fmt("the WHEN of {} cannot use {}", task.quoted(), fault->text));
}

void check_trigger(const Check& check, const Object& object) {
  const Task& task = *object.task;
  if (check.catalog.gates(object).empty() || object.option("SCHEDULE") || !task.after.empty() || task.finalizes ||
      task.graph)
    return;
  if (!object.option("WAREHOUSE") && !object.option("TARGET_COMPLETION_INTERVAL")) {
    check.error(
        certain, object, task.when->span,
        fmt("the task {} is serverless and triggered, so it needs TARGET_COMPLETION_INTERVAL", object.quoted()));
  }
  for (const Gate& gate : check.catalog.gates(object)) {
    const ast::Create* stream = gate.object->stream;
    if (stream && stream->source_kind.name == "EXTERNAL TABLE")
      check.error(likely, object, gate.span,
                  fmt("a stream on an external table cannot trigger {}, which has no SCHEDULE", object.quoted()));
  }
}

void check_return_value(const Check& check, const Object& task) {
  const Run* run = check.dataflow.run_of(task);
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& expression) {
    const auto* call = expression.as<ast::Call>();
    if (!call || call->function.parts != std::vector<std::string>{"SYSTEM$SET_RETURN_VALUE"}) return;
    if (call->arguments.size() == 1 && call->arguments.front().as<ast::Subquery>()) {
      check.warning(likely, task, call->arguments.front().span,
                    fmt("the return value of {} must be a constant or a variable, not a subquery", task.quoted()));
    }
  };
  for (const Step& step : run ? std::span(run->steps) : std::span<const Step>()) {
    if (step.within == &task && step.dml && step.dml->query) walk.over(*step.dml->query);
  }
}

// We can be sure that the task has no trigger only if the RESUME is in the same history as its definition.
void check_resumed(const Check& check, const Action& change) {
  const Object& task = *change.object;
  const ast::Identifier* resume = change.define()->flag("RESUME");
  if (!resume || change.kind != Kind::task || !task.defined || task.define->unreadable || task.define->clone_of) return;
  const bool has_trigger = task.option("SCHEDULE") || task.task->when || task.task->finalizes || task.task->graph ||
                           !change.task->parents.empty() || !check.catalog.parents(task).empty() || task.task->cut;
  if (has_trigger || task.contested || !change.is_last) return;
  check.error(certain, task, resume->span,
              fmt("the task {} cannot be resumed: it has no SCHEDULE, AFTER, FINALIZE or WHEN", task.quoted()));
}

}  // namespace

void task_option_invalid(const Check& check) {
  for (const Action& change : check.catalog.actions()) {
    if (!change.task || !change.is_worth_checking()) continue;
    const TaskOptions options(check, change);
    options.check_ranges();
    options.check_compute();
    options.check_place();
    options.check_integrations();
    check_resumed(check, change);
    if (change.define()->when) check_condition(check, referent_of(*change.object), *change.define()->when);
  }
  for (const Object* task : check.catalog.tasks()) {
    if (task->define->unreadable) continue;
    check_trigger(check, *task);
    check_return_value(check, *task);
  }
}

}  // namespace dtplan::pipelines
