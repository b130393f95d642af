#include <algorithm>

#include "base/text.h"
#include "project/dbt/context.h"
#include "project/dbt/stages.h"
#include "project/files/paths.h"

namespace dtplan::project::dbt {
namespace {

const Node& chosen_output(Project& project, Context& context, const Node& profile) {
  Workspace& workspace = project.workspace;
  std::vector<std::string> names;
  for (const Node& output : profile["outputs"].children) names.push_back(output.key);
  std::string name = workspace.target();
  if (!workspace.offers_target(names) && !names.empty()) {
    name = profile["target"] ? context.rendered(profile["target"].value(), {}).text() : "default";
  }
  const auto found = std::ranges::find_if(names, [&](const auto& known) { return equal_ignoring_case(known, name); });
  if (found != names.end()) name = *found;
  if (!name.empty()) project.target.set("name", name);
  std::erase(names, name);
  if (workspace.target().empty() && !project.variables.given("target.name")) project.other_targets = std::move(names);
  return profile["outputs"][name];
}

Node load_profiles(Project& project) {
  Workspace& workspace = project.workspace;
  for (const std::string_view name :
       {"profiles.yml", "profiles/profiles.yml", ".dbt/profiles.yml", "../profiles.yml"}) {
    const std::string path = resolve(project.root, name);
    if (is_within(path, project.root) ? workspace.is_file(path) : workspace.find(path) != nullptr) {
      if (File* file = workspace.find(path)) file->claimed = true;
      return load_yaml(workspace, path, Secrets::possible).value_or(Node());
    }
  }
  return {};
}

}  // namespace

void load_target(Project& project) {
  const auto& settings = project.workspace.settings.project;
  if (!settings.database.empty()) project.target.set("database", settings.database);
  if (!settings.schema.empty()) project.target.set("schema", settings.schema);
  project.target.set("type", "snowflake");

  Model nobody{.package = project.name};
  Context context(project, nobody, Context::Phase::configure);
  const Node profiles = project.packages.empty() ? Node() : load_profiles(project);
  const std::string profile = project.packages.empty() ? "" : project.packages.front().settings["profile"].text;
  const Node& output = chosen_output(project, context, profiles[profile]);
  // Reads only these keys of a profile, never its credentials.
  for (const std::string key : {"name", "database", "schema", "warehouse", "role"}) {
    if (output[key] && key != "name") project.target.set(key, context.rendered(output[key].value(), {}));
    if (const auto given = project.variables.given("target." + key)) project.target.set(key, *given);
  }
}

}  // namespace dtplan::project::dbt
