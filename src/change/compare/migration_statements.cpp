#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "change/compare/hazards.h"
#include "compile/check.h"

// Finds statements in new migrations that conflict with the objects and columns that exist when they run.
namespace dtplan::change {
namespace {

using catalog::Action;
using catalog::Kind;

Finding& add_refusal(std::vector<Finding>& findings, const Object& about, std::string rule, Span span,
                     std::string message) {
  Finding& finding =
      findings.emplace_back(finding_about(about, std::move(rule), Confidence::likely, std::move(message)));
  finding.severity = Severity::error;
  finding.span = span;
  return finding;
}

bool has_if_exists(const ast::Statement& statement) {
  if (const auto* alter = statement.as<ast::Alter>()) return alter->if_exists;
  if (const auto* drop = statement.as<ast::Drop>()) return drop->if_exists;
  const auto* define = statement.as<ast::Define>();
  return define && define->guarded;
}

bool is_new_step(const Action& action) {
  return action.session.script->deployment == project::Deployment::versioned && action.position.ordered &&
         !action.session.script->guess;
}

bool is_pending(const Deployment& deployment, const Object& object) {
  return object.defined && object.position.ordered && !object.local && project::is_migration(object.deployment()) &&
         deployment.runs_whole(*object.session.script);
}

bool is_plain_create(const Object& object) {
  return object.written ? !object.written->or_replace && !object.written->or_alter && !object.written->if_not_exists
                        : !object.define->or_replace && !object.define->or_alter && !object.define->guarded;
}

void find_taken_names(const Deployment& deployment, std::vector<Finding>& findings) {
  const std::deque<Object>& all = deployment.after.catalog.all();
  for (const Object& earlier : all) {
    const Object* later = earlier.superseded_by;
    if (!later || !earlier.removals.empty() || !earlier.position.precedes(later->position)) continue;
    if (!is_pending(deployment, *later) || !is_plain_create(*later) || later->is_temporary() ||
        first_name_of(*later) != earlier.name || later->session.script->guess || earlier.session.script->guess)
      continue;
    add_refusal(findings, *later, "object-already-exists", later->span,
                fmt("the {} {} exists already, so a plain CREATE is refused", catalog::to_string(later->kind),
                    earlier.quoted()))
        .also.push_back({earlier.span, "created here"});
  }
  std::set<std::string_view> dropped;
  for (const Action* action : deployment.actions()) {
    if (action->verb == Action::Verb::drop && !action->name->parts.empty()) dropped.insert(action->name->parts.back());
  }
  for (const Object* object : deployment.after.everything()) {
    if (object->deployment() != project::Deployment::repeatable || !is_pending(deployment, *object) ||
        !is_plain_create(*object) || object->is_temporary())
      continue;
    const bool is_cleared = dropped.contains(object->name.object) || dropped.contains(object->name.schema) ||
                            (object->schema && is_run(deployment, *object->schema));
    if (origin_of(deployment, *object) && !is_cleared && !object->replaced)
      add_refusal(findings, *object, "object-already-exists", object->span,
                  fmt("this script runs again, and its plain CREATE of {} is then refused", object->quoted()));
  }
}

// The names that applied migrations created and later dropped or renamed, each with the DROP or RENAME.
std::map<Name, Span> names_given_up(const Deployment& deployment) {
  std::map<Name, Span> gone;
  for (const Action& action : deployment.after.catalog.actions()) {
    if (!action.position.applied || !action.position.ordered ||
        (action.verb != Action::Verb::drop && action.verb != Action::Verb::rename))
      continue;
    if (action.kind <= Kind::stream && action.object->defined && !action.object->is_temporary())
      gone[action.session.qualified(*action.name, action.kind)] = action.statement->span;
  }
  // The name is in use again if it has a later definition, or if the base reads a table of that name.
  for (const Object& object : deployment.after.catalog.all()) {
    if (object.defined && (!object.dropped || !object.position.applied)) gone.erase(object.name);
    if (object.defined && !object.position.applied) gone.erase(first_name_of(object));
  }
  for (const model::Source& source : deployment.before.analysis.pipeline.sources) gone.erase(source.name);
  std::erase_if(gone, [&](const auto& entry) {
    return deployment.after.analysis.compilation->repository.outside.unfollowed_definition(entry.first) != nullptr;
  });
  return gone;
}

void find_late_uses(const Deployment& deployment, std::vector<Finding>& findings) {
  const std::map<Name, Span> gone = names_given_up(deployment);
  if (gone.empty()) return;
  const auto report = [&](const Object& about, const Name& name, Span span) -> Finding& {
    Finding& finding = add_refusal(findings, about, "object-does-not-exist", span,
                                   fmt("`{}` was dropped or renamed by an earlier migration", name.text()));
    finding.trail.push_back({gone.at(name), "is removed here"});
    return finding;
  };
  for (const Object* reader : deployment.after.live()) {
    if (reader->kind > Kind::stream || !is_pending(deployment, *reader)) continue;
    for (const Use& use : uses_of(deployment.after, *reader)) {
      if (use.kind <= Kind::stream && gone.contains(use.name)) report(*reader, use.name, use.span);
    }
  }
  for (const Action* action : deployment.actions()) {
    const Name name = action->session.qualified(*action->name, action->kind);
    if (action->kind <= Kind::stream && is_new_step(*action) && action->object && !action->object->defined &&
        gone.contains(name) && !has_if_exists(*action->statement))
      report(*action->object, name, action->name->span).statement = action->statement->span;
  }
}

// Follows the columns of the deployed tables through the new ALTERs.
class ColumnSteps {
 public:
  ColumnSteps(const Deployment& deployment, std::vector<Finding>& findings)
      : deployment_(deployment), findings_(findings) {}

