#include "change/compare/uses.h"

#include <algorithm>

#include "sql/options.h"

namespace dtplan::change {
namespace {

using catalog::Kind;

class UseFinder {
 public:
  UseFinder(const Side& side, const Object& user) : side_(side), user_(user) {}

  std::vector<Use> run() && {
    for_each_tree(side_, user_, [&](const resolve::Bound& bound) { add_names_in(bound.tree); });
    if (const pipelines::Run* run = side_.analysis.compilation->dataflow.run_of(user_)) add_steps(*run);
    if (user_.program) add_procedures();
    add_ties();
    add_warehouses();
    return std::move(uses_);
  }

 private:
  void add(const Object& used, Span span, std::string_view verb, bool follows_rename = false) {
    if (!used.is_temporary() && !used.local) uses_.push_back({used.kind, used.name, span, verb, follows_rename});
  }

  // Tables are skipped for a task or a procedure. `add_steps` adds those, since it follows USE and temporary tables.
  void add_names_in(const resolve::Tree& tree) {
    for (const auto& [scan, table] : tree.all<resolve::TableScan>()) {
      if (!user_.program) uses_.push_back({Kind::table, table.name, table.span, "reads"});
    }
    for (const auto& [expression, call] : tree.all<resolve::Call>()) {
      if (call.signature) continue;
      const ast::Routine* routine = call.routine();
      const std::size_t arguments = call.syntax->arguments.size();
      uses_.push_back({.kind = Kind::function,
                       .name = side_.catalog.resolve(Kind::function, call.syntax->function, user_).name,
                       .span = call.span(),
                       .verb = "calls",
                       .has_no_overload = routine && (arguments < routine->required_parameters ||
                                                      arguments > routine->parameters.size())});
    }
  }

  void add_steps(const pipelines::Run& run) {
    const pipelines::Dataflow& dataflow = side_.analysis.compilation->dataflow;
    for (const pipelines::Step& step : run.steps) {
      if (step.within != &user_) continue;
      for (const pipelines::Access& read : step.reads) {
        if (!read.through_view && !dataflow.made_for(*read.object)) add(*read.object, read.span, "reads");
      }
      if (!step.dml) continue;
      for (const pipelines::Access& target : step.targets) {
        if (!dataflow.made_for(*target.object)) add(*target.object, target.span, "writes");
      }
      if (step.stage && !dataflow.made_for(*step.stage)) add(*step.stage, step.dml->location->name.span, "uses");
      const ast::Option* option = sql::find_option(step.dml->options, "FILE_FORMAT");
      if (const auto format = option ? sql::named_format(*option) : std::nullopt)
        uses_.push_back({Kind::file_format, step.scope.qualified(*format, Kind::file_format), option->span, "uses"});
    }
  }

  void add_procedures() {
    const catalog::Session home = catalog::home_of(user_);
    resolve::for_each_statement(*user_.program, [&](const ast::Statement& statement) {
      const auto* call = statement.as<ast::Invoke>();
      if (!call) return;
      catalog::Lookup wanted = catalog::lookup(Kind::procedure, call->procedure, home);
      wanted.arguments = call->arguments;
      uses_.push_back({.kind = Kind::procedure,
                       .name = wanted.name,
                       .span = call->procedure.span,
                       .verb = "calls",
                       .has_no_overload = !side_.catalog.index().find(wanted).object});
    });
  }

  void add_ties() {
    if (user_.kind == Kind::stream && user_.source) add(*user_.source->object, user_.source->span, "is on", true);
    if (user_.kind == Kind::external_table) {
      for (const catalog::Link& link : user_.bound) add(*link.object, link.span, "uses", true);
    }
    if (user_.kind != Kind::task) return;
    for (const catalog::Link& parent : user_.task->after) {
      if (user_.task->after.size() == 1) add(*parent.object, parent.span, "runs after", true);
    }
    for (const catalog::Gate& gate : side_.catalog.gates(user_)) add(*gate.object, gate.span, "waits for");
  }

  void add_warehouses() {
    if (user_.kind != Kind::task && user_.kind != Kind::dynamic_table) return;
    for (const char* key : {"WAREHOUSE", "INITIALIZATION_WAREHOUSE"}) {
      if (const ast::Option* option = user_.option(key))
        uses_.push_back({Kind::warehouse, {.object = split_name(option->value).back()}, option->span, "runs on"});
    }
  }

  const Side& side_;
  const Object& user_;
  std::vector<Use> uses_;
};

std::vector<resolve::ScanId> starred_inputs(const resolve::Scan& scan, Starred& starred) {
  if (const auto* query = scan.as<resolve::QueryScan>()) return query->branches;
  if (const auto* alias = scan.as<resolve::AliasScan>(); alias && alias->names.empty()) return {alias->input};
  if (const auto* applied = scan.as<resolve::OperatorScan>(); applied && applied->syntax->keeps_columns())
    return {applied->input};
  if (const auto* write = scan.as<resolve::ModifyScan>(); write && write->query) return {*write->query};
  std::vector<resolve::ScanId> inputs;
  const auto* select = scan.as<resolve::SelectScan>();
  if (!select) return inputs;
  for (const ast::SelectItem& item : select->syntax->items) {
    const auto* star = item.value.as<ast::Star>();
    if (!star || star->pattern) continue;
    for (const ast::Identifier& name : star->excluded) starred.excluded.insert(name.name);
    for (const resolve::Source& source : select->from.sources) {
      if (star->qualifier.empty() || star->qualifier.back() == source.alias) inputs.push_back(source.scan);
    }
  }
  return inputs;
}

}  // namespace

void for_each_tree(const Side& side, const Object& object, const std::function<void(const resolve::Bound&)>& visit) {
  if (const auto body = object.body || object.has_query() || object.kind == Kind::materialized_view ||
                                object.session.script->replaced_on_every_run
                            ? side.resolved.bind(object)
                            : nullptr)
    visit(*body);
  side.resolved.bind_program(object, [&](const resolve::Bound& statement, const ast::Create*) { visit(statement); });
}

std::vector<Use> uses_of(const Side& side, const Object& user) { return UseFinder(side, user).run(); }

Starred starred_by(const resolve::Tree& tree) {
  Starred starred;
  std::set<resolve::ScanId> seen;
  for (std::vector<resolve::ScanId> pending = {tree.root}; !pending.empty();) {
    const resolve::Scan& scan = tree[pending.back()];
    pending.pop_back();
    if (!seen.insert(scan.id).second) continue;
    if (const auto* table = scan.as<resolve::TableScan>()) starred.tables.push_back(table);
    pending.append_range(starred_inputs(scan, starred));
  }
  return starred;
}

}  // namespace dtplan::change
