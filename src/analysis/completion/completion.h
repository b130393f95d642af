#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"

// What may be typed at a place in a half-typed file. Only the statement there is parsed and bound.
namespace dtplan::analysis::completion {

struct Offer {
  enum class Kind : std::uint8_t { column, alias, table, cte, container, function, option, value };

  Kind kind = Kind::column;
  std::string text;
  std::string name;  // the part of `text` that the user is typing
  std::string detail;
};

struct Completions {
  Span replaced;
  std::vector<Offer> offers;  // best first
  bool has_more = false;
};

// `compilation` may hold an older text of the file, or lack the file. `path` is written as the compilation writes
// paths.
Completions complete(const Compilation& compilation, const std::string& path, const SourceFile& typed,
                     std::uint32_t offset);

}  // namespace dtplan::analysis::completion
