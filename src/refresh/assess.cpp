#include "refresh/assess.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/flat_containers.h"
#include "base/parallel.h"
#include "base/sorting.h"
#include "refresh/describe_table.h"
#include "refresh/reach.h"
#include "refresh/registry.h"
#include "refresh/view_runs.h"

namespace dtplan::refresh {
namespace {

using catalog::Kind;
using catalog::Object;

// Skip a definition that its own script replaces. One that another file replaces might still be the one deployed.
bool is_worth_judging(const Object& object) { return object.kind == Kind::dynamic_table && !object.is_overwritten(); }

// With REFRESH USING the user writes the refresh logic, so most limits on incremental queries do not apply.
bool applies_to_custom_refresh(const model::Reason& reason) {
  return reason.rule == "unsupported-source" || reason.rule == "structured-type" || reason.rule == "external-function";
}

model::Reason reason_of(const compile::CompileError& error) {
  return {.rule = std::string(error.rule),
          .obstacle = model::Obstacle::forbidden,
          .confidence = error.confidence,
          .message = error.message(),
          .span = error.span,
          .subject = error.snowflake_says};
}

// A table created by a versioned migration is skipped: its sources may have had other columns when it ran.
bool reports_own_errors(const Object& object) {
  const bool was_made_once =
      object.kind == Kind::table && object.session.script->deployment == project::Deployment::versioned;
  return object.kind != Kind::dynamic_table && !object.superseded_by && !object.dropped && !was_made_once;
}

void keep_one_for_each_rule_and_place(std::vector<model::Reason>& reasons) {
  std::set<std::tuple<std::string, model::Obstacle, const SourceFile*, std::uint32_t, std::uint32_t>> seen;
  std::erase_if(reasons, [&](const model::Reason& reason) {
    return !seen.emplace(reason.rule, reason.obstacle, reason.span.file, reason.span.begin, reason.span.end).second;
  });
}

// The obstacles in the table's own query, and in the views and functions that it uses.
std::vector<model::Reason> obstacles_in_queries(const Table& subject) {
  std::vector<model::Reason> reasons;
  std::set<std::string> slow_in_views;
  for (const Reached& definition : subject.reached) {
    if (!definition.summary) continue;
    const std::size_t known = reasons.size();
    const auto& obstacles = definition.summary->obstacles;
    for (const model::Reason& reason : obstacles[obstacles.size() > 1 ? std::to_underlying(definition.caller) : 0]) {
      if (!subject.model.custom || applies_to_custom_refresh(reason)) reasons.push_back(reason);
    }
    for (const compile::CompileError& error : definition.summary->errors) reasons.push_back(reason_of(error));
    // Report each slow pattern only in the nearest view that has it, since building a trail for every view is costly.
    const auto is_repeat = [&](const model::Reason& reason) {
      return definition.behind_view && reason.obstacle == model::Obstacle::slow &&
             !slow_in_views.insert(reason.rule).second;
    };
    reasons.erase(std::remove_if(reasons.begin() + static_cast<std::ptrdiff_t>(known), reasons.end(), is_repeat),
                  reasons.end());
    for (model::Reason& reason : std::span(reasons).subspan(known)) {
      reason.via.insert_range(reason.via.begin(), subject.trail(definition));
      reason.confidence = std::max(reason.confidence, definition.match);
      reason.is_unsettled |= definition.object->session.script->guess.has_value();
    }
  }
  return reasons;
}

struct NameHash {
  std::size_t operator()(const Name& name) const {
    return boost::hash_value(std::tie(name.database, name.schema, name.object));
  }
};

class Assessor {
 public:
  Assessor(resolve::Resolved& resolved, std::span<const std::string> project_roots, unsigned jobs)
      : resolved_(resolved), summaries_(summarise(resolved)), catalog_(resolved.catalog()) {
    pipeline_.next_plain_views = shorten_view_runs(catalog_, summaries_);
    for (const Object* object : catalog_.objects()) {
      if (is_worth_judging(*object)) objects_.push_back(object);
    }
    sort_by_key(objects_, [&](const Object* object) {
      const Name& name = object->name;
      return project_roots[object->session.project] + '\0' + name.database + '\0' + name.schema + '\0' + name.object;
    });
    table_indexes_.resize(catalog_.id_limit());
    pipeline_.tables.resize(objects_.size());
    warehouse_names_.resize(objects_.size());
    parallel_for(objects_.size(), jobs, [&](std::size_t i) {
      table_indexes_[objects_[i]->id] = i;
      pipeline_.tables[i] = describe_table(catalog_, *objects_[i]);
      pipeline_.tables[i].project = project_roots[objects_[i]->session.project];
      warehouse_names_[i] = {warehouse_name(*objects_[i], "WAREHOUSE"),
                             warehouse_name(*objects_[i], "INITIALIZATION_WAREHOUSE")};
    });
    for (const catalog::Action& action : catalog_.actions()) {
      const auto* write = action.statement->as<ast::Dml>();
      if (write && action.target.object && (write->overwrite || write->verb == ast::Dml::Verb::truncate))
        reloads_.emplace(action.target.object->id, write->head);
    }
  }

