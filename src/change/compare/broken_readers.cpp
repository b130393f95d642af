#include <algorithm>
#include <ranges>

#include "base/parallel.h"
#include "base/text.h"
#include "change/compare/hazards.h"

namespace dtplan::change {
namespace {

using catalog::Kind;

// Each missing column, with the place where it is first named.
std::map<std::string_view, Span> missing_columns_of(const resolve::Tree& tree) {
  std::map<std::string_view, Span> places;
  for (const auto& [expression, unbound] : tree.all<resolve::Unbound>()) {
    if (unbound.why == resolve::Unbound::Why::missing) places.try_emplace(unbound.bare_name(), expression.span);
  }
  return places;
}

std::string fate_of(const Removal& removal) {
  switch (removal.how) {
    case Removal::How::dropped: return "dropped";
    case Removal::How::renamed: return fmt("renamed to `{}`", shown_name(removal.kind, removal.new_name).text());
    case Removal::How::no_longer_defined: break;
  }
  return "no longer defined";
}

bool are_incompatible(const knowledge::Type& one, const knowledge::Type& other) {
  const bool may_be_same = one.is_timestamp() && other.is_timestamp() &&
                           (one.family == knowledge::Type::timestamp || other.family == knowledge::Type::timestamp);
  return one.is_known() && other.is_known() && one.family != other.family && !may_be_same;
}

constexpr std::string_view breaks = "this change breaks";

void soften(Finding& finding) {
  if (finding.severity == Severity::error) finding.message.replace(0, breaks.size(), "this change may break");
  finding.severity = Severity::warning;
  finding.confidence = Confidence::likely;
}

// Checks whether the change breaks one table, view, function, task, procedure, stream or pipe of the new side.
class Reader {
 public:
  Reader(const Deployment& deployment, const Removals& removals, const SourceChanges& sources, const Object& object)
      : deployment_(deployment), after_(deployment.after), removals_(removals), sources_(sources), object_(object) {}

  std::vector<Finding> check() && {
    if (removals_.is_torn_down(object_)) return {};
    if (!removals_.all().empty()) check_names();
    const model::Table* table = after_.table(object_);
    if (table ? reads_changed_source(*table) : !sources_.empty())
      for_each_tree(after_, object_, [&](const resolve::Bound& body) { check_columns(body); });
    if (table && is_kept(deployment_, object_)) table->custom ? check_custom_refresh(*table) : check_types();
    return std::move(findings_);
  }

 private:
  // The reader's CREATE fails if it runs after what it needs is gone. Otherwise the reader fails when it is next used.
  Finding& report(Span span, Confidence confidence, std::string_view why, const catalog::Action* cause = nullptr) {
    Finding& finding = findings_.emplace_back(
        finding_about(object_, "reader-broken", confidence, fmt("{} {}: {}", breaks, object_.quoted(), why)));
    const bool is_stopped = object_.suspended || (object_.task && object_.task->suspended_at);
    const bool is_refused = object_.kind <= Kind::function && is_run(deployment_, object_) &&
                            !(cause && object_.position.precedes(cause->position));
    finding.span = span;
    finding.severity = Severity::error;
    if (is_stopped && !is_refused) soften(finding);
    if (is_refused) finding.harm = Harm::refusal;
    return finding;
  }

  // Most tables read no changed source, and need not be bound again.
  bool reads_changed_source(const model::Table& table) const {
    const model::Pipeline& pipeline = after_.analysis.pipeline;
    const auto is_changed_source = [&](const model::Input& input) {
      return input.kind == model::Input::Kind::source && sources_.contains(pipeline.sources[input.index].name);
    };
    const auto is_changed = [&](std::size_t id) { return sources_.contains(after_.object(id).name); };
    return std::ranges::any_of(table.inputs, is_changed_source) ||
           std::ranges::any_of(table.dependencies, is_changed) || table.outcome.verdict >= model::Verdict::rejected;
  }

  // Lowers the severity of a fault that goes away if the reader is recreated.
  void soften_if_remade(Finding& finding, const Object* source) const {
    if (object_.deployment() == project::Deployment::dcm ||
        (may_be_remade(object_) && source && source->session.script == object_.session.script))
      soften(finding);
  }

  void check_names() {
    std::set<const Removal*> seen;
    for (const Use& use : uses_of(after_, object_)) {
      const auto [removal, confidence] = removals_.find(use, object_);
      if (!removal || !seen.insert(removal).second) continue;
      // A new script that creates objects and then drops some of them breaks nothing that worked before.
      const bool is_loose = removal->action && !project::is_migration(removal->action->session.script->deployment);
      if (is_loose && !origin_of(deployment_, object_)) continue;
      // dbt does not drop a deleted model's table, so queries that read it by name keep working.
      const bool lingers = removal->how == Removal::How::no_longer_defined;
      const bool is_adopted = lingers && removal->was->deployment() == project::Deployment::dbt &&
                              object_.deployment() == project::Deployment::dbt;
      Finding& finding = report(use.span, lingers ? Confidence::likely : confidence,
                                removal->kind >= Kind::database
                                    ? fmt("it {} `{}`, whose {} is {}", use.verb, use.name.text(),
                                          catalog::to_string(removal->kind), fate_of(*removal))
                                    : fmt("it {} the {} `{}`, which is {}", use.verb, catalog::to_string(removal->kind),
                                          removal->name.text(), fate_of(*removal)),
                                removal->action);
      if (is_adopted) soften(finding);
      if (lingers) finding.harm = Harm::breakage;
      if (removal->action) finding.trail.push_back({removal->action->statement->span, "is removed here"});
    }
  }

