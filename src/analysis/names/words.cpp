#include "analysis/names/words.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"

namespace dtplan::analysis::names {
namespace {

std::size_t next_word(std::string_view text, std::string_view name, std::size_t from) {
  for (std::size_t at = from; !name.empty() && at + name.size() <= text.size(); ++at) {
    if (upper(text[at]) != upper(name.front()) || (at > 0 && is_word_part(text[at - 1]))) continue;
    const std::size_t end = at + name.size();
    if ((end == text.size() || !is_word_part(text[end])) && equal_ignoring_case(text.substr(at, name.size()), name))
      return at;
  }
  return std::string_view::npos;
}

bool is_in_expression(Span text, Span word) {
  const std::string_view before = Span{text.file, text.begin, word.begin}.text();
  const auto opening = before.find_last_of("{}<>");
  return before.ends_with('$') || before.ends_with('&') || before.ends_with('@') ||
         (opening != std::string_view::npos && (before[opening] == '{' || before[opening] == '<'));
}

}  // namespace

std::vector<Span> find_words(Span text, std::string_view name) {
  std::vector<Span> words;
  for (auto at = next_word(text.text(), name, 0); at != std::string_view::npos;
       at = next_word(text.text(), name, at + name.size())) {
    const auto begin = text.begin + static_cast<std::uint32_t>(at);
    words.push_back({text.file, begin, begin + static_cast<std::uint32_t>(name.size())});
  }
  return words;
}

bool has_word(std::string_view text, std::string_view name) {
  return next_word(text, name, 0) != std::string_view::npos;
}

bool is_in_ref(Span word) {
  std::string_view before = word.file->text().substr(0, word.begin);
  const std::string_view after = word.file->text().substr(word.end);
  if (!(before.ends_with('\'') || before.ends_with('"')) || !after.starts_with(before.back())) return false;
  before.remove_suffix(1);
  for (const std::string_view part : {"(", "ref"}) {
    while (!before.empty() && is_space(before.back())) before.remove_suffix(1);
    if (!before.ends_with(part)) return false;
    before.remove_suffix(part.size());
  }
  return (before.empty() || !is_word_part(before.back())) && trim(after.substr(1)).starts_with(')');
}

std::optional<Span> spelt_in(Span text, std::string_view name) {
  for (const Span word : find_words(text, name) | std::views::reverse) {
    if (is_in_ref(word) || !is_in_expression(text, word)) return word;
  }
  return std::nullopt;
}

bool is_same_place(Span a, Span b) { return place_key(a) == place_key(b); }

bool is_inside(Span inner, Span outer) {
  return inner && outer && outer.begin <= inner.begin && inner.end <= outer.end &&
         inner.file->path() == outer.file->path();
}

}  // namespace dtplan::analysis::names
