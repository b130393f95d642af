#include "project/files/paths.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "base/text.h"
#include "os/files.h"

namespace dtplan::project {

std::string resolve(std::string_view folder, std::string_view path) {
  std::string result = (std::filesystem::path(folder) / path).lexically_normal();
  if (result.size() > 1 && result.back() == '/') result.pop_back();
  return result;
}

std::string relative_to(std::string_view folder, std::string_view path) {
  if (path == folder) return ".";
  if (is_within(path, folder)) return std::string(below(path, folder));
  return std::filesystem::path(path).lexically_relative(folder);
}

std::string child_of(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder == "/" ? "" : "/").append(name);
}

std::string_view parent_of(std::string_view path) { return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)); }

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) { return name_of(path).substr(0, name_of(path).rfind('.')); }

std::string extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.contains('.') ? lower(name.substr(name.rfind('.') + 1)) : std::string();
}

bool is_yaml(std::string_view path) { return extension_of(path) == "yml" || extension_of(path) == "yaml"; }

bool is_project_file(std::string_view path) {
  return std::ranges::contains(std::array{"sql", "ipynb", "tf", "tfvars", "yml", "yaml"}, extension_of(path));
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

std::string_view below(std::string_view path, std::string_view folder) {
  return path.substr(std::min(path.size(), folder == "/" ? 1 : folder.size() + 1));
}

std::string_view common_folder(std::string_view a, std::string_view b) {
  while (!is_within(b, a)) a = parent_of(a);
  return a;
}

bool glob_matches(std::string_view pattern, std::string_view path) {
  const auto names = split(path, '/');
  const auto parts = split(pattern, '/');
  std::vector<char> reached(names.size() + 1);  // reached[i]: the pattern so far matches the first i names
  reached[0] = 1;
  for (const std::string_view& part : parts) {
    const bool any_depth = part == "**";
    if (!any_depth || &part == &parts.back()) {
      const std::string glob(part);
      for (std::size_t i = names.size(); i > 0; --i) {
        reached[i] = static_cast<char>(reached[i - 1] && os::name_matches(glob, std::string(names[i - 1])));
      }
      reached[0] = 0;
    }
    if (any_depth) std::fill(std::ranges::find(reached, 1), reached.end(), 1);
  }
  return reached.back() != 0;
}

}  // namespace dtplan::project
