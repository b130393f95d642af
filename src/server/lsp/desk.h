#pragma once

#include <set>

#include "server/lsp/document.h"

namespace dtplan::server::lsp {

// The folders and files that the editor has open. The editor may reach a file through a symbolic link. The file is then
// stored under its path within the workspace folder, since that is the path that the analysis reads.
struct Desk {
  std::set<std::string> roots;  // of the workspace folders
  Documents documents;
  std::map<std::string, std::string> respelt;  // maps the editor's path to the stored one, where they differ

  std::string open(const std::string& spelling, Document document);  // returns its path
  void close(const std::string& spelling);
  std::string path_for(const std::string& spelling) const;
};

}  // namespace dtplan::server::lsp
