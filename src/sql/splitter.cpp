#include "sql/splitter.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;

// A block with no END is read to the end of the text and then read again. After this many, blocks are no longer looked
// for, which keeps the time linear.
constexpr int most_blocks_left_open = 8;
constexpr std::size_t tokens_kept_of_data = 32;

class Brackets {
 public:
  explicit Brackets(std::string_view text) : text_(text) {}

  std::optional<Flaw> pass(const Token& token, const Token& previous) {
    switch (token.kind) {
      case CASE:
        if (previous.kind == DOT || previous.kind == COLON) return std::nullopt;
        [[fallthrough]];
      case LPAREN:
      case LBRACKET:
      case LBRACE:
        if (open_.size() >= limits::nesting) {
          return Flaw{token, fmt("this nests deeper than the limit of {} levels", limits::nesting), true};
        }
        open_.push_back(token);
        return std::nullopt;
      case END:
        if (!open_.empty() && open_.back().kind == CASE) open_.pop_back();
        return std::nullopt;
      case RPAREN: return close(token, LPAREN);
      case RBRACKET: return close(token, LBRACKET);
      case RBRACE: return close(token, LBRACE);
      case unclosed: return Flaw{token, fmt("this {} is never closed", unclosed_thing(text_[token.begin]))};
      default: return std::nullopt;
    }
  }

  std::optional<Flaw> finish() {
    forget_cases();
    if (open_.empty()) return std::nullopt;
    return Flaw{open_.back(), fmt("this `{}` is never closed", open_.back().in(text_))};
  }

 private:
  static std::string_view unclosed_thing(char first) {
    return first == '"' ? "quoted name" : first == '/' ? "comment" : "string";
  }

  // CASE counts towards the depth, but whether it has its END is for the parser to say.
  void forget_cases() {
    while (!open_.empty() && open_.back().kind == CASE) open_.pop_back();
  }

  std::optional<Flaw> close(const Token& token, TokenKind opener) {
    forget_cases();
    if (open_.empty()) return Flaw{token, fmt("this `{}` closes nothing", token.in(text_))};
    if (open_.back().kind != opener) return finish();
    open_.pop_back();
    return std::nullopt;
  }

  std::string_view text_;
  std::vector<Token> open_;
};

// Follows Snowflake Scripting's DECLARE, BEGIN and END, inside which a semicolon ends nothing.
class Blocks {
 public:
  explicit Blocks(std::string_view text) : text_(text) {}

  bool is_open() const { return declaring_ || depth_ > 0; }

  void pass(const Token& token, const Token& previous, const Token& next, std::size_t index) {
    if (!token.is_word || previous.kind == DOT) return;
    if (index < 7 && is_word(text_, token, {"TASK", "PROCEDURE", "FUNCTION", "ALERT", "IMMEDIATE"})) has_body_ = true;
    if (index < 7 && (token.kind == TABLE || token.kind == VIEW || token.kind == SELECT) && !has_body_)
      is_query_ = true;
    const bool body_starts =
        index == 0 || (has_body_ && !is_query_ && !is_open() && is_word(text_, previous, {"AS", "THEN", "IMMEDIATE"}));
    const bool statement_starts =
        body_starts ||
        (is_open() && (previous.kind == SEMICOLON ||
                       is_word(text_, previous, {"BEGIN", "DECLARE", "THEN", "ELSE", "DO", "LOOP", "REPEAT"})));
    if (statement_starts && is_word(text_, token, "DECLARE")) {
      declaring_ = true;
    } else if (statement_starts && is_word(text_, token, "BEGIN") && !begins_transaction(next)) {
      declaring_ = false;
      ++depth_;
    } else if (depth_ > 0 && token.kind == CASE && previous.kind != END) {
      ++depth_;
    } else if (depth_ > 0 && token.kind == END && previous.kind != AS && previous.kind != COMMA &&
               !is_word(text_, next, {"IF", "FOR", "LOOP", "WHILE", "REPEAT"})) {
      --depth_;
    }
  }

 private:
  bool begins_transaction(const Token& next) const {
    return next.kind == SEMICOLON || next.kind == end_of_text || is_word(text_, next, {"TRANSACTION", "WORK", "NAME"});
  }

  std::string_view text_;
  bool has_body_ = false;
  bool is_query_ = false;
  bool declaring_ = false;
  int depth_ = 0;
};

}  // namespace

