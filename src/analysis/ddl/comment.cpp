#include "analysis/ddl/comment.h"

#include "base/text.h"

namespace dtplan::analysis::ddl {

std::string comment(std::string_view text) {
  std::string line = "--";
  // Template tools also render comments, and fail on braces that they have no value for.
  for (const char c : fmt(" {}", text)) {
    if (line.back() == '{' && (c == '{' || c == '%' || c == '#')) line += ' ';
    line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return line;
}

}  // namespace dtplan::analysis::ddl
