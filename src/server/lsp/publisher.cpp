#include "server/lsp/publisher.h"

#include "server/lsp/uri.h"

namespace dtplan::server::lsp {
namespace {

Publisher::Notice notice_for(const std::string& uri, Json diagnostics = {}, Json version = {}) {
  Json params = {{"uri", uri}};
  params["diagnostics"] = diagnostics.is_null() ? Json::array() : std::move(diagnostics);
  if (!version.is_null()) params["version"] = std::move(version);
  return {uri, serialized(notification("textDocument/publishDiagnostics", std::move(params)))};
}

}  // namespace

Publisher::Messages Publisher::messages_for(Diagnostics diagnostics, const Documents& documents) {
  const Places places(documents);
  for (const auto& [path, document] : documents) diagnostics[path];
  Messages messages;
  for (auto& [path, list] : diagnostics)
    messages.emplace(path, notice_for(places.uri_of(path), std::move(list), places.version_of(path)));
  return messages;
}

void Publisher::publish_one(const std::string& path, Notice message) {
  Notice& last = sent_[path];
  if (last.text == message.text) return;
  if (const auto was = path_of_uri(last.uri); was && was != path_of_uri(message.uri)) {
    // The editor now reaches the file by another path, through a link. Clear the old URI, unless it is still in use.
    const auto heir = *was == path ? sent_.end() : sent_.find(*was);
    if (heir == sent_.end()) client_.send_text(notice_for(last.uri).text);
  }
  client_.send_text(message.text);
  last = std::move(message);
}

void Publisher::publish_all(Messages messages, const Documents& documents) {
  std::erase_if(sent_, [&](const auto& entry) {
    if (messages.contains(entry.first)) return false;
    client_.send_text(notice_for(entry.second.uri).text);
    return true;
  });
  for (const bool open : {false, true}) {
    for (auto& [path, message] : messages) {
      if (documents.contains(path) == open) publish_one(path, std::move(message));
    }
  }
}

void Publisher::forget(const std::string& path) {
  if (const auto last = sent_.find(path); last != sent_.end()) last->second.text.clear();
}

}  // namespace dtplan::server::lsp
