#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/gate.h"
#include "base/text.h"
#include "change/compare/hazards.h"
#include "project/workspace.h"
#include "sql/ast/walk.h"

// An analysis checks only the state after the last migration, but Snowflake runs migrations one by one.
namespace dtplan::change {
namespace {

using catalog::Action;
using catalog::Kind;
constexpr std::size_t most_states = 100;

using Names = std::set<std::string_view>;  // unqualified object names

// Adds the names of the objects that a script defines by a query or a body, and of the tables that those queries read.
void add_names_in_queries(const sql::Script& script, Names& names) {
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
    if (!name.parts.empty()) names.insert(name.parts.back());
  };
  for (const ast::Statement& statement : script.statements) {
    const auto* create = statement.as<ast::Create>();
    if (!create || create->name.parts.empty() || (!create->query && !create->routine)) continue;
    names.insert(create->name.parts.back());
    if (create->query) walk.over(*create->query);
  }
}

std::map<const project::Script*, Names> names_changed_by_each(const Deployment& deployment) {
  std::map<const project::Script*, Names> changed;
  for (const Action& action : deployment.after.catalog.actions()) {
    if (action.kind > Kind::function || action.verb > Action::Verb::undrop || action.verb == Action::Verb::copy)
      continue;
    if (!deployment.runs_whole(*action.session.script) || action.name->parts.empty()) continue;
    // A column that is added too late is found without another analysis, and a dropped one shows in the final state.
    const auto* alter = action.statement->as<ast::Alter>();
    const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
    if (change && action.kind == Kind::table && !change->renamed_column && change->retyped_columns.empty()) continue;
    if (action.verb != Action::Verb::create || action.object->replaced)
      changed[action.session.script].insert(action.name->parts.back());
  }
  return changed;
}

// Analyses the project without the migrations from `end` on, and adds the errors that would stop the files in `steps`.
void add_refusals_before(const analysis::Analysis& after, analysis::ScriptId end,
                         const std::set<const SourceFile*>& steps, std::vector<Finding>& findings) {
  const auto& scripts = after.compilation->repository.projects[end.project].scripts;
  const auto nothing = std::make_shared<const SourceFile>("", "");
  analysis::Overlay overlay;
  for (; end.position < scripts.size(); ++end.position) {
    if (project::is_migration(scripts[end.position].deployment)) overlay.scripts.replaced[end] = nothing;
  }
  for (Finding& finding : analysis::trial(after, overlay).findings) {
    if (analysis::harm_of(finding) == Harm::refusal && steps.contains(finding.statement.file))
      findings.push_back(std::move(finding));
  }
}

}  // namespace

// Analyses an intermediate state only when the next migration changes something that has not been checked yet.
std::vector<Finding> errors_between_migrations(const Deployment& deployment) {
  const analysis::Analysis& after = deployment.after.analysis;
  auto changed = names_changed_by_each(deployment);
  std::vector<Finding> findings;
  std::size_t states = 0;
  Names unjudged;
  std::set<const SourceFile*> steps;
  for (const catalog::ParsedScript& parsed : after.compilation->scripts) {
    const project::Script& script = *parsed.source;
    if (!project::is_migration(script.deployment) || !deployment.runs_whole(script)) continue;
    if (std::ranges::any_of(changed[&script], [&](std::string_view name) { return unjudged.contains(name); })) {
      const auto position =
          static_cast<std::size_t>(&script - after.compilation->repository.projects[parsed.project].scripts.data());
      if (++states > most_states) {
        findings.push_back({.rule = "limit-exceeded",
                            .confidence = Confidence::unknown,
                            .message = fmt("more than {} new migrations redefine what other new ones define, so from "
                                           "here on only the last definitions are checked",
                                           most_states),
                            .help = "compare with a later base",
                            .span = project::first_line(*script.file)});
        break;
      }
      add_refusals_before(after, {parsed.project, position}, steps, findings);
      unjudged.clear();
      steps.clear();
    }
    if (script.deployment != project::Deployment::versioned) continue;
    add_names_in_queries(*parsed.parsed, unjudged);
    steps.insert(script.file);
  }
  std::set<std::tuple<std::string_view, const SourceFile*, std::uint32_t>> told;
  for (const Finding& finding : after.findings) told.emplace(finding.rule, finding.span.file, finding.span.begin);
  std::erase_if(findings, [&](const Finding& finding) {
    return told.contains({finding.rule, finding.span.file, finding.span.begin});
  });
  return findings;
}

}  // namespace dtplan::change