  void run() {
    for (const Action* action : deployment_.actions()) {
      const auto* alter = action->statement->as<ast::Alter>();
      const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
      const Object* table = action->target.object;
      if (change && change->alters_columns && table && table->kind == Kind::table && table->is_live() &&
          is_new_step(*action))
        follow(*action, *change, *table);
    }
    for (const Object* reader : added_.empty() ? std::span<const Object* const>() : deployment_.after.live()) {
      if (reader->has_query() && is_pending(deployment_, *reader))
        for_each_tree(deployment_.after, *reader,
                      [&](const resolve::Bound& body) { check_reader(*reader, body.tree); });
    }
  }

 private:
  // The table's columns after the ALTERs followed so far. Empty if they are not known.
  std::set<std::string>& columns_of(const Object& table) {
    const auto [entry, is_new] = columns_.try_emplace(&table);
    const Object* origin = is_new && is_kept(deployment_, table) ? origin_of(deployment_, table) : nullptr;
    if (origin) entry->second.insert_range(column_names(deployment_.before, *origin));
    if (is_new && !origin && table.columns_complete && !table.written->copy_of) {
      for (const ast::ColumnDefinition& column : table.written->properties.columns)
        entry->second.insert(column.name.name);
    }
    return entry->second;
  }

  void follow(const Action& action, const ast::Alter::Change& change, const Object& table) {
    std::set<std::string>& columns = columns_of(table);
    if (columns.empty()) return;
    const auto refuse = [&](const char* rule, const std::string& column, std::string_view verb) {
      if (change.guards_columns) return;
      add_refusal(findings_, table, rule, action.name->span,
                  fmt("{} {} column {}", table.quoted(), verb, quote_identifier(column)))
          .statement = action.statement->span;
    };
    std::vector<std::string> taken = change.dropped_columns;
    if (change.renamed_column) taken.push_back(change.renamed_column->first);
    for (const std::string& column : taken) {
      if (columns.erase(column) == 0) refuse("object-does-not-exist", column, "has no");
      once_there_.emplace(&table, column);
    }
    if (change.renamed_column) columns.insert(change.renamed_column->second);
    for (const ast::ColumnDefinition& column : change.added.columns) {
      if (!columns.insert(column.name.name).second) {
        refuse("object-already-exists", column.name.name, "already has the");
      } else if (!once_there_.contains({&table, column.name.name})) {
        added_.try_emplace({&table, column.name.name}, &action);
      }
    }
  }

