#pragma once

#include <algorithm>
#include <array>
#include <ranges>

#include <map>
#include <unordered_set>
#include "base/placeholder.h"
#include "base/text.h"
#include "model/pipeline.h"
#include "pipelines/retention.h"
#include "settings/settings.h"
#include "sql/options.h"

// A rule is the function NAME in rules/NAME.cpp. The build finds it, and its id is NAME with dashes.
namespace dtplan::pipelines {

using enum Confidence;

using TablesByObject = FlatMap<std::size_t, const model::Table*>;

struct Check {
  const Dataflow& dataflow;
  const catalog::Catalog& catalog;
  const TablesByObject& tables;
  const settings::Settings& settings;
  std::vector<Finding>& findings;
  std::string_view rule;

  Finding& error(Confidence confidence, const Object& about, Span span, std::string message) const;
  // An error if `is_settled`, otherwise a warning of `likely` confidence. Even a likely error fails the user's build,
  // so pass true only where the finding is right at least 19 times in 20.
  Finding& error_if(bool is_settled, Confidence confidence, const Object& about, Span span, std::string message) const;
  Finding& warning(Confidence confidence, const Object& about, Span span, std::string message) const;
  Finding& note(Confidence confidence, const Object& about, Span span, std::string message) const;

  // Null unless `object` is a dynamic table that was judged.
  const model::Table* table(const Object& object) const;

  // Calls `visit(run, step)` for every step, except those that an already applied migration ran directly.
  template <typename Visit>
  void for_each_step(Visit visit) const {
    for (const Run& run : dataflow.runs) {
      if (!run.owner && run.position.applied) continue;
      for (const Step& step : run.steps) visit(run, step);
    }
  }

  template <typename Visit>
  void for_each_task_step(Visit visit) const {
    for_each_step([&](const Run& run, const Step& step) {
      if (run.is_task() && !run.owner->dropped) visit(*run.owner, step);
    });
  }
};

constexpr Confidence certain_if(bool known) { return known ? certain : likely; }

// Whether a step of `run` that follows `after` replaces, drops or swaps `dependent`. For example, a task may replace a
// table and then the stream on it.
bool is_remade(const Run& run, const Step& after, const Object& dependent);

// The tasks whose bodies could not be fully traced, and their ancestors.
std::unordered_set<const Object*> tasks_above_unseen_work(const Dataflow& dataflow);

// "14 days", "90 minutes"
std::string describe_days(double days);

}  // namespace dtplan::pipelines
