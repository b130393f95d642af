#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "analysis/completion/draft.h"
#include "base/text.h"
#include "sql/scanner.h"

namespace dtplan::analysis::completion {

using sql::TokenKind;

// A token, or a bracket with all that is in it. Brackets that the user left open are closed.
struct Word {
  TokenKind kind = TokenKind::end_of_text;
  std::string_view text;
  bool is_name = false;  // true for keywords too
  bool starts_line = false;
  bool has_cursor = false;
  std::vector<Word> inside;

  bool is(std::initializer_list<TokenKind> kinds) const { return std::ranges::contains(kinds, kind); }
  bool is(std::string_view word) const { return equal_ignoring_case(text, word); }
  bool is_cursor() const { return has_cursor && inside.empty(); }
};

using Words = std::span<const Word>;

// The name at the cursor becomes one word, `cursor_name`, without its qualifiers.
std::vector<Word> words_of(std::string_view text, std::span<const sql::Token> tokens);

std::string text_of(Words words);

// Each gives the size of `words` if there is none.
std::size_t index_of(Words words, std::initializer_list<TokenKind> kinds, std::size_t from = 0);
std::size_t index_of_cursor(Words words);

inline bool holds_cursor(Words words) { return index_of_cursor(words) < words.size(); }
inline Words after(Words words, std::size_t index) { return words.subspan(std::min(index + 1, words.size())); }

// Returns an empty Word if `index` is out of range.
const Word& word_at(Words words, std::size_t index);

}  // namespace dtplan::analysis::completion
