#include "sql/refine.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "sql/constants.h"
#include "sql/splitter.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;

struct Phrase {
  std::array<std::string_view, 4> words;
  TokenKind kind;
};

constexpr auto ddl_phrases = std::to_array<Phrase>({
    {{"IF", "EXISTS"}, IF_EXISTS},
    {{"IF", "NOT", "EXISTS"}, IF_NOT_EXISTS},
    {{"PRIMARY", "KEY"}, PRIMARY_KEY},
    {{"FOREIGN", "KEY"}, FOREIGN_KEY},
    {{"MASKING", "POLICY"}, MASKING_POLICY},
    {{"ROW", "ACCESS", "POLICY"}, ROW_ACCESS_POLICY},
    {{"PROJECTION", "POLICY"}, PROJECTION_POLICY},
    {{"AGGREGATION", "POLICY"}, AGGREGATION_POLICY},
    {{"JOIN", "POLICY"}, OTHER_POLICY},
    {{"PRIVACY", "POLICY"}, OTHER_POLICY},
    {{"BACKUP", "POLICY"}, OTHER_POLICY},
    {{"STORAGE", "LIFECYCLE", "POLICY"}, OTHER_POLICY},
    {{"ENTITY", "KEY"}, POLICY_KEYS},
    {{"ALLOWED", "JOIN", "KEYS"}, POLICY_KEYS},
    {{"DATA", "METRIC", "FUNCTION"}, METRIC_FUNCTION},
    {{"FROZEN", "WHERE"}, FROZEN_WHERE},
    {{"IMMUTABLE", "WHERE"}, FROZEN_WHERE},
    {{"CLUSTER", "BY"}, CLUSTER_BY},
    {{"BACKFILL", "FROM"}, BACKFILL_FROM},
    {{"REFRESH", "USING"}, REFRESH_USING},
    {{"USING", "TEMPLATE"}, USING_TEMPLATE},
    {{"EXECUTE", "AS", "USER"}, EXECUTE_AS_USER},
    {{"USE", "SECONDARY", "ROLES"}, SECONDARY_ROLES},
    {{"SWAP", "WITH"}, SWAP_WITH},
    {{"AS", "REPLICA", "OF"}, REPLICA_OF},
    {{"RETURNS", "TABLE"}, RETURNS_TABLE},
    {{"SEARCH", "OPTIMIZATION"}, SEARCH_OPTIMIZATION},
});

constexpr auto type_phrases = std::to_array<Phrase>({
    {{"DOUBLE", "PRECISION"}, IDENTIFIER},
    {{"CHARACTER", "VARYING"}, IDENTIFIER},
    {{"CHAR", "VARYING"}, IDENTIFIER},
    {{"NCHAR", "VARYING"}, IDENTIFIER},
    {{"WITH", "TIME", "ZONE"}, TYPE_TAIL},
    {{"WITHOUT", "TIME", "ZONE"}, TYPE_TAIL},
    {{"WITH", "LOCAL", "TIME", "ZONE"}, TYPE_TAIL},
});

class Refiner {
 public:
  Refiner(std::string_view text, std::vector<Token>& tokens) : text_(text), tokens_(tokens) {}

  void run() {
    while (read_ < tokens_.size()) {
      Token token = tokens_[read_++];
      if (token.is_word) refine_word(token);
      if (token.kind == LPAREN) open_.push_back(written_);
      if (token.kind == LPAREN && (ahead().kind == SELECT || ahead().kind == WITH)) token.kind = QUERY_LPAREN;
      if (token.kind == RPAREN) close_bracket();
      if (token.kind == SELECT || (token.kind == AS && open_.empty() && ahead().kind == WITH))
        in_query_ |= !in_header_group();
      tokens_[written_++] = token;
    }
    tokens_.resize(written_);
  }

 private:
  Token ahead(std::size_t distance = 0) const {
    return read_ + distance < tokens_.size() ? tokens_[read_ + distance] : Token{};
  }
  Token behind(std::size_t distance = 0) const {
    return distance < written_ ? tokens_[written_ - 1 - distance] : Token{};
  }

  // Whether this is inside FROZEN WHERE (...). A SELECT there is not the table's query, so more options may follow.
  bool in_header_group() const {
    return !open_.empty() && open_.front() > 0 && tokens_[open_.front() - 1].kind == FROZEN_WHERE;
  }

  bool in_warehouse() const {
    const auto head = std::span(tokens_).first(std::min<std::size_t>(written_, 5));
    const auto object = std::ranges::find_if(
        head, [](const Token& t) { return t.kind == WAREHOUSE || t.kind == TABLE || t.kind == VIEW; });
    return !in_query_ && object != head.end() && object->kind == WAREHOUSE && behind().kind != WAREHOUSE;
  }

