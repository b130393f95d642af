#pragma once

#include <string>

namespace dtplan::server::lsp {

// The URI of a rule's page, which is written to the user's cache folder on first use. If that fails, it is the address
// of the page's source, or else empty. Any thread may call it.
std::string rule_link(const std::string& rule);

}  // namespace dtplan::server::lsp
