#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/file_tree.h"

namespace dtplan::project {

// The patterns of the .gitignore files from a repository's root down to the folder at hand.
class IgnoreRules {
 public:
  void add(const std::string& folder, std::string_view text);
  bool matches(std::string_view path, bool is_folder) const;
  std::size_t size() const { return rules_.size(); }
  void keep_first(std::size_t count) { rules_.resize(count); }

 private:
  struct Rule {
    std::string folder;
    std::string pattern;
    bool negated = false;
    bool folders_only = false;
    bool anchored = false;
  };

  std::vector<Rule> rules_;
};

// The nearest folder at or above `folder` that holds `.git`.
std::optional<std::string> git_root(const FileTree& tree, std::string_view folder);

// The files in git's index, sorted. Git does not ignore these, whatever the patterns say.
std::vector<std::string> tracked_files(const FileTree& tree, const std::string& root);

}  // namespace dtplan::project
