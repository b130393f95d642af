#include "project/files/ignore.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include "base/limits.h"
#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::project {
namespace {

std::size_t big_endian(std::string_view bytes, std::size_t at, std::size_t length) {
  std::size_t number = 0;
  for (const char byte : bytes.substr(at, length)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

std::string index_path(const FileTree& tree, const std::string& root) {
  const std::string git = child_of(root, ".git");
  if (tree.kind(git) != FileTree::Kind::file) return git + "/index";
  const std::string pointer = tree.head(git, 4096);  // a linked work tree: "gitdir: PATH"
  return resolve(root, trim(std::string_view(pointer).substr(pointer.find(':') + 1))) + "/index";
}

}  // namespace

void IgnoreRules::add(const std::string& folder, std::string_view text) {
  std::string lines(text);
  std::ranges::replace(lines, '\r', '\n');
  for (std::string_view line : split(lines, '\n')) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#')) continue;
    Rule rule{.folder = folder, .negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
    if (rule.negated) line.remove_prefix(1);
    if (rule.folders_only) line.remove_suffix(1);
    rule.anchored = line.contains('/');
    rule.pattern = line.substr(line.starts_with('/') ? 1 : 0);
    rules_.push_back(std::move(rule));
  }
}

bool IgnoreRules::matches(std::string_view path, bool is_folder) const {
  const std::string name(name_of(path));
  for (const Rule& rule : rules_ | std::views::reverse) {
    if (rule.folders_only && !is_folder) continue;
    if (rule.anchored ? glob_matches(rule.pattern, below(path, rule.folder))
                      : ::fnmatch(rule.pattern.c_str(), name.c_str(), 0) == 0) {
      return !rule.negated;
    }
  }
  return false;
}

std::optional<std::string> git_root(const FileTree& tree, std::string_view folder) {
  for (;; folder = parent_of(folder)) {
    if (tree.kind(child_of(folder, ".git")) != FileTree::Kind::missing) return std::string(folder);
    if (folder == "/") return std::nullopt;
  }
}

// Versions 2 and 3 of the index: after a header of 12 bytes, each entry has 60 bytes of status, 2 or 4 of flags, and
// its path, padded with zeros to a multiple of 8. With any other version the patterns alone decide.
std::vector<std::string> tracked_files(const FileTree& tree, const std::string& root) {
  const std::string path = index_path(tree, root);
  const std::string index =
      tree.kind(path) == FileTree::Kind::file ? tree.read(path, limits::file_bytes).value_or("") : "";
  std::vector<std::string> files;
  if (index.size() < 12 || !index.starts_with("DIRC") || big_endian(index, 4, 4) > 3) return files;
  for (std::size_t at = 12; files.size() < big_endian(index, 8, 4) && at + 64 < index.size();) {
    const std::size_t fixed = (big_endian(index, at + 60, 2) & 0x4000U) != 0 ? 64 : 62;
    const std::string_view name(index.c_str() + at + fixed);
    files.push_back(child_of(root, name));
    at += (fixed + name.size() + 8) / 8 * 8;
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace dtplan::project
