#pragma once

#include <memory>
#include <string>

#include "project/file_tree.h"

namespace dtplan::change {

struct Revision {
  std::string top;  // of the work tree, spelt like the folder that it was found from
  std::string commit;
  bool is_merge_base = false;
};

// What `name` means in the repository that holds `folder`; for a branch, its merge base with HEAD. Throws Error with
// what to do.
Revision find_revision(const std::string& folder, const std::string& name);

bool is_branch(const std::string& folder, const std::string& name);

// The commit's files in place of the work tree's, read from git's objects. Outside the work tree it is the disk.
std::shared_ptr<const project::FileTree> revision_tree(const Revision& revision);

}  // namespace dtplan::change
