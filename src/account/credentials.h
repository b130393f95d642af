#pragma once

#include <string>
#include <string_view>

namespace dtplan::account {

// `text` with the literals that follow AWS_SECRET_KEY =, PASSWORD = and the like replaced by stars.
std::string without_credentials(std::string_view text);

}  // namespace dtplan::account
