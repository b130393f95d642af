#include "server/mcp/sandbox.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "os/process.h"
#include "os/program.h"
#include "project/files/ignore.h"
#include "project/files/paths.h"
#include "project/files/survey.h"
#include "project/files/trees.h"
#include "render/terminal.h"
#include "settings/calibration.h"

namespace dtplan::server::mcp {
namespace {

using PathKind = project::FileTree::Kind;

bool is_sql_or_template(std::string_view path) {
  return std::ranges::contains(std::array{"sql", "j2", "jinja", "jinja2", "tftpl"}, project::extension_of(path));
}

// `path` is relative to the project's folder.
bool is_private_file(std::string_view path) {
  return path.starts_with('.') || path.contains("/.") || project::name_of(path) == "profiles.yml";
}

std::string starting_folder(const std::vector<std::string>& paths) {
  const std::string given = paths.empty() ? "." : paths.front();
  std::error_code cause;
  const std::filesystem::path real = std::filesystem::canonical(given, cause);
  if (cause) throw Error(fmt("cannot read {}: {}", given, cause.message()));
  if (!std::filesystem::is_directory(real, cause))
    throw Error(fmt("{} is not a folder; give the project's folder", given));
  return real;
}

// Finds the project's root as other commands do, but never above the git repository. Otherwise a dtplan.toml in the
// home folder would expose that whole folder to the agent.
std::string project_around(const std::string& start) {
  std::string top = start;
  while (top != "/" && project::disk()->kind(project::child_of(top, ".git")) == PathKind::missing)
    top = std::string(project::parent_of(top));
  project::Request request;
  request.tree = project::routed([&](const std::string& path) {
    return project::Route{project::is_within(path, top) ? project::disk() : nullptr, path};
  });
  const settings::Settings none;
  project::Workspace workspace(request, none);
  return project::enclosing_project(workspace, start).value_or(start);
}

}  // namespace

Sandbox::Sandbox(const analysis::Request& request)
    : start_(starting_folder(request.input.paths)),
      root_(project_around(start_)),
      is_config_named_(!request.config.empty()),
      request_(confine(request)),
      follower_(request_) {
  os::keep_environment_for_programs();  // git needs PATH and HOME
  std::error_code cause;
  std::filesystem::current_path(root_, cause);
  if (cause) throw Error(fmt("cannot enter {}: {}", root_, cause.message()));
  os::clear_environment();  // any variable might hold a secret, whatever its name
}

analysis::Request Sandbox::confine(analysis::Request request) {
  if (!request.config.empty()) request.config = std::filesystem::absolute(request.config);
  for (std::string& path : request.input.columns) path = std::filesystem::absolute(path);
  request.input.paths.clear();
  if (start_ != root_) {
    // The starting folder is read even if the project ignores it, and the settings nearest to it count.
    request.input.paths = {".", std::string(project::below(start_, root_))};
    if (const auto file = settings::find_settings(start_); file && !is_config_named_) {
      const std::string path = project::resolve(std::filesystem::current_path().string(), file->string());
      if (project::is_within(path, root_) && project::parent_of(path) != root_)
        request.config = project::below(path, root_);
    }
  }
  request.input.allows_include = [this](const std::string& path) { return allows_include(path); };
  request.input.allows_tfvar = [this](const std::string& folder, std::string_view name) {
    return is_in_use(fmt("{}: var.{}", folder, name));
  };
  request.input.tree = project::routed([this, disk = project::disk()](const std::string& path) {
    if (holds(path)) return project::Route{disk, path};
    // The repository around the project decides what is ignored, as it does for `check`.
    if (const auto owner = project::ignore_input_owner(path);
        owner && project::is_within(root_, *owner) && *owner != root_)
      return project::Route{disk, path};
    if (project::is_within(path, root_)) {
      const std::scoped_lock lock(mutex_);
      if (is_reading_saved_) links_out_.insert(path);
    }
    return project::Route{};
  });
  return request;
}

bool Sandbox::holds(const std::string& path) const {
  return project::is_within(path, root_) && project::is_within(project::disk()->without_links(path), root_);
}

// An included file or a tfvars value may hold a password, so an agent's SQL may use it only if the saved project does.
bool Sandbox::is_in_use(const std::string& input) {
  const std::scoped_lock lock(mutex_);
  if (is_reading_saved_) used_.insert(input);
  return used_.contains(input);
}

bool Sandbox::allows_include(const std::string& path) {
  if (!project::is_within(path, root_) || is_private_file(project::below(path, root_))) return false;
  return is_sql_or_template(path) || is_in_use(path);
}

// Settings, calibrations and column exports are not read through the confined FileTree, so they are checked here. One
// that lies outside is an error, because skipping it would give different answers from `check`.
void Sandbox::refuse_outside_settings() const {
  const auto require_inside = [&](const std::filesystem::path& path, std::string_view remedy) {
    // Resolve links before `..`, as the system does: `link/..` is the parent of the link's target.
    const std::string real = project::disk()->without_links(std::filesystem::absolute(path));
    if (!holds(project::resolve(root_, real)))
      throw Error(fmt("{} lies outside the project's folder, so it is not read; {}", path.string(), remedy));
  };
  std::optional<std::filesystem::path> file = request_.config;
  if (!is_config_named_) {
    constexpr std::string_view remedy = "start the server on the folder that holds it, or with --config";
    if (request_.config.empty()) file = settings::find_settings(".");
    if (file) require_inside(*file, remedy);
    require_inside(file.value_or("").parent_path() / settings::calibration_file_name, remedy);
  }
  if (!file) return;
  const std::string columns = settings::load_settings(*file).project.columns.value;
  if (columns.empty() || !request_.input.columns.empty()) return;
  const std::filesystem::path path = file->parent_path() / columns;
  constexpr std::string_view remedy = "start the server with --columns to allow it";
  require_inside(path, remedy);
  if (project::disk()->kind(path) != PathKind::directory) return;
  for (const auto& entry : project::disk()->list(path)) require_inside(path / entry.name, remedy);
}

const analysis::Analysis& Sandbox::current() {
  caveats_.clear();
  refuse_outside_settings();
  is_reading_saved_ = true;
  const analysis::Follower::State& state = follower_.follow();
  is_reading_saved_ = false;
  if (!state.analysis || state.has_other_settings) throw Error(state.error);

  if (!state.error.empty()) caveats_ = render::printable("A setting was ignored: " + state.error) + '\n';
  std::erase_if(links_out_, [&](const std::string& path) { return holds(path); });
  if (!links_out_.empty()) {
    const std::size_t others = links_out_.size() - 1;
    caveats_ += render::printable(fmt("Skipped links that lead out of the project's folder: {}{}",
                                      project::below(*links_out_.begin(), root_),
                                      others > 0 ? " and " + counted(others, "other link") : "")) +
                '\n';
  }
  return *state.analysis;
}

std::string Sandbox::path_inside(const std::string& given) const {
  const std::string path = project::resolve(root_, given);
  if (request_.input.tree->kind(path) == PathKind::missing)
    throw Error(fmt("`{}` is not a file or folder inside the project's folder", given));
  return project::relative_to(root_, path);
}

std::string Sandbox::file_to_try(const std::string& given) const {
  const std::string path = project::resolve(root_, given);
  if (given.contains('\0') || path == root_ || !holds(path) || !holds(std::string(project::parent_of(path))))
    throw Error(fmt("`{}` is not a file inside the project's folder", given));
  std::string relative(project::below(path, root_));
  const bool defines = is_sql_or_template(path) || project::is_yaml(path) ||
                       std::ranges::contains(std::array{"tf", "ipynb"}, project::extension_of(path));
  if (!defines || is_private_file(relative) || project::name_of(path) == "dbt_project.yml") {
    throw Error(fmt("`{}` cannot be tried: give SQL, a template, Terraform, a notebook or a model's YAML", given));
  }
  const project::FileTree& tree = *request_.input.tree;
  if (tree.kind(std::string(project::parent_of(path))) != PathKind::directory)
    throw Error(fmt("the folder of `{}` does not exist; a new file needs one that does", given));
  if (const PathKind kind = tree.kind(path); kind != PathKind::file && kind != PathKind::missing)
    throw Error(fmt("`{}` is not a file", given));
  return relative;
}

}  // namespace dtplan::server::mcp
