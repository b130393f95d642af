#include "rewrite/code.h"

#include <algorithm>

#include "base/masking.h"
#include "base/text.h"

namespace dtplan::rewrite {
namespace {

using sql::Token;
using sql::TokenKind;

constexpr Token no_token;

std::string without_blanks(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, is_space);
  return kept;
}

}  // namespace

Code::Code(Span region, bool templated)
    : region_(region),
      tokens_(sql::tokens_of(templated ? masked(region.text()) : std::string(region.text()))),
      lower_text_(lower(region.text())) {
  for (Token& token : tokens_) {
    token.begin += region.begin;
    token.end += region.begin;
  }
  const auto select = std::ranges::find(tokens_, TokenKind::SELECT, &Token::kind);
  lower_case_ = select != tokens_.end() && span_of(*select).text() == "select";
  // Use the line ending of the statement's first line, or of the file's first line if that one has none.
  const SourceFile& file = *region.file;
  for (const int number : {1, file.position(region.begin).line}) {
    const std::string_view line = file.line(number);
    const std::string_view rest =
        file.text().substr(static_cast<std::size_t>(line.data() - file.text().data()) + line.size());
    if (!rest.empty()) line_end_ = rest.substr(0, rest.starts_with("\r\n") ? 2 : 1);
  }
}

std::span<const Token> Code::tokens(Span span) const {
  const auto first = std::ranges::lower_bound(tokens_, span.begin, {}, &Token::begin);
  return {first, std::ranges::lower_bound(first, tokens_.end(), span.end, {}, &Token::begin)};
}

const Token& Code::before(Span span) const {
  const auto first = std::ranges::lower_bound(tokens_, span.begin, {}, &Token::begin);
  return first == tokens_.begin() ? no_token : *(first - 1);
}

const Token& Code::after(Span span) const {
  const auto next = std::ranges::lower_bound(tokens_, span.end, {}, &Token::begin);
  return next == tokens_.end() ? no_token : *next;
}

std::string Code::line_break(Span at) const {
  const std::string_view line = at.file->line(at.file->position(at.begin).line);
  return std::string(line_end_).append(line.substr(0, line.find_first_not_of(" \t")));
}

std::string Code::words(std::string_view sql, Span at) const {
  std::string text;
  for (const char c : sql) {
    if (c == '\n') {
      text += line_break(at);
    } else {
      text += lower_case_ ? lower(c) : c;
    }
  }
  return text;
}

std::string Code::indented(const std::string& sql) const {
  const auto spans_lines = [&](const Token& token) { return token.in(sql).contains(line_end_.back()); };
  if (std::ranges::any_of(sql::tokens_of(sql), spans_lines)) return sql;  // it would change a multi-line string
  std::string text;
  for (std::size_t i = 0; i < sql.size(); ++i) {
    text += sql[i];
    if (sql[i] == line_end_.back() && sql[i + 1] != '\r' && sql[i + 1] != '\n') text += "  ";
  }
  return text;
}

std::string Code::fresh_name(std::string_view stem) const {
  const auto [entry, is_new] = fresh_names_.try_emplace(std::string(stem), stem);
  std::string& name = entry->second;
  for (int number = 2; is_new && lower_text_.contains(name); ++number) name = fmt("{}{}", stem, number);
  return name;
}

Edit Code::keeping_comments(Edit edit) const {
  if (before(edit.span).end > edit.span.begin) return edit;  // inside a string or a placeholder
  const std::string written = without_blanks(edit.text);
  std::string lost;
  std::size_t last_found = 0;  // most comments stay in their order, so the search starts there
  const auto keep = [&](Span gap) {
    const std::string_view comment = trim(gap.text());
    if (comment.empty()) return;
    const std::string wanted = without_blanks(comment);
    if (const auto at = written.find(wanted, last_found); at != std::string::npos) {
      last_found = at;
    } else if (!written.contains(wanted)) {
      lost.append(comment).append(line_break(edit.span));
    }
  };
  Span previous = start_of(edit.span);
  for (const Token& token : tokens(edit.span)) {
    keep(between(previous, span_of(token)));
    previous = span_of(token);
  }
  if (previous.end < edit.span.end) keep(between(previous, end_of(edit.span)));
  if (!lost.empty())
    edit.text.insert(0,
                     (edit.span.begin > 0 && !is_space(edit.span.file->text()[edit.span.begin - 1]) ? " " : "") + lost);
  return edit;
}

}  // namespace dtplan::rewrite
