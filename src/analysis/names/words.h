#pragma once

#include <optional>
#include <vector>

#include "base/source.h"

// Finding a name in the user's own text, where the syntax tree has no place for it.
namespace dtplan::analysis::names {

// Where `name` stands as a whole word, in any letter case.
std::vector<Span> find_words(Span text, std::string_view name);
bool has_word(std::string_view text, std::string_view name);

// Whether it is the model's name in dbt's `ref('name')`.
bool is_in_ref(Span word);

// The last place in `text` where the name is written literally. A word in a template expression does not count, except
// in `ref('name')`.
std::optional<Span> spelt_in(Span text, std::string_view name);

// Spans may point into different copies of one file.
bool is_same_place(Span a, Span b);
bool is_inside(Span inner, Span outer);

}  // namespace dtplan::analysis::names