  model::Pipeline run(unsigned jobs) {
    list_warehouses();
    // Sources are numbered as they are met, so this loop is serial. It is cheap compared with the rules.
    for (std::size_t i = 0; i < objects_.size(); ++i) list_inputs(pipeline_.tables[i], reach(summaries_, *objects_[i]));
    parallel_for(objects_.size(), jobs, [&](std::size_t i) { judge(pipeline_.tables[i], *objects_[i]); });
    for (const Object* object : catalog_.objects()) {
      if (!summaries_[object->id] || !reports_own_errors(*object)) continue;
      pipeline_.compile_errors.append_range(compile::findings_of(summaries_[object->id]->errors, *object));
    }
    return std::move(pipeline_);
  }

 private:
  using InputKey = std::pair<model::Input::Kind, std::size_t>;

  struct WarehouseNames {
    std::optional<std::string> refresh;
    std::optional<std::string> initialization;
  };

  void list_warehouses() {
    std::map<std::string, model::Warehouse> warehouses;
    for (const Object* object : catalog_.objects()) {
      if (object->kind != Kind::warehouse || object->superseded_by) continue;
      model::Warehouse& warehouse = warehouses[object->name.object] = {.span = object->span};
      for (const auto& [key, option] : object->options) warehouse.options[key] = {option.value, option.span};
      if (const auto* adaptive = object->written->modifier("ADAPTIVE"))
        warehouse.options["WAREHOUSE_TYPE"] = {"ADAPTIVE", adaptive->span};
    }
    // A warehouse that is created outside the project still gets the options that the project's ALTER sets.
    for (const catalog::Action& action : catalog_.actions()) {
      const auto* alter = action.statement->as<ast::Alter>();
      const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
      if (!change || action.kind != Kind::warehouse || action.target.object) continue;
      for (const ast::Option& option : change->added.options) {
        warehouses[action.session.written(alter->name).object].options[option.key] = {option.value, option.span};
      }
    }
    for (const auto& [refresh, initialization] : warehouse_names_) {
      if (refresh) warehouses[*refresh];
      if (initialization) warehouses[*initialization];
    }
    for (auto& [name, warehouse] : warehouses) {
      warehouse.name = name;
      pipeline_.warehouses.push_back(std::move(warehouse));
    }
    const auto index_of = [&](const std::string& name) {
      return static_cast<std::size_t>(
          std::ranges::lower_bound(pipeline_.warehouses, name, {}, &model::Warehouse::name) -
          pipeline_.warehouses.begin());
    };
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      pipeline_.tables[i].warehouse = warehouse_names_[i].refresh.transform(index_of);
      pipeline_.tables[i].initialization_warehouse = warehouse_names_[i].initialization.transform(index_of);
    }
  }

  InputKey input_key(const resolve::Read& read) const {
    if (read.object && read.object->kind == Kind::dynamic_table)
      return {model::Input::Kind::dynamic_table, table_indexes_[read.object->id]};
    return {model::Input::Kind::source, source_indexes_.at(read.name)};
  }

  void list_source(const resolve::Read& read, bool replaced) {
    if (read.object && read.object->kind == Kind::dynamic_table) return;
    const auto [entry, is_new] = source_indexes_.try_emplace(read.name, pipeline_.sources.size());
    if (is_new) pipeline_.sources.push_back({.name = read.name, .span = read.object ? read.object->span : Span{}});
    pipeline_.sources[entry->second].replaced_on_every_run |= replaced;
  }

  void list_inputs(model::Table& table, std::span<const Reached> reached) {
    const auto is_replaced = [](const Object* object) {
      return object && object->kind != Kind::dynamic_table && object->session.script->replaced_on_every_run;
    };
    std::set<std::pair<InputKey, bool>> seen;
    for (const Reached& from : reached) {
      table.dependencies.push_back(from.object->id);
      if (!from.summary) continue;
      if (from.summary->starts_view_run) table.view_runs.push_back(from.object->id);
      for (const resolve::Read& read : from.summary->operators.reads) {
        if (is_replaced(read.object) && from.object == reached.front().object)
          table.replaced_inputs.emplace_back(read.name.text(), read.span);
        if (read.object && read.object->kind == Kind::view && summaries_[read.object->id]) continue;
        if (read.object) table.dependencies.push_back(read.object->id);
        list_source(read, is_replaced(read.object) || is_replaced(from.object));
        const InputKey key = input_key(read);
        for (const bool boundary : {false, true}) {
          const bool is_read_so = boundary ? read.wrapped || from.behind_boundary : read.bare && !from.behind_boundary;
          if (!is_read_so || !seen.emplace(key, boundary).second) continue;
          table.inputs.push_back({key.first, key.second, boundary,
                                  from.first_reference ? from.first_reference : read.span,
                                  std::max(from.match, read.match)});
        }
      }
    }
  }

