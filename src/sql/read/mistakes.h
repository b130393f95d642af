#pragma once

#include <functional>
#include <optional>

#include "base/mapped_text.h"
#include "sql/parser.h"

namespace dtplan::sql {

// Syntax that no Snowflake accepts, now or later.
struct Mistake {
  SyntaxError error;
  std::string hint;
};

// Parses the tokens, and throws SyntaxError if they are not valid. It may change them.
using Parse = std::function<void(std::vector<Token>&)>;

// The mistake that makes `parse` fail on `tokens`. Null if the cause could be a template, or valid syntax that dtplan's
// grammar lacks.
std::optional<Mistake> find_mistake(const MappedText& text, std::span<const Token> tokens, const Parse& parse);

// Whether a placeholder among `tokens` may stand for more than a name or a value, such as a clause or a bracket.
bool may_hide_syntax(std::string_view text, std::span<const Token> tokens);

}  // namespace dtplan::sql
