#include "base/placeholder.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan {
namespace {

bool may_be_inside(char c) { return is_letter(c) || is_digit(c) || std::string_view("_.|()[],:=+~").contains(c); }

}  // namespace

std::string opaque_placeholder(std::string_view expression) {
  std::string text = "{{";
  for (const char c : expression) {
    if (!is_space(c) && c != '\'' && c != '"') text += may_be_inside(c) ? c : '_';
  }
  return text + "}}";
}

std::size_t placeholder_length(std::string_view text) {
  if (!text.starts_with("{{")) return 0;
  const auto end =
      static_cast<std::size_t>(std::find_if_not(text.begin() + 2, text.end(), may_be_inside) - text.begin());
  return text.substr(end).starts_with("}}") ? end + 2 : 0;
}

bool has_placeholder(std::string_view text) {
  for (auto at = text.find("{{"); at != std::string_view::npos; at = text.find("{{", at + 1)) {
    if (placeholder_length(text.substr(at)) > 0) return true;
  }
  return false;
}

}  // namespace dtplan