  void check_columns(const resolve::Bound& body) {
    std::set<Name> seen;
    for (const auto& [scan, table] : body.tree.all<resolve::TableScan>()) {
      const auto source = sources_.find(table.name);
      if (source != sources_.end() && !source->second.lost.empty() && seen.insert(table.name).second)
        check_lost_columns(body, table, source->second);
    }
    if (findings_.empty() && is_kept(deployment_, object_)) check_stars(body);
  }

  void check_lost_columns(const resolve::Bound& body, const resolve::TableScan& read, const SourceChange& source) {
    std::size_t tables = 0;
    bool is_open = false;
    for (const auto& [scan, table] : body.tree.all<resolve::TableScan>()) {
      ++tables;
      is_open |= scan.open;
    }
    const auto named = is_open ? columns_named(body.tree, read.name) : std::set<std::string>();
    const auto missing_columns = missing_columns_of(body.tree);
    for (const std::string& column : source.lost) {
      const auto missing = missing_columns.find(column);
      const bool is_missing = missing != missing_columns.end();
      if ((!is_missing && !named.contains(column)) || !told_.emplace(read.name, column).second) continue;
      Finding& finding = report(
          is_missing ? missing->second : read.span, is_missing || tables == 1 ? read.match : Confidence::likely,
          fmt("it uses the column {} of `{}`, which is dropped or renamed", quote_identifier(column), read.name.text()),
          source.alteration);
      if (source.alteration)
        finding.trail.push_back({source.alteration->statement->span, "the column is removed here"});
    }
  }

  // A view, a column list and an INSERT all fix the number of columns that `*` must return. A dynamic table's own `*`
  // does not.
  void check_stars(const resolve::Bound& body) {
    const auto* write = body.output().as<resolve::ModifyScan>();
    const auto* target = write ? body.tree[write->from.sources.front().scan].as<resolve::TableScan>() : nullptr;
    const bool is_fixed = object_.kind == Kind::view ||
                          (object_.kind == Kind::dynamic_table && !object_.columns.empty()) ||
                          (target && !sources_.contains(target->name));
    if (!is_fixed) return;
    const Starred starred = starred_by(body.tree);
    for (const resolve::TableScan* table : starred.tables) {
      const auto found = sources_.find(table->name);
      if (found == sources_.end()) continue;
      const SourceChange& source = found->second;
      const std::size_t gained = source.gained.size() + source.gained_with_default.size();
      if (source.lost.size() == gained) continue;
      const bool shrinks = source.lost.size() > gained;
      Finding& finding = report(table->span, Confidence::likely,
                                fmt("its `*` over `{}` now gives {} columns than {}", table->name.text(),
                                    shrinks ? "fewer" : "more", target ? "it inserts into" : "it was created with"),
                                source.alteration);
      if (!shrinks) soften(finding);
      if (!target) finding.help = "create it again in the same change, or name its columns";
      soften_if_remade(finding, table->object);
      return;
    }
  }

  // A dynamic table copes with a type that widens or narrows, but with no other change of type.
  void check_types() {
    const auto& was = deployment_.before.resolved.relation(*origin_of(deployment_, object_));
    const auto& is = after_.resolved.relation(object_);
    if (!findings_.empty() || !was || !is || deployment_.planned(object_).edits.query) return;
    for (const auto& [old, column] : std::views::zip(was->columns, is->columns)) {
      if (old.name != column.name || !are_incompatible(old.type, column.type)) continue;
      Finding& finding = report(column.span ? column.span : object_.span, Confidence::likely,
                                fmt("its column {} was created as {}, and what it reads now gives {}",
                                    quote_identifier(column.name), to_string(old.type), to_string(column.type)));
      finding.help = "create the table again in the same change, or keep the old type";
      for (const std::size_t id : after_.analysis.pipeline.dependencies_of(*after_.table(object_))) {
        if (id != object_.id && !is_kept(deployment_, after_.object(id))) soften_if_remade(finding, &after_.object(id));
      }
      return;
    }
  }

  void check_custom_refresh(const model::Table& table) {
    for (const std::size_t id : after_.analysis.pipeline.dependencies_of(table)) {
      const Object& input = after_.object(id);
      if (input.kind > Kind::stream || deployment_.planned(input).kind != PlannedChange::Kind::replaced) continue;
      report(object_.span, Confidence::certain,
             fmt("{} is replaced, and a table with REFRESH USING must then be replaced too", input.quoted()));
      return;
    }
  }

  const Deployment& deployment_;
  const Side& after_;
  const Removals& removals_;
  const SourceChanges& sources_;
  const Object& object_;
  std::set<std::pair<Name, std::string>> told_;
  std::vector<Finding> findings_;
};

}  // namespace

void find_broken_readers(const Deployment& deployment, const Removals& removals, const SourceChanges& sources,
                         std::vector<Finding>& findings) {
  const auto& readers = deployment.after.everything();
  std::vector<std::vector<Finding>> found(readers.size());
  parallel_for(readers.size(), deployment.after.analysis.compilation->request.input.jobs,
               [&](std::size_t i) { found[i] = Reader(deployment, removals, sources, *readers[i]).check(); });
  findings.append_range(found | std::views::join | std::views::as_rvalue);
}

}  // namespace dtplan::change
