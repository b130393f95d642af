#pragma once

#include <string>
#include <string_view>

namespace dtplan {

// A line of the user's text with `*` for each byte of a quoted value whose key suggests a secret, as in
// AWS_SECRET_KEY = '...'. Offsets stay as they were.
std::string without_secrets(std::string_view line);

}  // namespace dtplan
