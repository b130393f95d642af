#pragma once

#include "analysis/analysis.h"
#include "base/flat_containers.h"
#include "render/terminal.h"

namespace dtplan::catalog {
struct Object;
}

namespace dtplan::render {

// Shortens a name for display to the shortest suffix that no other object has. Its project goes in front if nothing
// else tells it apart. Commands accept these names. A name stays whole with --verbose, or if the analysis lacks it.
class ShortNames {
 public:
  ShortNames() = default;
  ShortNames(const analysis::Analysis& analysis, const Style& style);

  std::string operator()(const Name& name, std::string_view project = {}) const;
  std::string operator()(const catalog::Object& object) const;
  std::string operator()(const std::string& full_name) const;

  std::string within(std::string_view sentence, std::string_view project = {}) const;  // each name in `backticks`
  std::string warehouse(const std::string& name) const;

 private:
  std::vector<std::string> projects_;
  FlatMap<std::string, std::string> by_name_;
  std::map<std::pair<std::string, std::string>, std::string> by_project_;  // the names that several projects have
  FlatMap<std::string, std::string> warehouses_;
};

// For each project's path, one folder name in it that the other paths do not have.
std::vector<std::string> short_folders(std::span<const std::string> paths);

}  // namespace dtplan::render
