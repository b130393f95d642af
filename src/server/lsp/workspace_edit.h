#pragma once

#include "rewrite/edit.h"
#include "server/lsp/client.h"
#include "server/lsp/places.h"

namespace dtplan::server::lsp {

// Changes to several files, which the editor makes as one.
struct WorkspaceEdit {
  std::vector<rewrite::Edit> edits;            // which do not overlap
  std::map<std::string, std::string> created;  // texts by absolute path
  std::map<std::string, std::string> moved;    // new paths by old ones; they move after the edits
};

// The error says what the client cannot do.
std::expected<Json, std::string> to_json(const WorkspaceEdit& edit, const Client& client, Places& places);

}  // namespace dtplan::server::lsp
