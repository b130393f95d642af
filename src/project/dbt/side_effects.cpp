#include "base/parallel.h"
#include "base/text.h"
#include "project/dbt/stages.h"
#include "project/scripts/unfollowed.h"
#include "project/sql_text.h"

namespace dtplan::project::dbt {
namespace {

// Reports a dynamic table, stream or task that `text` creates, since it is not analysed. Returns whether it found one.
bool note_ddl(Workspace& workspace, const MappedText& text, std::string_view where) {
  if (!lower(text.text()).contains("create")) return false;
  workspace.note_unfollowed(relations_created_in(text));
  const std::string code = without_comments(text.text());
  const auto table = find_definition(code, Objects::dynamic_tables);
  const auto at = table ? table : find_definition(code, Objects::scheduled);
  if (!at) return false;
  workspace.report({.rule = table ? "ddl-not-analysed" : "file-not-read",
                    .severity = Severity::note,
                    .confidence = Confidence::unknown,
                    .message = fmt("{} is created in {}, so it was not analysed",
                                   table ? "a dynamic table" : "a stream or a task", where),
                    .help = table ? "make it a model with `materialized='dynamic_table'`" : "",
                    .span = text.span(*at, *at + word_at(code, *at).size())});
  return true;
}

MappedText text_of(const Label& hook) {
  MappedText text;
  text.append_generated(hook.text, hook.span);
  return text;
}

}  // namespace

void note_side_effects(const Project& project) {
  Workspace& workspace = project.workspace;
  parallel_for(project.models.size(), workspace.request.jobs, [&](std::size_t i) {
    const Model& model = project.models[i];
    if (!model.flag("enabled", true)) return;
    if (model.code && note_ddl(workspace, model.code->source, "a model's hook or Jinja")) return;
    for (const Label& hook : model.hooks()) note_ddl(workspace, text_of(hook), "a hook");
  });
  if (const auto own = project.macros.find(project.name); own != project.macros.end()) {
    for (const auto& [name, macro] : own->second) {
      const jinja::Extent extent = macro.definition->extent;
      note_ddl(workspace, part_of(macro.source->source, extent.begin, extent.end), fmt("the macro `{}`", name));
    }
  }
  for (const Package& package : project.packages) {
    for (const std::string_view key : {"on-run-start", "on-run-end"}) {
      const Node& hooks = package.settings[key];
      note_ddl(workspace, hooks.mapped(), "a hook");
      for (const Node& hook : hooks.children) note_ddl(workspace, hook.mapped(), "a hook");
    }
  }
}

}  // namespace dtplan::project::dbt
