#include "sql/script.h"

#include <algorithm>

#include "base/text.h"
#include "sql/read/reader.h"

namespace dtplan::sql {

void add_directive(const Reader& reader, const Token& comment, Span statement) {
  std::string_view text = comment.in(reader.text());
  if (text.starts_with("/*")) text.remove_suffix(2);
  reader.script.directives.push_back({.span = reader.span(comment, comment),
                                      .text = std::string(trim(text.substr(text.find(':') + 1))),
                                      .statement = statement,
                                      .starts_line = comment.starts_line});
}

void read_script(const Reader& reader) {
  Splitter splitter(reader.text());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> extents;
  for (Piece piece; splitter.next(piece);) {
    extents.emplace_back(piece.tokens.front().begin, piece.end);
    read_statement(reader, piece);
  }
  for (const Token& comment : splitter.directives()) {
    auto extent = std::ranges::lower_bound(extents, comment.begin, {}, [](const auto& range) { return range.second; });
    const bool is_inside = extent != extents.end() && extent->first < comment.begin;
    if (!is_inside && extent != extents.begin() && (!comment.starts_line || extent == extents.end())) --extent;
    add_directive(reader, comment,
                  extent == extents.end() ? Span{} : reader.mapped.span(extent->first, extent->second));
  }
}

Script parse_script(const MappedText& text) {
  Script script;
  read_script({text, script, script.statements});
  return script;
}

}  // namespace dtplan::sql
