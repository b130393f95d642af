#pragma once

#include <string_view>
#include <vector>
#include "base/text.h"

namespace dtplan::account {

constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

struct Token {
  enum class Kind { name, string, other };

  Kind kind = Kind::other;
  std::string_view text;  // a name has all its dotted parts; a string has its quotes
};

// Enough to compare two definitions, and to see what one mentions. Comments are left out.
std::vector<Token> tokens_of(std::string_view sql);

}  // namespace dtplan::account
