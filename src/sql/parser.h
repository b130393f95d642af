#pragma once

#include <memory>
#include <span>
#include <string>

#include "SnowflakeParser.h"
#include "sql/scanner.h"

namespace dtplan::sql {

using Grammar = grammar::SnowflakeParser;

// After a statement with more tokens than this, the parser frees its memory instead of keeping it for the next one.
inline constexpr std::size_t most_tokens_of_small = 100'000;

// Bytes of the parsed text that were not understood, and why.
struct SyntaxError {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string message;
  bool past_limit = false;
  bool at_end = false;  // the text ends too soon, and the bytes are its last token
};

// Drives ANTLR over one statement at a time. Each thread has its own, with its own prediction tables, so that
// threads never wait for each other.
class Parser {
 public:
  static Parser& of_this_thread();

  // Points the grammar at `tokens`. Then call a rule, as in `over(text, tokens).statement()`. The rule throws
  // SyntaxError, or returns a tree that is valid until the next call of over().
  Grammar& over(std::string_view text, std::span<const Token> tokens);

  void free_tree() { over({}, {}); }

  // For tests: from now on predict with full context, and report any ambiguity as a SyntaxError.
  void reject_ambiguity(bool reject);

  ~Parser();

 private:
  explicit Parser(bool is_first);

  struct State;
  std::unique_ptr<State> state_;
};

// The bytes that an ANTLR token of a Parser stands for.
const Token& token_of(const antlr4::Token* token);

}  // namespace dtplan::sql
