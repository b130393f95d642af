#include "account/credentials.h"
#include <algorithm>
#include <array>
#include "base/text.h"

namespace dtplan::account {
namespace {

bool ends_with_secret_option(std::string_view text) {
  constexpr std::array<std::string_view, 7> endings = {"SECRET_KEY", "KEY_ID",   "TOKEN",        "MASTER_KEY",
                                                       "SECRET",     "PASSWORD", "SECRET_STRING"};
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return text.size() >= ending.size() && equal_ignoring_case(text.substr(text.size() - ending.size()), ending);
  });
}

}  // namespace

// It goes by the text, not by tokens, since the statement may be quoted inside an error message or another string.
std::string without_credentials(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t equals = text.find('='); equals != std::string_view::npos; equals = text.find('=', equals + 1)) {
    if (!ends_with_secret_option(text.substr(0, equals))) continue;
    const std::size_t opening = text.find_first_not_of(" \t\n\r\\", equals + 1);
    if (opening == std::string_view::npos || text[opening] != '\'') continue;
    const std::size_t secret = text.find_first_not_of('\'', opening);
    if (secret == std::string_view::npos || is_space(text[secret])) continue;
    result.append(text, copied, secret - copied).append("***");
    equals = copied = std::min(text.find_first_of("'\\", secret), text.size());
  }
  return result.append(text, copied);
}

}  // namespace dtplan::account
