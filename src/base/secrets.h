#pragma once

#include <string>
#include <string_view>

namespace dtplan {

// A line of the user's text with `*` for each byte of a quoted value whose key suggests a secret, as in
// AWS_SECRET_KEY = '...'. Offsets stay as they were.
std::string without_secrets(std::string_view line);

// `text` with `***` for each value of an option such as PASSWORD = '...'. It hides less, so it suits whole statements
// and Snowflake's messages.
std::string without_credentials(std::string_view text);

}  // namespace dtplan
