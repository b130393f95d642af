#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "token_kinds.h"

namespace dtplan::sql {

struct Token {
  TokenKind kind = TokenKind::end_of_text;
  bool starts_line = false;
  bool is_word = false;  // a keyword or an unquoted identifier
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// Yields the tokens of grammar/SnowflakeLexer.g4. A string, name or comment that is never closed gives one token of
// kind `unclosed`, which stops early so that the statements after it are still read.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Token next();
  void rewind(const Token& token);  // what starts at `token` comes next

  // The comments seen so far that start with "dtplan:".
  const std::vector<Token>& directives() const { return directives_; }

 private:
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  bool skip_gap();
  void note_comment(std::size_t end);
  std::size_t space_length(std::size_t offset) const;
  std::size_t word_end(std::size_t offset) const;
  std::size_t quoted_name_end(std::size_t offset) const;
  TokenKind scan();
  TokenKind scan_word();
  TokenKind scan_number();
  TokenKind scan_string();
  TokenKind scan_dollar();
  TokenKind scan_stage();
  TokenKind scan_symbol();
  TokenKind give_up_on_line();

  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t no_comment_end_from_ = std::string_view::npos;
  bool line_is_fresh_ = true;
  bool word_ = false;
  std::vector<Token> directives_;
};

std::vector<Token> tokens_of(std::string_view text);

}  // namespace dtplan::sql
