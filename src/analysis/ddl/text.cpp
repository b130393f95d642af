#include "analysis/ddl/text.h"

#include <algorithm>

#include "base/masking.h"
#include "base/text.h"

namespace dtplan::analysis::ddl {
namespace {

using enum sql::TokenKind;

// The token before which COPY GRANTS goes, in the definition whose name is at `at`. Null if it already copies grants.
std::optional<std::size_t> place_for_copy_grants(const Words& words, std::size_t at) {
  for (at = words.after_name(at); at < words.size(); at = words.next(at)) {
    if (words[at].kind == COPY && words.is(at + 1, {"GRANTS"})) return std::nullopt;
    if (words[at].kind == COPY && words[at + 1].kind == EQ && Words(words.text(at, words.next(at + 2))).has({"GRANTS"}))
      return std::nullopt;
    if (words[at].kind == AS && !words.is(at - 1, {"EXECUTE"})) return at;
    if (words[at].kind == WITH && words.is(at + 1, {"CONTACT"})) return at;
  }
  return std::nullopt;
}

}  // namespace

Words::Words(std::string_view text) : text_(text) {
  const std::string plain = masked(text);
  sql::Scanner scanner(plain);
  for (sql::Token token = scanner.next(); token.kind != end_of_text; token = scanner.next()) tokens_.push_back(token);
}

bool Words::is(std::size_t index, std::initializer_list<std::string_view> words) const {
  return sql::is_word(text_, (*this)[index], words);
}

std::string_view Words::text(std::size_t first, std::size_t end) const {
  end = std::min(end, size());
  return first < end ? text_.substr(tokens_[first].begin, tokens_[end - 1].end - tokens_[first].begin) : "";
}

std::size_t Words::next(std::size_t index) const {
  for (int depth = 0; index < size();) {
    const sql::TokenKind kind = tokens_[index++].kind;
    depth += kind == LPAREN ? 1 : kind == RPAREN ? -1 : 0;
    if (depth <= 0) return index;
  }
  return index + 1;
}

std::size_t Words::after_name(std::size_t index) const {
  if (is(index, {"IDENTIFIER"}) && (*this)[index + 1].kind == LPAREN) return next(index + 1);
  for (++index; (*this)[index].kind == DOT;) index += (*this)[index + 1].kind == DOT ? 1 : 2;
  return index;
}

bool Words::has(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(tokens_, [&](const sql::Token& token) { return sql::is_word(text_, token, words); });
}

bool Words::has_variables() const { return std::ranges::contains(tokens_, VARIABLE, &sql::Token::kind); }

std::string rerunnable(std::string_view sql, bool make_transient) {
  const Words words(sql);
  std::string result;
  std::size_t copied = 0;
  const auto put = [&](std::size_t begin, std::size_t end, std::string_view text) {
    result.append(sql.substr(copied, begin - copied)).append(text);
    copied = end;
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].kind != CREATE || (i > 0 && words[i - 1].kind != SEMICOLON) || words.is(i + 2, {"ALTER"})) continue;
    const bool is_lower = sql[words[i].begin] == 'c';
    const auto cased = [&](std::string_view text) { return is_lower ? lower(text) : std::string(text); };
    put(words[i].begin, words[words[i + 1].kind == OR ? i + 2 : i].end,
        cased(make_transient ? "CREATE OR REPLACE TRANSIENT" : "CREATE OR REPLACE"));
    while (i < words.size() && !words.is(i, {"TABLE", "VIEW"})) ++i;
    ++i;
    if (words[i + 1].kind == NOT && words[i + 2].kind == EXISTS) {
      put(words[i].begin, words[i + 3].begin, "");
      i += 3;
    }
    if (const auto at = place_for_copy_grants(words, i)) put(words[*at].begin, words[*at].begin, cased("COPY GRANTS "));
  }
  return result.append(sql.substr(copied));
}

}  // namespace dtplan::analysis::ddl