  void check_reader(const Object& reader, const resolve::Tree& tree) {
    for (const auto& [expression, reference] : tree.all<resolve::ColumnRef>()) {
      const resolve::Column& column = tree[reference.column];
      const auto* table =
          reference.via == resolve::ColumnRef::Via::name ? tree[column.scan].as<resolve::TableScan>() : nullptr;
      const auto added = table ? added_.find({table->object, std::string(column.name)}) : added_.end();
      if (added == added_.end() || !reader.position.precedes(added->second->position)) continue;
      add_refusal(
          findings_, reader, "object-does-not-exist", expression.span,
          fmt("{} reads the column {}, which is added only later", reader.quoted(), quote_identifier(column.name)))
          .also.push_back({added->second->statement->span, "added here"});
      return;
    }
  }

  const Deployment& deployment_;
  std::vector<Finding>& findings_;
  std::map<const Object*, std::set<std::string>> columns_;
  std::set<std::pair<const Object*, std::string>> once_there_;
  std::map<std::pair<const Object*, std::string>, const Action*> added_;
};

// The normal analysis does not compile CREATE TABLE ... AS, since it has usually run long ago.
void find_errors_in_new_tables(const Deployment& deployment, std::vector<Finding>& findings) {
  for (const Object* table : deployment.after.live()) {
    const auto bound = table->kind == Kind::table && is_pending(deployment, *table) && !table->session.script->guess
                           ? deployment.after.resolved.bind(*table)
                           : nullptr;
    if (bound) findings.append_range(compile::findings_of(compile::check(*bound, table->written), *table));
  }
}

// Every name that was ever defined, with the position of its first definition.
std::map<Name, catalog::LogPosition> first_definitions(const Deployment& deployment) {
  std::map<Name, catalog::LogPosition> first;
  for (const model::Source& source : deployment.before.analysis.pipeline.sources) first[source.name];
  for (const Object& object : deployment.before.catalog.all()) {
    if (!object.dropped) first[object.name];
  }
  for (const Object& object : deployment.after.catalog.all()) {
    if (object.defined && object.kind <= Kind::function) first.try_emplace(first_name_of(object), object.position);
  }
  return first;
}

void find_early_uses(const Deployment& deployment, std::vector<Finding>& findings) {
  const Side& after = deployment.after;
  std::optional<std::map<Name, catalog::LogPosition>> first;
  for (const Object* reader : after.live()) {
    if (reader->kind > Kind::stream || !is_pending(deployment, *reader) || reader->modifier("FORCE")) continue;
    for (const Use& use : uses_of(after, *reader)) {
      const Object* used = use.kind > Kind::function
                               ? nullptr
                               : after.catalog.index().find(use.kind, use.name, reader->session.project, reader).object;
      if (!used || !reader->position.precedes(used->position) || !is_pending(deployment, *used)) continue;
      if (!first) first = first_definitions(deployment);
      const auto made = first->find(used->name);
      if (made == first->end() || !reader->position.precedes(made->second)) continue;
      add_refusal(findings, *reader, "object-does-not-exist", use.span,
                  fmt("{} {} {}, which is created only later", reader->quoted(), use.verb, used->quoted()))
          .also.push_back({used->span, "created here"});
      break;
    }
  }
}

}  // namespace

void find_refused_steps(const Deployment& deployment, std::vector<Finding>& findings) {
  find_taken_names(deployment, findings);
  find_early_uses(deployment, findings);
  find_late_uses(deployment, findings);
  ColumnSteps(deployment, findings).run();
  find_errors_in_new_tables(deployment, findings);
}

}  // namespace dtplan::change
