#include "server/lsp/workspace_edit.h"

#include <algorithm>

namespace dtplan::server::lsp {

std::expected<Json, std::string> to_json(const WorkspaceEdit& edit, const Client& client, Places& places) {
  const bool has_versions = client.can({"workspace", "workspaceEdit", "documentChanges"});
  const Json& operations = member(client.capabilities, {"workspace", "workspaceEdit", "resourceOperations"});
  const auto can = [&](std::string_view operation) {
    return has_versions && std::find(operations.begin(), operations.end(), operation) != operations.end();
  };
  if (!edit.created.empty() && !can("create")) return std::unexpected("this editor cannot create a file");
  if (!edit.moved.empty() && !can("rename")) return std::unexpected("this editor cannot rename a file");

  std::map<std::string, Json> by_path;
  for (const rewrite::Edit& each : edit.edits)
    by_path[places.path_of(*each.span.file)].push_back({{"range", places.range(each.span)}, {"newText", each.text}});
  if (!has_versions) {
    Json changes = Json::object();
    for (auto& [path, edits] : by_path) changes[places.uri_of(path)] = std::move(edits);
    return Json{{"changes", std::move(changes)}};
  }
  Json changes = Json::array();
  for (const auto& [path, text] : edit.created) {
    const Json start = {{"line", 0}, {"character", 0}};
    changes.push_back({{"kind", "create"}, {"uri", places.uri_of(path)}});
    by_path[path].push_back({{"range", {{"start", start}, {"end", start}}}, {"newText", text}});
  }
  for (auto& [path, edits] : by_path) {
    changes.push_back({{"textDocument", {{"uri", places.uri_of(path)}, {"version", places.version_of(path)}}},
                       {"edits", std::move(edits)}});
  }
  for (const auto& [from, to] : edit.moved)
    changes.push_back({{"kind", "rename"}, {"oldUri", places.uri_of(from)}, {"newUri", places.uri_of(to)}});
  return Json{{"documentChanges", std::move(changes)}};
}

}  // namespace dtplan::server::lsp
