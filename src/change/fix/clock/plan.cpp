#include "change/fix/clock/plan.h"

#include <algorithm>

#include "analysis/lineage/lineage.h"
#include "base/text.h"
#include "change/fix/clock/mentions.h"
#include "change/fix/clock/readers.h"
#include "change/fix/clock/view.h"

namespace dtplan::change {
namespace {

using model::Obstacle;

constexpr int most_rounds = 4;

bool is_liftable(const model::Reason& reason) {
  return reason.obstacle == Obstacle::blocker && reason.via.empty() &&
         std::ranges::contains(clock_lifting().rules, reason.rule);
}

bool has_other_obstacle(const model::Table& table) {
  return std::ranges::any_of(table.obstacles, [](const model::Reason& reason) {
    return (reason.obstacle <= Obstacle::blocker || reason.obstacle == Obstacle::unknown) && !is_liftable(reason);
  });
}

bool admits_incremental_readers(const model::Table& table) {
  return table.outcome.verdict == model::Verdict::incremental ||
         (table.outcome.verdict == model::Verdict::full && (table.frozen || table.key == model::Key::derived));
}

void add_assumptions(const Lifting& lifting, Proposal& proposal) {
  for (const std::string& assumption : lifting.assumptions)
    proposal.caveat += fmt("{}it assumes that {}", proposal.caveat.empty() ? "" : "; ", assumption);
}

class ClockPlanner {
 public:
  ClockPlanner(const Side& side, const Access& access, const ClockOptions& options)
      : side_(side),
        access_(access),
        options_(options),
        tables_(side.analysis.pipeline.tables),
        readers_(tables_.size()),
        sources_(tables_.size()) {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      for (const model::Input& input : tables_[i].inputs) {
        if (input.kind == model::Input::Kind::dynamic_table) readers_[input.index].push_back(i);
      }
    }
    for (const Object* stream : side.catalog.streams()) {
      if (stream->source) followed_.insert(catalog::source_of(*stream).object);
    }
  }

  // Plans again whenever `left_full_` grows. A FULL table with a key can have an incremental reader, and lifting its
  // clock would make that reader FULL if the reader then had to compute the clock columns itself.
  ClockPlan run() && {
    for (int round = 0; round < most_rounds; ++round) {
      const std::size_t spared = left_full_.size();
      decide_all();
      if (left_full_.size() == spared) break;
    }
    if (!options_.drop_stamps && !options_.counts_stamps) return std::move(plan_);
    const std::vector<bool> are_read = analysis::lineage::are_read(side_.analysis, stamps_);
    for (std::size_t i = 0; i < stamps_.size(); ++i) {
      if (!are_read[i]) unread_[stamps_[i].relation].insert(stamps_[i].column);
    }
    for (const auto& [table, count] : only_stamped_) {
      if (!options_.drop_stamps && unread_[table].size() == count)
        plan_.unread_stamps.push_back({table->name, {std::from_range, unread_[table]}});
    }
    if (options_.drop_stamps && !unread_.empty()) decide_all();
    return std::move(plan_);
  }

 private:
  struct Source {
    Source(const Side& side, const Access& access, const Object& object, std::span<const model::Reason> obstacles = {})
        : blockers(std::from_range,
                   obstacles | std::views::filter(is_liftable) | std::views::transform(&model::Reason::span)),
          code(access.code(object)),
          definition(side, object, code, blockers, access.is_model_file(object)) {}

    std::vector<Span> blockers;
    Code code;
    Definition definition;
  };

  const Object& object_of(std::size_t index) const { return side_.object(tables_[index].object); }

  const Definition& definition_of(std::size_t index) {
    if (!sources_[index])
      sources_[index] = std::make_unique<Source>(side_, access_, object_of(index), tables_[index].obstacles);
    return sources_[index]->definition;
  }

  void decide_all() {
    plan_ = {};
    lifted_.clear();
    stamps_.clear();
    only_stamped_.clear();
    is_free_.assign(tables_.size(), false);
    for (const std::size_t index : side_.analysis.evaluation.graph.order) decide(index);
    redirect_views();
  }

  void decide(std::size_t index) {
    const model::Table& table = tables_[index];
    const Object& object = object_of(index);
    ClockEdit edit{.object = &object};
    bool can_be_free = table.declared_mode && table.declared_mode != model::Mode::full && !has_other_obstacle(table);
    for (const model::Input& input : table.inputs) {
      if (input.kind != model::Input::Kind::dynamic_table) continue;
      can_be_free &= is_free_[input.index] || admits_incremental_readers(tables_[input.index]);
      if (lifted_.contains(tables_[input.index].object)) edit.lifted_inputs.push_back(&object_of(input.index));
    }
    const bool has_blocker = std::ranges::any_of(table.obstacles, is_liftable);
    const bool is_due = can_be_free && table.state != model::State::dropped && options_.is_wanted(table, has_blocker);
    is_free_[index] = table.outcome.verdict == model::Verdict::incremental || (can_be_free && !has_blocker);
    if (edit.lifted_inputs.empty() &&
        !(has_blocker && is_due && object.written->query && options_.can_edit(object, Rewrite::Scope::statement)))
      return;

    if (options_.failures(object) == 0 && lift(index, is_due, edit)) {
      is_free_[index] = edit.frees_it = can_be_free;
    } else if (!edit.lifted_inputs.empty()) {
      Redirection redirection = redirect_reader(definition_of(index), lifted_);
      for (const Object* input : redirection.inlined) {
        if (is_free_[index] && admits_incremental_readers(*side_.table(*input))) left_full_.insert(input);
      }
      is_free_[index] = is_free_[index] && redirection.inlined.empty();
      edit.proposal = {.edits = std::move(redirection.edits), .summary = "read the table below the view"};
    }
    if (!edit.proposal.edits.empty()) plan_.edits.push_back(std::move(edit));
  }

