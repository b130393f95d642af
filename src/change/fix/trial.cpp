#include "change/fix/trial.h"

#include <algorithm>

#include "base/text.h"
#include "project/dbt/model_config.h"

namespace dtplan::change {
namespace {

using model::Obstacle;
using model::Verdict;

constexpr const char* unreadable = "the rewritten statement could not be read";

int rank(Verdict verdict) {
  return verdict == Verdict::incremental ? 0 : verdict == Verdict::full ? 1 : verdict == Verdict::unknown ? 2 : 3;
}

bool is_grave(const model::Reason& reason) {
  return reason.obstacle == Obstacle::forbidden || reason.obstacle == Obstacle::blocker ||
         reason.obstacle == Obstacle::unknown;
}

// A new use of the clock does not count: a reader that is FULL anyway may now compute it itself.
bool has_worsened(const model::Table& was, const model::Table& is) {
  const auto is_new = [&](const model::Reason& reason) {
    return is_grave(reason) && reason.rule != "clock-function" &&
           !std::ranges::contains(was.obstacles, reason.rule, &model::Reason::rule);
  };
  return rank(is.outcome.verdict) > rank(was.outcome.verdict) || std::ranges::any_of(is.obstacles, is_new);
}

std::vector<std::string> listed_columns(const Side& side, const Object& object) {
  std::vector<std::string> names;
  const auto& relation = side.resolved.relation(object);
  for (const resolve::Relation::Column& column :
       relation ? relation->columns : std::span<const resolve::Relation::Column>()) {
    if (column.presence == resolve::Presence::listed) names.push_back(column.name);
  }
  return names;
}

std::string warehouse_of(const Side& side, const model::Table& table) {
  return table.warehouse ? side.analysis.pipeline.warehouses[*table.warehouse].name : "";
}

class Judge {
 public:
  Judge(const Side& before, const Side& after, std::span<const Trial> trials)
      : before_(before), after_(after), trials_(trials), failed_(trials.size()) {
    for (std::size_t i = 0; i < trials.size(); ++i) trial_of_[trials[i].object->id] = i;
    for (const Finding& error : after.analysis.pipeline.compile_errors) miscompiled_.insert(error.object);
    for (const Finding& error : before.analysis.pipeline.compile_errors) miscompiled_.erase(error.object);
  }

  std::vector<std::string> run() && {
    for (std::size_t i = 0; i < trials_.size(); ++i) failed_[i] = shortfall(trials_[i]);
    // If a lifting failed, faults downstream may come from that alone, so look no further.
    if (trials_.front().rewrite == &clock_lifting() && has_failure(failed_)) return std::move(failed_);
    std::vector<const model::Table*> harmed;
    for (const Object* object : before_.live()) {
      const Object* successor = after_.named(object->name, *object, before_);
      const auto trial = trial_of_.find(object->id);
      if (trial != trial_of_.end() && (!successor || successor->unreadable)) failed_[trial->second] = unreadable;
      const model::Table* was = before_.table(*object);
      const model::Table* is = successor ? after_.table(*successor) : nullptr;
      if (was && (!successor || (is && has_worsened(*was, *is)))) harmed.push_back(was);
    }
    blame(std::move(harmed));
    return std::move(failed_);
  }

 private:
  const model::Table* successor_of(const Object& object, const Name& name) const {
    const Object* successor = after_.named(name, object, before_);
    return successor ? after_.table(*successor) : nullptr;
  }

  // The columns are compared only if all are known. With a `*` over unknown columns, the known part may differ.
  bool keeps_its_columns(const Trial& trial) const {
    const Object* successor = after_.named(trial.object->name, *trial.object, before_);
    if (!successor || !trial.object->is_live() || trial.rewrite == &pinning())
      return successor || !trial.object->is_live();
    std::vector<std::string> was = listed_columns(before_, *trial.object);
    std::erase_if(was, [&](const std::string& name) { return trial.dropped_columns.contains(name); });
    const auto& relation = after_.resolved.relation(*successor);
    return !miscompiled_.contains(successor->name.text()) &&
           (!relation || relation->open || !before_.resolved.relation(*trial.object) ||
            was == listed_columns(after_, *successor));
  }

