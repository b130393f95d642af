#include "sql/constants.h"

#include <span>

namespace dtplan::sql {
namespace {

using enum TokenKind;
using Tokens = std::span<const Token>;

constexpr std::size_t fewest_tokens = 20'000;
constexpr std::size_t fewest_in_run = 1'000;

TokenKind kind_at(Tokens tokens, std::size_t at) { return at < tokens.size() ? tokens[at].kind : end_of_text; }

// Each of these gives the index after what starts at `at`, or `at` if no such thing does.
std::size_t after_constant(Tokens tokens, std::size_t at) {
  const TokenKind kind = kind_at(tokens, at);
  if (kind == DASH && kind_at(tokens, at + 1) == NUMBER) return at + 2;
  return kind == NUMBER || kind == STRING || kind == NULL_ || kind == TRUE_ || kind == FALSE_ ? at + 1 : at;
}

std::size_t after_list(Tokens tokens, std::size_t at, std::size_t (*after_item)(Tokens, std::size_t)) {
  std::size_t end = after_item(tokens, at);
  while (end > at && kind_at(tokens, end) == COMMA) {
    const std::size_t next = after_item(tokens, end + 1);
    if (next == end + 1) break;
    end = next;
  }
  return end;
}

std::size_t after_row(Tokens tokens, std::size_t at) {
  if (kind_at(tokens, at) != LPAREN) return at;
  const std::size_t end = after_list(tokens, at + 1, after_constant);
  return end > at + 1 && kind_at(tokens, end) == RPAREN ? end + 1 : at;
}

std::size_t after_constant_or_row(Tokens tokens, std::size_t at) {
  return kind_at(tokens, at) == LPAREN ? after_row(tokens, at) : after_constant(tokens, at);
}

}  // namespace

void fold_constants(std::vector<Token>& tokens) {
  if (tokens.size() < fewest_tokens) return;
  std::size_t written = 0;
  for (std::size_t read = 0; read < tokens.size();) {
    const bool opens_list =
        tokens[read].kind == LBRACKET || (tokens[read].kind == LPAREN && written > 0 && tokens[written - 1].kind == IN);
    const auto after_item = opens_list ? after_constant_or_row : after_row;
    const bool may_fold = opens_list || tokens[read].kind == VALUES;
    tokens[written++] = tokens[read++];
    const std::size_t end = may_fold ? after_list(tokens, read, after_item) : read;
    if (end - read < fewest_in_run) continue;

    // Keep the first item, because the first row shows how many columns there are.
    for (const std::size_t second = after_item(tokens, read) + 1; read < second && read < end;)
      tokens[written++] = tokens[read++];
    if (read == end) continue;
    tokens[written++] = {.kind = CONSTANTS, .begin = tokens[read].begin, .end = tokens[end - 1].end};
    read = end;
  }
  tokens.resize(written);
}

}  // namespace dtplan::sql
