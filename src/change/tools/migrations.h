#pragma once

#include <map>

#include "change/tools/history_keeper.h"
#include "project/project.h"

namespace dtplan::change {

// The migrations of one side. Each is identified by its file name, in any folder, or else by its version.
class Migrations {
 public:
  explicit Migrations(const project::Repository& repository);

  // This side's version of a migration from the other side, or null.
  const project::Script* find(const project::Script& script) const;
  const project::Migration* find(const project::Migration& migration) const;

  const project::Script* script_of(const project::Migration& migration) const;  // null if it was not rendered

  // This side's newest migration in the same history, or folder, as `migration`, which may be from either side.
  const project::Migration* newest_in_history(const project::Migration& migration) const;
  const project::Migration* newest_in_folder(const project::Migration& migration) const;

  // Whether `script`, a migration of the new side, runs when this side is already deployed.
  bool is_followed_by(const project::Script& script) const;

  const std::vector<std::shared_ptr<const project::Migration>>& all() const { return *all_; }

 private:
  using Index = std::map<std::string, const project::Migration*, std::less<>>;

  const std::vector<std::shared_ptr<const project::Migration>>* all_;
  std::multimap<std::string, const project::Migration*> by_name_;
  std::multimap<std::string, const project::Migration*> by_version_;
  Index by_path_;
  Index newest_by_history_;
  Index newest_by_folder_;
  std::map<const project::Migration*, const project::Script*> scripts_;
};

const HistoryKeeper& keeper_of(const project::Migration& migration);

// What the tools will skip or stop at.
std::vector<Finding> find_irregular_migrations(const Migrations& before, const Migrations& after);

}  // namespace dtplan::change
