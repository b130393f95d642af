#include "sql/data_statements.h"

#include <algorithm>
#include <utility>

namespace dtplan::sql {
namespace {

using enum TokenKind;

// The first writes are never skipped, so that each statement of a hand-written script gets its own findings.
constexpr std::size_t most_written_by_hand = 1'000;

bool ends_head(const Token& token) {
  return token.kind == LPAREN || token.kind == VALUES || token.kind == SELECT || token.kind == SET ||
         token.kind == WHERE || token.kind == USING;
}

}  // namespace

bool DataStatements::is_repeat(const Piece& piece, std::size_t kept) {
  const TokenKind verb = piece.tokens.front().kind;
  const bool writes = verb == INSERT || verb == UPDATE || verb == DELETE || verb == MERGE;
  const auto after_head = writes ? std::ranges::find_if(piece.tokens, ends_head) : piece.tokens.end();
  const bool is_data = after_head != piece.tokens.end() && !piece.names_source && !piece.flaw;
  if (!std::exchange(last_was_data_, is_data) && kept != kept_ && !heads_.empty()) {
    heads_ = std::unordered_set<std::string_view>();
    last_head_ = {};
  }
  kept_ = kept;
  if (!is_data || ++writes_ <= most_written_by_hand) return false;

  const std::size_t begin = piece.tokens.front().begin;
  const std::string_view head = text_.substr(begin, after_head->begin - begin);
  return std::exchange(last_head_, head) == head || !heads_.insert(head).second;
}

}  // namespace dtplan::sql
