#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dtplan::server::lsp {

// An absolute, normalised path. Null if the URI is not a local file, such as an untitled buffer.
std::optional<std::string> path_of_uri(std::string_view uri);

std::string uri_of_path(std::string_view path);

}  // namespace dtplan::server::lsp
