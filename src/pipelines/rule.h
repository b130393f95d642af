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

// A rule is the function NAME in rules/NAME.cpp. The build finds it, and its id is NAME with dashes.
namespace dtplan::pipelines {

using enum Confidence;

// By where each is named, and then by its bare name, since a template's loop names several in one place.
using TablesByPlace = std::map<std::tuple<const SourceFile*, std::uint32_t, std::string_view>, const model::Table*>;

struct Check {
  const World& world;
  const catalog::Catalog& catalog;
  const TablesByPlace& tables;
  const settings::Settings& settings;
  std::vector<Finding>& findings;
  std::string_view rule;

  Finding& error(Confidence confidence, const Object& about, Span span, std::string message) const;
  Finding& warning(Confidence confidence, const Object& about, Span span, std::string message) const;
  Finding& note(Confidence confidence, const Object& about, Span span, std::string message) const;

  // Null unless `object` is a dynamic table that was judged.
  const model::Table* table(const Object& object) const;

  // Every act that a user can still change, with its run.
  template <typename Visit>
  void for_each_act(Visit visit) const {
    for (const Run& run : world.runs) {
      if (!run.owner && run.site->applied) continue;
      for (const Act& act : run.acts) visit(run, act);
    }
  }

  template <typename Visit>
  void for_each_task_act(Visit visit) const {
    for_each_act([&](const Run& run, const Act& act) {
      if (run.is_task() && !run.owner->gone) visit(*run.owner, act);
    });
  }
};

constexpr Confidence certain_if(bool known) { return known ? certain : likely; }

// What a stand-in, or an object that was defined again, is in the end. A definition is itself.
inline const Object& settled(const Object& object) { return *(object.defined ? &object : object.current.object); }

// Whether a run that removes something goes on to create or drop `dependent` too.
bool is_remade(const Run& run, const Act& after, const Object& dependent);

// The tasks that do something out of sight, and those above them.
std::unordered_set<const Object*> tasks_above_unseen_work(const World& world);

// "14 days", "90 minutes"
std::string describe_days(double days);

}  // namespace dtplan::pipelines