  bool decline(std::size_t index, std::string why) {
    plan_.declined.emplace_back(&tables_[index], std::move(why));
    return false;
  }

  bool lift(std::size_t index, bool is_due, ClockEdit& edit) {
    const Definition& definition = definition_of(index);
    const Object& object = definition.object;
    Lifting lifting(definition, lifted_, names_used_by_readers(index));
    std::optional<LiftedColumns> columns = lift_clock(lifting);
    const auto edited = Places<>::of(lifting.edits, &Edit::span);
    if (columns &&
        !std::ranges::all_of(definition.blockers, [&](Span blocker) { return edited.any_around(blocker); })) {
      lifting.decline("a row limit, or a use of the clock, is in a place from which it cannot be moved into a view");
      columns.reset();
    }
    if (!columns) return is_due && decline(index, lifting.declined);
    if (!columns->changes_result()) {
      edit.proposal = {.edits = std::move(lifting.edits),
                       .summary = edit.lifted_inputs.empty()
                                      ? "compute the columns that depend on the clock only where they are used"
                                      : "read the table below the view"};
      add_assumptions(lifting, edit.proposal);
      return true;
    }
    if (!is_due || !options_.can_edit(object, Rewrite::Scope::statement)) return false;
    if (!adapt_column_list(lifting, *columns)) return decline(index, lifting.declined);

    std::set<std::string> stamps;  // the plain timestamp columns to delete, since nothing reads them
    std::size_t bare_stamps = 0;
    for (const auto& [name, formula] : columns->deferred) {
      if (!formula.is_bare_stamp) continue;
      ++bare_stamps;
      stamps_.push_back({&object, name});
      if (unread_.contains(&object) && unread_[&object].contains(name)) stamps.insert(name);
    }
    const bool has_only_stamps =
        bare_stamps == columns->deferred.size() && columns->helpers.empty() && !columns->row_limit;
    if (has_only_stamps) only_stamped_.emplace_back(&object, bare_stamps);
    if (has_only_stamps && stamps.size() == bare_stamps) {
      edit.proposal = {.edits = std::move(lifting.edits),
                       .summary = "delete the timestamp column that nothing in the project reads"};
    } else if (!put_under_view(index, lifting, *columns, stamps, edit)) {
      return false;
    }
    add_assumptions(lifting, edit.proposal);
    edit.dropped_columns = std::move(stamps);
    if (!edit.dropped_columns.empty())
      edit.proposal.caveat += fmt("{}any query outside the project that reads a deleted timestamp column will fail",
                                  edit.proposal.caveat.empty() ? "" : "; ");
    return true;
  }

  bool put_under_view(std::size_t index, Lifting& lifting, LiftedColumns& columns, const std::set<std::string>& stamps,
                      ClockEdit& edit) {
    const Object& object = object_of(index);
    if (const std::string why = why_it_stays_a_table(index, columns); !why.empty()) return decline(index, why);
    if (!mentions_) mentions_.emplace(side_);
    auto elsewhere = mentions_->redirected(object);
    if (!elsewhere) return decline(index, elsewhere.error());
    Proposal proposal = put_view_on_top(lifting, columns, stamps);
    if (!proposal.creates) return decline(index, proposal.declined);
    if (side_.named(*proposal.creates, object, side_))
      return decline(index, fmt("the name `{}` is taken", proposal.creates->text()));
    proposal.summary = columns.deferred.empty() ? "move the row limit into a view that keeps the table's name"
                                                : "move the clock into a view that keeps the table's name";
    proposal.caveat =
        fmt("{}; {}the view does not inherit the old table's grants, tags and column comments",
            columns.deferred.empty() ? "the table below the view stores all the rows"
                                     : "the clock is then read at each query, not at each refresh",
            object.deployment() == project::Deployment::versioned || object.deployment() == project::Deployment::dbt
                ? ""
                : "drop the deployed dynamic table before you deploy the view of its name; ");
    edit.proposal = std::move(proposal);
    edit.elsewhere = std::move(*elsewhere);
    lifted_.emplace(object.id, std::move(columns));
    return true;
  }

