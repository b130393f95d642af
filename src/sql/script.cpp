#include "sql/script.h"

#include <algorithm>

#include "base/text.h"
#include "sql/data_statements.h"
#include "sql/dialect.h"
#include "sql/read/reader.h"

namespace dtplan::sql {
namespace {

constexpr std::size_t most_findings = 1'000;

// A file that is not SQL fails on every line, so failures after the first `most_findings` are dropped and only counted.
// A failed statement that names the object it defines is always kept.
bool forget_failure(const Reader& reader, const Piece& piece) {
  auto& findings = reader.script.findings;
  auto& statements = reader.statements;
  if (findings.size() <= most_findings || findings.back().statement != reader.span(piece)) return false;
  const auto is_opaque = [&](std::size_t from_end) {
    return statements.size() >= from_end && statements[statements.size() - from_end].as<ast::Opaque>();
  };
  if (!is_opaque(1)) return false;
  findings.pop_back();
  if (is_opaque(2)) statements.pop_back();
  return true;
}

}  // namespace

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
  DataStatements data(reader.text());
  std::size_t unlisted_failures = 0;
  for (Piece piece; splitter.next(piece);) {
    extents.emplace_back(piece.tokens.front().begin, piece.end);
    if (data.is_repeat(piece, reader.statements.size())) {
      ++reader.script.skipped;
    } else {
      read_statement(reader, piece);
      unlisted_failures += forget_failure(reader, piece) ? 1 : 0;
    }
  }
  if (unlisted_failures > 0) {
    reader.script.findings.push_back(
        {.rule = "statement-not-understood",
         .confidence = Confidence::unknown,
         .message = fmt("{} more statements of this file were not understood, and are not listed", unlisted_failures),
         .span = reader.mapped.span(extents.back().first, extents.back().first + 1)});
  }
  for (const Token& comment : splitter.directives()) {
    auto extent = std::ranges::lower_bound(extents, comment.begin, {}, [](const auto& range) { return range.second; });
    const bool is_inside = extent != extents.end() && extent->first < comment.begin;
    if (!is_inside && extent != extents.begin() && (!comment.starts_line || extent == extents.end())) --extent;
    add_directive(reader, comment,
                  extent == extents.end() ? Span{} : reader.mapped.span(extent->first, extent->second));
  }
}

Script parse_script(const MappedText& text, bool rests_on_guess) {
  Script script{.is_doubtful = rests_on_guess};
  read_script({text, script, script.statements});
  const bool has_mistake = std::ranges::contains(script.findings, "syntax-error", &Finding::rule);
  if (has_mistake && is_other_dialect(text.text())) {
    script = {.is_doubtful = true};
    read_script({text, script, script.statements});
  }
  return script;
}

}  // namespace dtplan::sql
