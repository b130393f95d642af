#include "server/lsp/uri.h"

#include <charconv>

#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::server::lsp {

std::optional<std::string> path_of_uri(std::string_view uri) {
  if (!equal_ignoring_case(uri.substr(0, 5), "file:")) return std::nullopt;
  uri.remove_prefix(5);
  for (const std::string_view host : {"//localhost/", "///"}) {
    if (uri.starts_with(host)) uri.remove_prefix(host.size() - 1);
  }
  if (!uri.starts_with('/') || uri.starts_with("//")) return std::nullopt;
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    i += is_escape ? 2 : 0;
  }
  return path.contains('\0') ? std::nullopt : std::optional(project::resolve("/", path));
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char c : path) {
    const bool is_plain = is_word_part(c) || std::string_view("/-.~").contains(c);
    uri += is_plain ? std::string(1, c) : fmt("%{:02X}", static_cast<unsigned>(static_cast<unsigned char>(c)));
  }
  return uri;
}

}  // namespace dtplan::server::lsp