  // dbt_project.yml and YAML files configure a model by name, so the new base table may not get the same settings.
  bool keeps_its_settings(const Trial& trial, const model::Table& base) const {
    const model::Table& was = *before_.table(*trial.object);
    const project::ModelConfig* old_model = trial.object->session.script->model.get();
    const project::ModelConfig* new_model = after_.object(base.object).session.script->model.get();
    return base.lag.written == was.lag.written && base.declared_mode == was.declared_mode &&
           warehouse_of(after_, base) == warehouse_of(before_, was) &&
           (!old_model || !new_model ||
            (old_model->cluster_by == new_model->cluster_by && old_model->transient == new_model->transient &&
             old_model->table_tag == new_model->table_tag));
  }

  std::string shortfall(const Trial& trial) const {
    if (!keeps_its_columns(trial)) return "the rewritten query would not compile to the same columns";
    if (trial.rewrite == &clock_lifting() && trial.creates && trial.object->session.script->model) {
      const model::Table* base = successor_of(*trial.object, *trial.creates);
      if (!base || !keeps_its_settings(trial, *base))
        return "dbt_project.yml or a YAML file configures the model by its name, and a new model would lack those "
               "settings; move them into its config() and run this again";
    }
    return met_its_aim(trial)
               ? ""
               : "dtplan tried the rewrite, and a new analysis showed that it did not have the intended effect";
  }

  bool met_its_aim(const Trial& trial) const {
    const model::Table* made = trial.creates ? successor_of(*trial.object, *trial.creates) : nullptr;
    if (trial.rewrite == &clock_lifting()) {
      return !trial.creates || (made && std::ranges::none_of(made->obstacles, is_grave) &&
                                keeps_its_settings(trial, *made) && !successor_of(*trial.object, trial.object->name));
    }
    if (trial.creates && (!made || made->outcome.verdict != Verdict::full || made->key != model::Key::derived))
      return false;
    const auto count = [&](const model::Table& table) {
      return std::ranges::count_if(table.obstacles,
                                   [&](const model::Reason& reason) { return trial.rules.contains(reason.rule); });
    };
    return std::ranges::all_of(trial.tables, [&](const model::Table* was) {
      const model::Table* is = successor_of(before_.object(was->object), was->name);
      return is &&
             (trial.rewrite == &pinning() ? is->outcome.verdict == Verdict::incremental : count(*is) < count(*was));
    });
  }

  // Blames the nearest trials upstream of each harmed table.
  void blame(std::vector<const model::Table*> suspects) {
    std::set<const model::Table*> seen;
    while (!suspects.empty()) {
      const model::Table* table = suspects.back();
      suspects.pop_back();
      if (!seen.insert(table).second) continue;
      bool found = false;
      for (const std::size_t id : before_.analysis.pipeline.dependencies_of(*table)) {
        const auto trial = trial_of_.find(id);
        if (trial == trial_of_.end()) continue;
        found = true;
        failed_[trial->second] = fmt("the rewrite would do harm to `{}`", table->name.text());
      }
      for (const model::Input& input : table->inputs) {
        if (!found && input.kind == model::Input::Kind::dynamic_table)
          suspects.push_back(&before_.analysis.pipeline.tables[input.index]);
      }
    }
  }

  const Side& before_;
  const Side& after_;
  std::span<const Trial> trials_;
  std::map<std::size_t, std::size_t> trial_of_;  // by the id of the object
  std::set<std::string> miscompiled_;
  std::vector<std::string> failed_;
};

}  // namespace

bool has_failure(std::span<const std::string> failures) { return !std::ranges::all_of(failures, &std::string::empty); }

std::vector<std::string> failed_trials(const Side& before, const Side& after, std::span<const Trial> trials) {
  std::vector<std::string> failed = Judge(before, after, trials).run();
  // If a statement no longer parses and no trial is to blame, all the trials fail.
  if (after.analysis.coverage.failed > before.analysis.coverage.failed && !has_failure(failed))
    std::ranges::fill(failed, unreadable);
  return failed;
}

}  // namespace dtplan::change
