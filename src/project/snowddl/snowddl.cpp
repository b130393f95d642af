#include <algorithm>

#include "base/name.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/documents/document.h"
#include "project/files/paths.h"
#include "project/snowddl/objects.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

// The folder `levels` above `path`. An object's file is ROOT/DATABASE/SCHEMA/TYPE/NAME.yaml, so 4 gives the root.
std::string_view ancestor(std::string_view path, int levels) {
  for (; levels > 0; --levels) path = parent_of(path);
  return path;
}

void read_root(Workspace& workspace, const std::string& root) {
  ScriptRenderer project(workspace, root);
  project.variables.set("env_prefix", "");  // SnowDDL's default
  std::vector<std::string> paths;
  std::map<std::string, Node, std::less<>> params;  // by folder
  for (File& file : workspace.files_under(root)) {
    const bool in_object_folder = ancestor(file.path, 4) == root;
    if (file.claimed || !(in_object_folder || is_yaml(file.path))) continue;
    const std::string_view inside = below(file.path, root);
    const bool warehouses = stem_of(inside) == "warehouse" && !inside.contains('/');
    const bool object = in_object_folder && snowddl::is_read(name_of(parent_of(file.path)));
    if (is_yaml(file.path) && (warehouses || object)) paths.push_back(file.path);
    if (stem_of(inside) == "placeholder" && !inside.contains('/')) {
      project.variables.set_all(load_yaml(workspace, file.path, Secrets::possible).value_or(Node()));
    }
    if (stem_of(inside) == "params" && (ancestor(file.path, 2) == root || ancestor(file.path, 3) == root))
      params[std::string(parent_of(file.path))] = load_yaml(workspace, file.path).value_or(Node());
    file.claimed = warehouses || object;  // this also claims the SQL files that objects include
  }
  const Node none;
  const auto params_of = [&](std::string_view folder) -> const Node& {
    const auto found = params.find(folder);
    return found == params.end() ? none : found->second;
  };
  std::vector<std::optional<Script>> scripts(paths.size());
  parallel_for(paths.size(), workspace.request.jobs, [&](std::size_t i) {
    const std::string& path = paths[i];
    const SourceFile* file = workspace.load_definitions(path);
    const auto object = load_yaml(workspace, path);
    if (!object) return;
    Script script{.file = file, .deployment = Deployment::snowddl};
    if (parent_of(path) == root) {
      snowddl::write_warehouses(project, *object, script);
    } else {
      script.database = fold_identifier(snowddl::env_prefix(project) + std::string(name_of(ancestor(path, 3))));
      script.schema = fold_identifier(name_of(ancestor(path, 2)));
      const Node& own = params_of(ancestor(path, 2))["is_sandbox"];
      script.in_sandbox = (own ? own : params_of(ancestor(path, 3))["is_sandbox"]).is_true();
      snowddl::write_object(project, path, *object, {params_of(ancestor(path, 3)), params_of(ancestor(path, 2))},
                            script);
    }
    scripts[i] = std::move(script);
  });
  for (auto& script : scripts) {
    if (script) workspace.add(root, "SnowDDL", std::move(*script));
  }
}

}  // namespace

std::optional<std::string> snowddl_root_of(const std::string& file) {
  if (!is_yaml(file) || !snowddl::is_read(name_of(parent_of(file))) || ancestor(file, 3) == "/") return std::nullopt;
  return std::string(ancestor(file, 4));
}

void read_snowddl(Workspace& workspace) {
  std::set<std::string> roots;
  for (const File& file : workspace.files()) {
    const std::string_view type = name_of(parent_of(file.path));
    if (file.claimed || (type != "dynamic_table" && type != "stream" && type != "task")) continue;
    const auto root = snowddl_root_of(file.path);
    if (!root || roots.contains(*root)) continue;
    // Folders called `task` and `stream` are common, so the file must also have SnowDDL's keys.
    const SourceFile* source = workspace.load(file.path);
    const auto has = [&](std::string_view key) { return source && source->text().contains(key); };
    if (type == "dynamic_table" || has("object_type:") ||
        (has("body:") && (has("schedule:") || has("after:") || has("when:") || has("finalize:"))))
      roots.insert(*root);
  }
  for (const std::string& root : roots) {
    workspace.mark_root(root);
    read_root(workspace, root);
  }
}

}  // namespace dtplan::project
