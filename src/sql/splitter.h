#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/scanner.h"

namespace dtplan::sql {

// A problem that shows without parsing: an unpaired bracket or quote, or a statement past one of dtplan's limits.
struct Flaw {
  Token at;
  std::string message;
  bool past_limit = false;
};

// One statement, without its semicolon.
struct Piece {
  std::vector<Token> tokens;  // only the first ones of a statement that loads data or is past the size limit
  std::uint32_t end = 0;
  bool is_block = false;      // holds a Snowflake Scripting block that is not in quotes
  bool names_source = false;  // has FROM, USING or JOIN before anything but VALUES or a bracket
  std::optional<Flaw> flaw;
};

// Cuts a script into statements at each semicolon outside a block. Where a semicolon is missing, it also cuts before a
// line that clearly starts a statement, such as one that starts with CREATE.
class Splitter {
 public:
  explicit Splitter(std::string_view text) : text_(text), scanner_(text), ahead_(scanner_.next()) {}

  bool next(Piece& piece);

  const std::vector<Token>& directives() const { return scanner_.directives(); }

 private:
  bool read(Piece& piece, bool with_blocks);
  bool begins_statement(const Token& token, const Token& previous, const Token& first, std::size_t index) const;

  std::string_view text_;
  Scanner scanner_;
  Token ahead_;
  int blocks_left_open_ = 0;
};

// What the splitter would find wrong with a statement that was cut out of a body.
std::optional<Flaw> find_flaw(std::string_view text, std::span<const Token> tokens);

// Whether `token` is the unquoted word, or one of the words, given in upper case.
bool is_word(std::string_view text, const Token& token, std::string_view word);
bool is_word(std::string_view text, const Token& token, std::initializer_list<std::string_view> words);

}  // namespace dtplan::sql