  void refine_word(Token& token) {
    const TokenKind before = behind().kind;
    const bool in_path = before == DOT || (before == COLON && behind(1).kind != STRING);
    if (in_path && behind().end == token.begin) {
      token.kind = IDENTIFIER;
      return;
    }
    if (ahead().is_word && (merge(token, type_phrases) || (!in_query_ && merge(token, ddl_phrases)))) return;
    in_hierarchy_ |= token.kind == CONNECT;
    if (token.kind != IDENTIFIER) return;
    if (ahead().kind == LPAREN && is_word(text_, token, "IDENTIFIER")) {
      token.kind = NAME_FROM_TEXT;
    } else if (ahead().kind == LPAREN && is_word(text_, token, "SEMANTIC_VIEW")) {
      token.kind = SEMANTIC_VIEW;
    } else if (ahead().kind == LPAREN && is_word(text_, token, "TABLES") && in_warehouse()) {
      token.kind = TABLE_LIST;
    } else if (before != AS &&
               (is_word(text_, token, "CONNECT_BY_ROOT") || (in_hierarchy_ && is_word(text_, token, "PRIOR")))) {
      token.kind = PRIOR;
    } else if (follows_interval() && is_word(text_, token,
                                             {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "YEARS", "MONTHS",
                                              "DAYS", "HOURS", "MINUTES", "SECONDS", "WEEK", "WEEKS"})) {
      token.kind = INTERVAL_UNIT;
    }
  }

  bool follows_interval() const {
    if (behind().kind == STRING) return is_word(text_, behind(1), "INTERVAL");
    if (behind().kind == TO) return behind(1).kind == INTERVAL_UNIT || behind(4).kind == INTERVAL_UNIT;
    return (behind(1).kind == CAST || behind(1).kind == AS) && is_word(text_, behind(), "INTERVAL");
  }

  bool merge(Token& token, std::span<const Phrase> phrases) {
    for (const Phrase& phrase : phrases) {
      if (upper(text_[token.begin]) != phrase.words[0].front() || !is_word(text_, token, phrase.words[0])) continue;
      std::size_t length = 1;
      while (length < phrase.words.size() && is_word(text_, ahead(length - 1), phrase.words[length])) ++length;
      if (length < phrase.words.size() && !phrase.words[length].empty()) continue;
      token.kind = phrase.kind;
      token.end = ahead(length - 2).end;
      read_ += length - 1;
      return true;
    }
    return false;
  }

  // In `((SELECT 1) UNION ...)` the outer bracket opens a query too, but in `((SELECT 1) + 2)` it does not. The token
  // after the inner query decides.
  void close_bracket() {
    if (open_.empty()) return;
    const std::size_t opening = open_.back();
    open_.pop_back();
    if (tokens_[opening].kind != QUERY_LPAREN || open_.empty() || open_.back() + 1 != opening) return;
    switch (ahead().kind) {
      case RPAREN:
      case UNION:
      case INTERSECT:
      case EXCEPT:
      case MINUS:
      case ORDER:
      case LIMIT:
      case OFFSET:
      case FETCH: tokens_[open_.back()].kind = QUERY_LPAREN; break;
      default: break;
    }
  }

  std::string_view text_;
  std::vector<Token>& tokens_;
  std::size_t read_ = 0;
  std::size_t written_ = 0;
  std::vector<std::size_t> open_;
  bool in_query_ = false;
  bool in_hierarchy_ = false;
};

// The last argument may be a query without brackets of its own, as in FLATTEN(input => SELECT ...).
void bracket_bare_query(std::vector<Token>& tokens) {
  const auto is_bare = [](const Token& a, const Token& b) { return a.kind == NAMED && b.kind == SELECT; };
  if (std::ranges::adjacent_find(tokens, is_bare) == tokens.end()) return;
  std::vector<Token> result;
  int depth = 0;  // within the query
  for (const Token& token : tokens) {
    if (depth == 0 && !result.empty() && is_bare(result.back(), token)) {
      result.push_back({.kind = LPAREN, .begin = token.begin, .end = token.begin});
      depth = 1;
    } else if (depth > 0 && token.kind == LPAREN) {
      ++depth;
    } else if (depth > 0 && token.kind == RPAREN) {
      --depth;
      if (depth == 0) result.push_back({.kind = RPAREN, .begin = result.back().end, .end = result.back().end});
    }
    result.push_back(token);
  }
  tokens = std::move(result);
}

}  // namespace

void refine(std::string_view text, std::vector<Token>& tokens) {
  fold_constants(tokens);
  bracket_bare_query(tokens);
  Refiner(text, tokens).run();
}

}  // namespace dtplan::sql