  model::Operators operators(const model::Table& table, std::span<const Reached> reached,
                             std::span<const PlacedStep> steps) const {
    std::map<InputKey, std::uint32_t> inputs;
    for (std::uint32_t i = 0; i < table.inputs.size(); ++i)
      inputs.emplace(InputKey{table.inputs[i].kind, table.inputs[i].index}, i);
    model::Operators result;
    result.reserve(steps.size());
    for (const PlacedStep& placed : steps) {
      model::Operator& added = result.emplace_back(placed.step->kind, placed.children, 0, placed.step->rows,
                                                   placed.step->times, placed.ai_calls);
      if (added.kind != model::Operator::Kind::scan) continue;
      const resolve::Read& read = reached[placed.reached].summary->operators.reads[placed.step->read];
      if (read.object && read.object->kind == Kind::view && summaries_[read.object->id]) {
        added.kind = model::Operator::Kind::constants;  // a view in a cycle
      } else {
        added.input = inputs.at(input_key(read));
      }
    }
    // Assume that a user-defined function is called once for each row of the result.
    for (const Reached& function : reached) {
      if (function.object->kind != Kind::function || !function.summary || result.empty()) continue;
      for (const resolve::Step& step : function.summary->operators.steps) result.back().ai_calls += step.ai_calls;
    }
    return result;
  }

  void judge(model::Table& table, const Object& object) const {
    const std::vector<Reached> reached = reach(summaries_, object);
    const std::vector<PlacedStep> steps = expand_views(reached);
    const Table subject{resolved_, summaries_, object, table, reached, steps, reloads_};
    table.operators = operators(table, reached, steps);

    std::vector<model::Reason> reasons = obstacles_in_queries(subject);
    run_table_rules(subject, reasons);
    for (model::Reason& reason : reasons) {
      reason.confidence = std::max(reason.confidence, reached.front().match);
      reason.is_unsettled |= object.session.script->guess.has_value();
    }
    keep_one_for_each_rule_and_place(reasons);
    table.obstacles = std::move(reasons);

    if (subject.summary()) table.key = subject.summary()->key;
  }

  const resolve::Resolved& resolved_;
  Summaries summaries_;
  const catalog::Catalog& catalog_;
  std::vector<const Object*> objects_;           // one for each of the pipeline's tables
  std::vector<WarehouseNames> warehouse_names_;  // likewise
  std::vector<std::size_t> table_indexes_;       // by object id
  FlatMap<Name, std::size_t, NameHash> source_indexes_;
  std::map<std::size_t, Span> reloads_;
  model::Pipeline pipeline_;
};

}  // namespace

model::Pipeline assess(resolve::Resolved& resolved, std::span<const std::string> project_roots, unsigned jobs) {
  return Assessor(resolved, project_roots, jobs).run(jobs);
}

// Runs the rules on an imaginary dynamic table that only reads the view.
std::vector<model::Reason> obstacles_passed_on(const resolve::Resolved& resolved, const Object& view) {
  Summaries summaries = summarise_below(resolved, view);
  const Object reader{.id = summaries.size(), .kind = Kind::dynamic_table, .session = view.session};
  Summary& summary = *summaries.emplace_back(std::make_unique<Summary>());
  summary.obstacles.resize(1);
  summary.operators.reads.push_back({{.name = view.name, .span = view.span, .object = &view}, true});
  const std::vector<Reached> reached = reach(summaries, reader);
  const model::Table table;
  const std::map<std::size_t, Span> reloads;
  const Table subject{resolved, summaries, reader, table, reached, {}, reloads};
  std::vector<model::Reason> reasons = obstacles_in_queries(subject);
  run_view_rules(subject, reasons);
  std::erase_if(reasons, [](const model::Reason& reason) { return reason.obstacle > model::Obstacle::unknown; });
  for (model::Reason& reason : reasons) {
    if (!reason.via.empty()) reason.via.erase(reason.via.begin());
  }
  keep_one_for_each_rule_and_place(reasons);
  std::ranges::stable_sort(reasons, {}, &model::Reason::obstacle);
  return reasons;
}

}  // namespace dtplan::refresh
