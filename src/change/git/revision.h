#pragma once

#include <memory>
#include <string>

#include "project/file_tree.h"

namespace dtplan::change {

struct Revision {
  std::string top;  // the work tree's root, with symbolic links left unresolved
  std::string commit;
  bool is_merge_base = false;
};

// Resolves `name` in the repository that holds `folder`. For a branch it returns the merge base with HEAD. Throws an
// Error that tells the user what to do.
Revision find_revision(const std::string& folder, const std::string& name);

bool is_branch(const std::string& folder, const std::string& name);

// A file tree that shows the commit's files, read from git's objects. Paths outside the work tree are read from disk.
std::shared_ptr<const project::FileTree> revision_tree(const Revision& revision);

}  // namespace dtplan::change
