#include <algorithm>

#include "base/text.h"
#include "jinja/lexer.h"
#include "project/documents/document.h"
#include "project/terraform/hcl_parser.h"

namespace dtplan::project::terraform {

Expression HclParser::whole_template() {
  std::string closed_by;
  return text({.end = text_.size()}, closed_by);
}

Expression HclParser::quoted() {
  const std::size_t begin = at_++;
  std::string closed_by;
  Expression result = text({.quoted = true, .end = text_.size()}, closed_by);
  if (!at("\"")) throw BrokenDocument("this string is not closed", span(begin, begin + 1));
  result.span = span(begin, ++at_);
  return result;
}

Expression HclParser::heredoc() {
  const std::size_t begin = at_;
  at_ += 2;
  const bool indented = accept("-");
  const std::string marker = identifier();
  const auto line_end = [&](std::size_t from) { return std::min(text_.find_first_of("\r\n", from), text_.size()); };
  const auto next_line = [&](std::size_t from) {
    return line_end(from) + (text_.substr(line_end(from)).starts_with("\r\n") ? 2 : 1);
  };
  Quoting quoting{.margin = indented ? text_.size() : 0};
  at_ = next_line(at_);
  for (quoting.end = at_;; quoting.end = next_line(quoting.end)) {
    if (quoting.end >= text_.size())
      throw BrokenDocument(fmt("this heredoc has no closing `{}`", marker), span(begin, begin + 2));
    const std::string_view line = text_.substr(quoting.end, line_end(quoting.end) - quoting.end);
    if (trim(line) == marker) break;
    quoting.margin = std::min(quoting.margin, line.find_first_not_of(" \t"));
  }
  std::string closed_by;
  Expression result = text(quoting, closed_by);
  if (!closed_by.empty()) fail(fmt("this `{}` belongs to no open directive", closed_by));
  at_ = line_end(quoting.end);
  result.span = span(begin, at_);
  return result;
}

Expression HclParser::text(const Quoting& quoting, std::string& closed_by) {
  const Nested nested(*this, false);
  const std::size_t begin = at_;
  std::vector<Expression> parts;
  closed_by.clear();
  while (closed_by.empty() && at_ < quoting.end && !(quoting.quoted && (at("\"") || at("\n") || at("\r")))) {
    if (at("${")) {
      const std::size_t start = at_;
      at_ += at("${~") ? 3 : 2;
      Expression inner = expression();
      close_sequence();
      parts.push_back(node(Kind::unary, start, "(", operands(std::move(inner))));
    } else if (!at("%{")) {
      parts.push_back(literal_text(quoting));
    } else if (auto nested_text = directive(quoting, closed_by)) {
      parts.push_back(std::move(*nested_text));
    }
  }
  // A string that is one interpolation keeps the type of its value.
  if (parts.size() == 1) return std::move(parts.front());
  return parts.empty() ? literal(begin, "") : node(Kind::text, begin, {}, std::move(parts));
}

void HclParser::close_sequence() {
  const bool strip = accept("~");
  expect("}");
  if (!strip) return;
  while (at(" ") || at("\t")) ++at_;
  at_ += at("\r\n") ? 2 : at("\n") || at("\r") ? 1 : 0;
}

Expression HclParser::literal_text(const Quoting& quoting) {
  const std::size_t begin = at_;
  MappedText result;
  std::size_t copied = at_;
  const auto replace = [&](std::size_t length, std::string_view with) {
    result.append_verbatim(span(copied, at_));
    result.append_generated(with, span(at_, at_ + length));
    copied = at_ = std::min(at_ + length, text_.size());
  };
  while (at_ < quoting.end && !at("${") && !at("%{") && !(quoting.quoted && (at("\"") || at("\n") || at("\r")))) {
    const bool line_start =
        quoting.margin > 0 && (text_[at_ - 1] == '\n' || text_[at_ - 1] == '\r') && (at(" ") || at("\t"));
    if (line_start) {
      replace(std::min(quoting.margin, text_.find_first_not_of(" \t", at_) - at_), "");
    } else if (at("$${") || at("%%{")) {
      replace(3, text_.substr(at_ + 1, 2));
    } else if (quoting.quoted && at("\\")) {
      const std::size_t length = at("\\u") ? 6 : 2;
      replace(length, jinja::unescape(fmt("\"{}\"", text_.substr(at_, length))));
    } else {
      ++at_;
    }
  }
  std::size_t end = at_;
  while ((at("${~") || at("%{~")) && end > copied && (text_[end - 1] == ' ' || text_[end - 1] == '\t')) --end;
  result.append_verbatim(span(copied, end));
  return literal(begin, std::move(result));
}

std::optional<Expression> HclParser::directive(const Quoting& quoting, std::string& closed_by) {
  const std::size_t begin = at_;
  at_ += at("%{~") ? 3 : 2;
  const std::string word = identifier();
  std::vector<Expression> parts;
  if (word == "if") parts.push_back(expression());
  if (word == "for") parts = loop_header();
  close_sequence();
  if (parts.empty()) {
    closed_by = word;
    return std::nullopt;
  }
  std::string end;
  parts.push_back(text(quoting, end));
  if (word == "if") parts.push_back(end == "else" ? text(quoting, end) : literal(at_, ""));
  if (end != "end" + word) throw BrokenDocument(fmt("this `{0}` has no `end{0}`", word), span(begin, begin + 2));
  return node(word == "if" ? Kind::text_choice : Kind::comprehension, begin, "text", std::move(parts));
}

}  // namespace dtplan::project::terraform
