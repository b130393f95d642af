#include "analysis/completion/words.h"

#include "base/limits.h"

namespace dtplan::analysis::completion {
namespace {

using enum TokenKind;

// FROM, WHERE and JOIN seldom occur in brackets that hold no query. So in `SELECT SUM(a FROM t`, the missing bracket
// belongs before FROM.
bool ends_open_bracket(const Word& bracket, const sql::Token& token) {
  const Words inside = bracket.inside;
  if (token.kind != FROM && token.kind != WHERE && token.kind != JOIN) return false;
  return index_of(inside, {SELECT, WITH, MERGE, INSERT}) == inside.size() &&
         (inside.empty() || inside.back().kind != DISTINCT);
}

}  // namespace

std::vector<Word> words_of(std::string_view text, std::span<const sql::Token> tokens) {
  const auto opens = [](const sql::Token& token) { return token.kind == LPAREN || token.kind == LBRACKET; };
  const auto closes = [](const sql::Token& token) { return token.kind == RPAREN || token.kind == RBRACKET; };
  auto left_open = std::ranges::count_if(tokens, opens) - std::ranges::count_if(tokens, closes);
  std::vector<Word> open(1);
  const auto close = [&] {
    Word bracket = std::move(open.back());
    open.pop_back();
    bracket.has_cursor = holds_cursor(bracket.inside);
    open.back().inside.push_back(std::move(bracket));
  };
  bool has_passed_cursor = false;
  for (const sql::Token& token : tokens) {
    Word word{token.kind, token.in(text), token.is_word || token.kind == QUOTED_IDENTIFIER, token.starts_line};
    for (; has_passed_cursor && left_open > 0 && open.size() > 1 && ends_open_bracket(open.back(), token); --left_open)
      close();
    if (opens(token)) {
      if (open.size() > limits::nesting) return {};
      open.push_back(std::move(word));
      continue;
    }
    if (closes(token)) {
      if (open.size() > 1) close();
      continue;
    }
    std::vector<Word>& level = open.back().inside;
    if (word.text.contains(cursor_name)) {
      // If the cursor is right before a word, as in `SELECT |FROM t`, that word stays a word of its own.
      const std::string_view rest =
          token.is_word && word.text.starts_with(cursor_name) ? word.text.substr(cursor_name.size()) : "";
      while (level.size() >= 2 && level.back().kind == DOT) {
        level.pop_back();
        if (level.back().is_name) level.pop_back();
      }
      level.push_back({.kind = IDENTIFIER, .text = cursor_name, .is_name = true, .has_cursor = true});
      if (!rest.empty()) level.push_back({.kind = sql::Scanner(rest).next().kind, .text = rest, .is_name = true});
      has_passed_cursor = true;
      continue;
    }
    // A keyword right after `.` or `:`, as in `payload:from`, is a name and starts no clause.
    const bool is_part =
        !level.empty() && level.back().is({DOT, COLON}) && level.back().text.end() == word.text.begin();
    if (token.is_word && is_part) word.kind = IDENTIFIER;
    level.push_back(std::move(word));
  }
  while (open.size() > 1) close();
  return std::move(open.front().inside);
}

std::string text_of(Words words) {
  std::string text;
  for (const Word& word : words) {
    text.append(word.text).append(" ");
    if (word.is({LPAREN, LBRACKET})) text.append(text_of(word.inside)).append(word.kind == LPAREN ? ") " : "] ");
  }
  return text;
}

std::size_t index_of(Words words, std::initializer_list<TokenKind> kinds, std::size_t from) {
  while (from < words.size() && !words[from].is(kinds)) ++from;
  return std::min(from, words.size());
}

std::size_t index_of_cursor(Words words) {
  return static_cast<std::size_t>(std::ranges::find_if(words, &Word::has_cursor) - words.begin());
}

const Word& word_at(Words words, std::size_t index) {
  static const Word none;
  return index < words.size() ? words[index] : none;
}

}  // namespace dtplan::analysis::completion