bool is_word(std::string_view text, const Token& token, std::string_view word) {
  return token.is_word && token.end - token.begin == word.size() && equal_ignoring_case(token.in(text), word);
}

bool is_word(std::string_view text, const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return is_word(text, token, word); });
}

std::optional<Flaw> find_flaw(std::string_view text, std::span<const Token> tokens) {
  Brackets brackets(text);
  Token previous;
  for (const Token& token : tokens) {
    if (auto flaw = brackets.pass(token, std::exchange(previous, token))) return flaw;
  }
  return brackets.finish();
}

bool Splitter::next(Piece& piece) {
  while (ahead_.kind == SEMICOLON || ahead_.kind == PIPELINE) ahead_ = scanner_.next();
  if (ahead_.kind == end_of_text) return false;
  const Token first = ahead_;
  if (!read(piece, blocks_left_open_ < most_blocks_left_open)) {
    // No END was found, so this was not a block. It may be a transaction's BEGIN without its semicolon. Read it again.
    ++blocks_left_open_;
    scanner_.rewind(first);
    ahead_ = scanner_.next();
    read(piece, false);
  }
  return true;
}

bool Splitter::read(Piece& piece, bool with_blocks) {
  piece.tokens.clear();
  piece.flaw.reset();
  piece.is_block = piece.names_source = false;
  Brackets brackets(text_);
  Blocks blocks(text_);
  const Token first = ahead_;
  Token previous;
  bool in_rows = false;  // of INSERT ... VALUES
  for (std::size_t index = 0; ahead_.kind != end_of_text; ++index) {
    if (!blocks.is_open() && (ahead_.kind == SEMICOLON || ahead_.kind == PIPELINE)) break;
    const Token token = std::exchange(ahead_, scanner_.next());
    if (index > 0 && token.starts_line && !blocks.is_open() && begins_statement(token, previous, first, index)) {
      scanner_.rewind(ahead_);
      ahead_ = token;
      break;
    }
    if (with_blocks) blocks.pass(token, previous, ahead_, index);
    piece.is_block |= blocks.is_open();
    if (auto flaw = piece.flaw ? std::nullopt : brackets.pass(token, previous)) piece.flaw = std::move(flaw);
    piece.names_source |= (token.kind == FROM || token.kind == USING || token.kind == JOIN) && index > 1 &&
                          ahead_.kind != VALUES && ahead_.kind != LPAREN;
    const bool is_data = first.kind == INSERT || token.end - first.begin > limits::statement_bytes;
    if (!in_rows && (!is_data || index < tokens_kept_of_data)) piece.tokens.push_back(token);
    previous = token;
    in_rows |= first.kind == INSERT && token.kind == VALUES;
  }
  piece.end = previous.end;
  if (!piece.flaw) piece.flaw = brackets.finish();
  return !blocks.is_open();
}

// Whether `token` starts a new statement although no semicolon came before it, as is common in worksheets. `ahead_` is
// the token after `token`.
bool Splitter::begins_statement(const Token& token, const Token& previous, const Token& first,
                                std::size_t index) const {
  if (!token.is_word || previous.kind == COMMA || previous.kind == DOT ||
      is_word(text_, previous, {"AS", "THEN", "GRANT", "REVOKE", "FOR", "OR", "EXPLAIN", "WITH"})) {
    return false;
  }
  // Past the first words of these statements, these are ordinary names or types, and may end a statement.
  if (index <= 4 && is_word(text_, first, {"EXPLAIN", "GRANT", "REVOKE"}) &&
      is_word(text_, previous, {"CHANGES", "JSON", "TEXT", "TABULAR", "CALLER"}))
    return false;
  switch (token.kind) {
    case CREATE:
    case GRANT: return true;
    case DEFINE:
    case ALTER:
    case DROP:
      return is_word(text_, ahead_, {"DYNAMIC", "TABLE", "VIEW", "WAREHOUSE", "DATABASE", "SCHEMA", "TASK", "STREAM"});
    case USE: return is_word(text_, ahead_, {"ROLE", "DATABASE", "SCHEMA", "WAREHOUSE"});
    default:
      return is_word(text_, token, "SHOW") && is_word(text_, ahead_, {"DYNAMIC", "TABLES", "VIEWS", "WAREHOUSES"});
  }
}

}  // namespace dtplan::sql
