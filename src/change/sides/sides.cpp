#include "change/sides/sides.h"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "analysis/recorded.h"
#include "analysis/what_if.h"
#include "base/error.h"
#include "base/text.h"
#include "change/git/revision.h"
#include "change/tools/migrations.h"
#include "project/files/paths.h"
#include "project/files/trees.h"

namespace dtplan::change {
namespace {

using EntryKind = project::FileTree::Kind;
using project::is_within;
using project::Route;
using project::routed;
using project::Tree;
using Paths = std::vector<std::string>;

// Files that belong to the local machine and are not committed.
constexpr std::array<std::string_view, 4> local_names = {"dbt_packages", "profiles.yml", "snowflake.local.yml",
                                                         ".terraform"};

struct Trees {
  std::string base;
  Tree before;
  Tree after = project::disk();
};

std::string existing_folder_at(std::string path) {
  while (project::disk()->kind(path) != EntryKind::directory) path = std::string(project::parent_of(path));
  return path;
}

std::size_t shared_names(const std::string& a, const std::string& b) {
  const Tree disk = project::disk();
  if (disk->kind(b) != EntryKind::directory) return 0;
  const auto is_in_both = [&](const auto& entry) {
    return disk->kind(project::child_of(b, entry.name)) != EntryKind::missing;
  };
  return static_cast<std::size_t>(std::ranges::count_if(disk->list(a), is_in_both));
}

// Finds the folder that `base` is an old copy of. It is the common folder of the PATHs, or a parent within the project
// that shares more file names with `base`.
std::string counterpart_of(const std::string& base, const Paths& paths, const std::string& working_folder) {
  std::string best = existing_folder_at(paths.front());
  for (const std::string& path : paths) best = std::string(project::common_folder(best, existing_folder_at(path)));
  const auto settings_file = settings::find_settings(best);
  const std::string project_folder =
      settings_file ? std::string(project::parent_of(project::resolve(working_folder, settings_file->string()))) : best;
  const std::string top =
      is_within(best, working_folder) && !is_within(working_folder, project_folder) ? working_folder : project_folder;
  std::size_t most = shared_names(base, best);
  for (std::string folder = best; folder != top && folder != "/";) {
    folder = std::string(project::parent_of(folder));
    if (const std::size_t shared = shared_names(base, folder); shared > most) {
      most = shared;
      best = folder;
    }
  }
  return best;
}

Trees folder_trees(const std::string& given, const std::string& base, const Paths& paths,
                   const std::string& working_folder) {
  const Tree disk = project::disk();
  const bool is_folder = disk->kind(base) == EntryKind::directory;
  if (!is_folder && (paths.size() != 1 || disk->kind(paths.front()) != EntryKind::file))
    throw Error(fmt("{} is a file, so it can be compared only with one other file", given));
  const std::string place = is_folder ? counterpart_of(base, paths, working_folder) : paths.front();
  const bool is_plain_copy = disk->kind(project::child_of(base, ".git")) == EntryKind::missing;
  Trees trees{.base = given,
              .before = routed([=](const std::string& path) {
                // A copy with no .git uses the new side's, so that the same ignore rules apply on both sides.
                if (is_plain_copy && is_within(path, project::child_of(place, ".git"))) return Route{disk, path};
                return Route{disk, is_within(path, place) ? project::resolve(base, project::below(path, place)) : path};
              })};
  if (place == base) return trees;
  // If one folder is inside the other, hide it from the outer one.
  const auto without = [](const Tree& tree, const std::string& hidden) {
    return routed([=](const std::string& path) { return Route{is_within(path, hidden) ? nullptr : tree, path}; });
  };
  if (!is_within(place, base)) {
    trees.after = without(disk, base);
    trees.before = without(trees.before, base);
  } else {
    trees.before = without(trees.before, project::resolve(place, project::below(place, base)));
  }
  return trees;
}

Trees choose_trees(const std::string& given, const Paths& paths, const std::string& working_folder) {
  const std::string base = project::resolve(working_folder, given);
  const std::string folder = existing_folder_at(paths.front());
  if (given.empty() || project::disk()->kind(base) == EntryKind::missing) {
    const Revision revision = find_revision(folder, given);
    for (const std::string& path : paths) {
      if (!is_within(path, revision.top))
        throw Error(fmt("{} is outside the git repository {}; compare it in a run of its own", path, revision.top));
    }
    return {fmt("{}{} ({})", revision.is_merge_base ? "the merge base with " : "", given, revision.commit.substr(0, 7)),
            revision_tree(revision)};
  }
  bool in_git = false;
  for (std::string_view above = folder; above != "/"; above = project::parent_of(above))
    in_git |= project::disk()->kind(project::child_of(above, ".git")) != EntryKind::missing;
  if (in_git && !given.starts_with('.') && !given.starts_with('/') && !given.ends_with('/') && is_branch(folder, given))
    throw Error(fmt("`{0}` is both a folder and a branch; write ./{0} or heads/{0}", given));
  return folder_trees(given, base, paths, working_folder);
}

// Copies locally installed packages and settings to the old side, and hides the new side's dbt manifest if the old side
// has none. Otherwise every table would appear changed.
void level(Trees& trees) {
  const Tree before = trees.before;
  const Tree after = trees.after;
  trees.before = routed([=](const std::string& path) {
    if (project::name_of(path) == "dtplan.toml")
      return Route{after->kind(path) == EntryKind::missing ? nullptr : after, path};
    for (const std::string_view name : local_names) {
      for (std::string_view above = path; path.contains(name) && above != "/"; above = project::parent_of(above)) {
        if (project::name_of(above) == name && before->kind(std::string(above)) == EntryKind::missing)
          return Route{after, path};
      }
    }
    return Route{before, path};
  });
  trees.after = routed([=](const std::string& path) {
    const bool is_lone_manifest = project::name_of(path) == "manifest.json" &&
                                  before->kind(path) == EntryKind::missing &&
                                  after->kind(project::resolve(path, "../../dbt_project.yml")) == EntryKind::file;
    return Route{is_lone_manifest ? nullptr : after, path};
  });
}

// Makes each PATH that exists only in `other` appear in `tree` as an empty file or folder.
Tree with_paths_of(const Tree& other, const Tree& tree, const Paths& paths) {
  std::map<std::string, std::string> files;
  std::set<std::string> folders;
  for (const std::string& path : paths) {
    if (tree->kind(path) != EntryKind::missing) continue;
    if (other->kind(path) == EntryKind::file) files[path];
    if (other->kind(path) == EntryKind::directory) folders.insert(path);
  }
  if (files.empty() && folders.empty()) return tree;
  return project::with_files(routed([=, empty = project::empty_folders()](const std::string& path) {
                               return Route{folders.contains(path) ? empty : tree, path};
                             }),
                             std::move(files));
}

}  // namespace

Sides analyze_sides(const std::string& base, const analysis::Request& request) {
  const std::string working_folder = std::filesystem::current_path();
  Paths paths;
  for (const std::string& path : request.input.paths) {
    if (path == "-")
      throw Error(
          "diff cannot read standard input, because it has no earlier version to compare with; give files or folders");
    paths.push_back(project::resolve(working_folder, path));
  }
  if (paths.empty()) paths.push_back(working_folder);
  Trees trees = choose_trees(base, paths, working_folder);
  level(trees);

  analysis::Request changed = request;
  changed.input.tree = with_paths_of(trees.before, trees.after, paths);
  analysis::Request deployed = request;
  deployed.input.tree = with_paths_of(trees.after, trees.before, paths);
  deployed.input.is_applied = [](const project::Script&) { return true; };
  deployed.allow_unmatched = true;
  Sides sides{.base = trees.base};
  const auto over_the_base = [&](const analysis::Compilation& old) {
    analysis::Request next = changed;
    next.input.is_applied = [applied = Migrations(old.repository)](const project::Script& script) {
      return applied.find(script) != nullptr;
    };
    return next;
  };
  try {
    std::tie(sides.before, sides.after) = analysis::analyze_two(deployed, over_the_base);
  } catch (const Error& error) {
    analysis::analyze(changed);  // report the error as the new side's, even if the base has it too
    throw Error(fmt("in {}: {}", trees.base, error.what()));
  }

  if (analysis::share_catalog(sides.after.pipeline, sides.before.pipeline)) analysis::conclude(sides.before);

  // Calibrated refresh times were measured on the old side, so the new side's are estimated relative to those.
  settings::Settings anchored = analysis::anchored_settings(sides.before);
  if (anchored.tables.size() > sides.after.settings.tables.size()) {
    sides.after.settings.tables = std::move(anchored.tables);
    analysis::conclude(sides.after);
  }
  return sides;
}

}  // namespace dtplan::change
