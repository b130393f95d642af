#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "jinja/error.h"
#include "project/files/git.h"
#include "project/files/paths.h"
#include "project/styles.h"
#include "project/terraform/module.h"

namespace dtplan::project {
namespace terraform {
namespace {

Block parse(Workspace& workspace, const std::string& path) {
  Block file;
  try {
    if (const SourceFile* source = workspace.load(path)) parse_hcl(*source, file);
  } catch (const BrokenDocument& error) {
    // A fault in the files of another provider should not fail a check of Snowflake's objects.
    const bool relevant = error.span.file->text().contains("snowflake_");
    report_broken(workspace, "HCL", error, Secrets::possible, relevant ? Confidence::certain : Confidence::likely);
  }
  return file;
}

void add_to_index(Folder& folder, const Block& block) {
  if (block.type == "locals") {
    for (const Attribute& local : block.attributes) folder.locals[local.name] = &local;
  } else if (block.type == "resource" && block.labels.size() == 2) {
    folder.blocks[join(block.labels, ".")] = &block;
  } else if (block.labels.size() == 1) {
    folder.blocks[fmt("{}.{}", block.type == "variable" ? "var" : block.type, block.labels.front())] = &block;
  }
}

void load_folder(Workspace& workspace, Folder& folder, const std::vector<std::string>& paths) {
  folder.files.resize(paths.size());
  parallel_for(paths.size(), workspace.request.jobs,
               [&](std::size_t i) { folder.files[i] = parse(workspace, paths[i]); });
  for (const Block& file : folder.files) {
    for (const Block& block : file.blocks) add_to_index(folder, block);
  }
  for (const std::string& path : paths) workspace.load_definitions(path);
}

std::vector<std::string> files_in(Workspace& workspace, const std::string& folder, bool (*wanted)(std::string_view)) {
  std::vector<std::string> paths;
  if (workspace.tree().kind(folder) != FileTree::Kind::directory) return paths;
  for (const auto& entry : workspace.tree().list(folder)) {
    if (entry.kind == FileTree::Kind::file && wanted(entry.name)) paths.push_back(child_of(folder, entry.name));
  }
  std::ranges::sort(paths);
  return paths;
}

// Returns the folders that are used as modules. Loads those that are outside the PATHs but in the same repository.
std::set<std::string> load_called(Workspace& workspace, Folders& folders) {
  std::set<std::string> called;
  std::vector<const Folder*> pending;
  for (const auto& [path, folder] : folders) pending.push_back(&folder);
  while (!pending.empty()) {
    const Folder& caller = *pending.back();
    pending.pop_back();
    for (const auto& [address, block] : caller.blocks) {
      const auto source = local_source(caller, *block);
      if (!source || *source == caller.path || !called.insert(*source).second || folders.contains(*source)) continue;
      if (!is_within(*source, git_root(workspace.tree(), caller.path).value_or(workspace.working_folder()))) continue;
      const auto paths = files_in(workspace, *source, [](std::string_view name) { return name.ends_with(".tf"); });
      if (paths.empty()) continue;
      Folder& loaded = folders[*source] = {.path = *source};
      load_folder(workspace, loaded, paths);
      pending.push_back(&loaded);
    }
  }
  return called;
}

// Loads the tfvars files that Terraform loads automatically, in its order, and then any named on the command line.
void load_tfvars(Module& root) {
  Workspace& workspace = root.configuration.workspace;
  auto paths = files_in(workspace, root.folder.path, [](std::string_view name) {
    return name.starts_with("terraform.tfvars") && (name.ends_with("vars") || name.ends_with(".json"));
  });
  paths.append_range(files_in(workspace, root.folder.path, [](std::string_view name) {
    return name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json");
  }));
  for (const File& file : workspace.files_under(root.folder.path)) {
    if (file.named && extension_of(file.path) == "tfvars") paths.push_back(file.path);
  }
  for (const std::string& path : paths) {
    if (File* file = workspace.find(path)) file->claimed = true;
    if (path.ends_with(".json")) {
      for (const Node& entry : load_json(workspace, path, {}).value_or(Node()).children)
        root.configuration.tfvars[entry.key] = entry.value();
      continue;
    }
    for (const Attribute& attribute : parse(workspace, path).attributes) {
      try {
        root.configuration.tfvars[attribute.name] = evaluate(attribute.value, {&root});
      } catch (const jinja::Error& error) {
        report_broken(workspace, "HCL", {error.what(), attribute.span}, Secrets::possible);
      }
    }
  }
}

// Reads each folder's named plans and states. If none is named and the folder has no .tf files, reads a plan, or else a
// state. Reports the rest as not read, and returns the folders whose .tf files must not be evaluated.
std::set<std::string> read_outputs(Workspace& workspace,
                                   const std::map<std::string, std::vector<std::string>>& sources) {
  std::map<std::string, std::vector<std::pair<int, const File*>>> outputs;
  for (File& file : workspace.files()) {
    const std::string extension = extension_of(file.path);
    if (file.claimed || (extension != "json" && extension != "tfstate" && !(file.named && extension.empty()))) continue;
    const bool is_pipe = file.named && !workspace.is_file(file.path);
    const Output kind = is_pipe ? Output::none : output_kind(workspace, file.path);
    if (kind == Output::none) continue;
    file.claimed = true;
    outputs[std::string(parent_of(file.path))].emplace_back(file.named ? 0 : kind == Output::plan ? 1 : 2, &file);
  }
  std::set<std::string> replaced;
  for (auto& [folder, found] : outputs) {
    std::ranges::stable_sort(found, {}, [](const auto& output) { return output.first; });
    const bool from_sources = sources.contains(folder) && !found.front().second->named;
    if (!from_sources) replaced.insert(folder);
    for (const auto& [rank, file] : found) {
      if (file->named || (!from_sources && file == found.front().second)) {
        read_output(workspace, file->path);
      } else {
        workspace.report_unread(file->path,
                                "the same resources were read from another file; name this one to read it instead");
      }
    }
  }
  return replaced;
}

}  // namespace

void report_unread_module(Workspace& workspace, const Folder& caller, const Block& module) {
  const Attribute* source = module.attribute("source");
  const bool is_local = local_source(caller, module).has_value();
  if (!source || (!is_local && !lower(source->span.text()).contains("snowflake") && !module.attribute("query"))) return;
  workspace.report(
      {.rule = "file-not-read",
       .severity = Severity::note,
       .confidence = Confidence::unknown,
       .message = is_local ? "this module was not read: its folder is not in the project, or it calls itself in a loop"
                           : "this module was not read: its source is not in the repository",
       .help = "give dtplan the output of `terraform show -json`, which has every module's resources",
       .span = module.span});
}

}  // namespace terraform

void read_terraform(Workspace& workspace) {
  using namespace terraform;
  std::map<std::string, std::vector<std::string>> sources;
  for (File& file : workspace.files()) {
    if (file.claimed || file.generated || extension_of(file.path) != "tf") continue;
    file.claimed = true;
    sources[std::string(parent_of(file.path))].push_back(file.path);
  }
  const auto replaced = read_outputs(workspace, sources);
  Folders folders;
  for (const auto& [path, files] : sources) load_folder(workspace, folders[path] = {.path = path}, files);
  const auto called = load_called(workspace, folders);
  std::vector<const Folder*> roots;
  for (const auto& [path, folder] : folders) {
    if (!replaced.contains(path) && (!called.contains(path) || called.size() == folders.size()))
      roots.push_back(&folder);
  }
  for (const Folder* folder : roots) {
    Configuration configuration(workspace, folders, folder->path);
    Module root(configuration, *folder);
    load_tfvars(root);
    root.add_scripts();
  }
}

}  // namespace dtplan::project
