#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/mapped_text.h"

namespace dtplan::jinja {

struct Token {
  enum class Kind { text, open_output, open_tag, close, name, string, number, symbol, end };

  Kind kind = Kind::end;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// Comments are dropped, raw blocks become text, and whitespace control is applied. Both throw Error.
std::vector<Token> tokenize_template(const MappedText& source);
std::vector<Token> tokenize_expression(const MappedText& source);

// The value of a string token, given with its quotes.
std::string unescape(std::string_view literal);

}  // namespace dtplan::jinja