  std::string why_it_stays_a_table(std::size_t index, const LiftedColumns& columns) {
    const Object& table = object_of(index);
    const auto names_it = [&](const settings::Table& entry) {
      return !entry.calibrated && table.name.ends_with(entry.name.value);
    };
    if (!table.policies.empty()) return "the table below the view would expose the data that this table's policy hides";
    if (table.frozen || table.written->properties.backfill) return "its frozen or backfilled rows could be lost";
    if (followed_.contains(&table)) return "a stream reads its changes, and could not read them from the view";
    if (table.written->modifier("ICEBERG"))
      return "other engines read an Iceberg table by its name, and cannot read a view";
    if (!can_gain_a_statement(table)) return "it was renamed, or is created from a string";
    if (std::ranges::any_of(side_.analysis.settings.tables, names_it))
      return "dtplan.toml has settings for a table of this name";
    if (left_full_.contains(&table))
      return "a downstream table needs its time-dependent columns, and is incremental only while this table computes "
             "them";
    if (columns.row_limit && !readers_[index].empty()) return "other tables read the rows that its limit keeps";
    for (const std::size_t reader : readers_[index]) {
      const std::vector<const Object*> direct = direct_readers(reader, table);
      const auto can_follow = [&](const Object* object) { return can_redirect(*object, reader, table, columns); };
      const auto stuck = std::ranges::find_if_not(direct, can_follow);
      if (direct.empty() || stuck != direct.end())
        return fmt("`{}` could not be made to read another table in its place",
                   (direct.empty() ? object_of(reader) : **stuck).name.text());
    }
    return {};
  }

  // Among the table `reader` and the views that it reads, those whose own query names `input`.
  std::vector<const Object*> direct_readers(std::size_t reader, const Object& input) const {
    std::vector<const Object*> found = side_.definitions_under(tables_[reader]);
    std::erase_if(found, [&](const Object* object) {
      const resolve::Bound* body = side_.tree_of(*object);
      return !body || std::ranges::none_of(body->tree.scans, [&](const resolve::Scan& scan) {
        return scan.as<resolve::TableScan>() && scan.as<resolve::TableScan>()->object == &input;
      });
    });
    return found;
  }

  // A view between two dynamic tables must not gain the clock, or the downstream table would read it.
  bool can_redirect(const Object& object, std::size_t reader, const Object& input, const LiftedColumns& columns) {
    if (!object.has_query() || !object.written->query || options_.failures(object) > 1 ||
        !options_.can_edit(object, Rewrite::Scope::query))
      return false;
    if (object.kind != catalog::Kind::view) return can_read_base_of(definition_of(reader), input);
    const Source view(side_, access_, object);
    return can_read_base_of(view.definition, input) &&
           redirect_reader(view.definition, {{input.id, columns}}).inlined.empty();
  }

  void redirect_views() {
    std::map<std::size_t, std::set<std::size_t>> inputs;  // for each view's id, the lifted tables that it reads
    for (const std::size_t id : lifted_ | std::views::keys) {
      for (const std::size_t reader : readers_[side_.index_of(*side_.table(side_.object(id)))]) {
        for (const Object* object : direct_readers(reader, side_.object(id))) {
          if (object->kind == catalog::Kind::view) inputs[object->id].insert(id);
        }
      }
    }
    for (const auto& [id, tables] : inputs) {
      const Source view(side_, access_, side_.object(id));
      ClockEdit edit{.object = &side_.object(id),
                     .proposal = {.edits = redirect_reader(view.definition, lifted_).edits,
                                  .summary = "read the table below the view"}};
      for (const std::size_t table : tables) edit.lifted_inputs.push_back(&side_.object(table));
      plan_.edits.push_back(std::move(edit));
    }
  }

  std::set<std::string> names_used_by_readers(std::size_t index) const {
    std::set<std::string> names;
    for (const std::size_t reader : readers_[index]) {
      const resolve::Bound* body = side_.tree_of(object_of(reader));
      for (const Expression& part : body ? std::span(body->tree.expressions) : std::span<const Expression>()) {
        if (const ast::Column* name = bare_name_in(part)) names.insert(name->name);
      }
    }
    return names;
  }

  const Side& side_;
  const Access& access_;
  const ClockOptions& options_;
  const std::vector<model::Table>& tables_;
  std::vector<std::vector<std::size_t>> readers_;  // these three are indexed like the tables
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<bool> is_free_;  // the table will be incremental, perhaps after its REFRESH_MODE is pinned
  std::set<const Object*> followed_;
  std::set<const Object*> left_full_;
  std::vector<analysis::lineage::ColumnOf> stamps_;
  // Tables whose only clock columns are plain timestamps, each with the number of those columns.
  std::vector<std::pair<const Object*, std::size_t>> only_stamped_;
  std::map<const Object*, std::set<std::string>> unread_;
  std::optional<Mentions> mentions_;
  LiftedTables lifted_;
  ClockPlan plan_;
};

}  // namespace

ClockPlan plan_clock_lifting(const Side& side, const Access& access, const ClockOptions& options) {
  return ClockPlanner(side, access, options).run();
}

}  // namespace dtplan::change
