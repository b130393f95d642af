#pragma once

#include <optional>
#include <string>

#include "project/dbt/model.h"

namespace dtplan::project::dbt {

bool is_manifest(Workspace& workspace, const std::string& path);

// What `dbt parse` or `dbt compile` wrote.
class Manifest {
 public:
  // Null, after a finding, when the file is broken.
  static std::optional<Manifest> load(Workspace& workspace, const std::string& path);

  // Adds what the source tree cannot show: the macros of packages that are not installed, and the target.
  void supply_context(Project& project) const;

  // Whether the source tree has changed since the manifest was written; if so, reports it. `in_use` says that the
  // manifest will be used anyway, which changes the message.
  bool is_stale(const Project& project, bool in_use) const;

  // Takes dbt's own names, config and compiled SQL for every model.
  void replace_models(Project& project) const;

  // Takes the compiled SQL of the unchanged models that could not be rendered.
  void fill_gaps(Project& project) const;

 private:
  std::optional<Label> change(const Project& project) const;
  const Node* node_of(const Model& model) const;

  std::string path_;
  Node root_;
  std::vector<const Node*> nodes_;  // models, seeds and snapshots
  std::unordered_map<std::string, const Node*> by_file_;
};

}  // namespace dtplan::project::dbt
