#include "jinja/lexer.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "jinja/error.h"

namespace dtplan::jinja {
namespace {

constexpr auto not_found = std::string_view::npos;

bool is_name_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80; }

class Lexer {
 public:
  explicit Lexer(const MappedText& source) : source_(source), text_(source.text()) {}

  std::vector<Token> read_template() && {
    while (at_ < text_.size()) {
      const std::size_t open = next_opening();
      add_text(open);
      if (open == text_.size()) break;
      if (peek(open + 1) == '#') {
        skip_comment();
      } else if (const auto end = bare_tag_end(open, "raw")) {
        read_raw(*end);
      } else {
        const bool tag = peek(open + 1) == '%';
        add(tag ? Token::Kind::open_tag : Token::Kind::open_output, after_opening(open));
        read_code(tag ? "%}" : "}}", open);
      }
    }
    add(Token::Kind::end, at_);
    return std::move(tokens_);
  }

  std::vector<Token> read_expression() && {
    for (skip_spaces(); at_ < text_.size(); skip_spaces()) read_token();
    add(Token::Kind::end, at_);
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  std::size_t after_opening(std::size_t open) const { return open + (is_control(open + 2) ? 3 : 2); }
  bool is_control(std::size_t at) const { return peek(at) == '-' || peek(at) == '+'; }
  void skip_spaces() { at_ = past(at_, is_space); }

  std::size_t past(std::size_t at, bool (*belongs)(char)) const {
    while (belongs(peek(at))) ++at;
    return at;
  }

  [[noreturn]] void fail(const std::string& message, std::size_t begin, std::size_t length) const {
    throw Error(message, Error::Kind::broken, source_.span(begin, begin + length));
  }

  void add(Token::Kind kind, std::size_t end) {
    tokens_.push_back({kind, static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(end)});
    at_ = end;
  }

  std::size_t next_opening() const {
    std::size_t open = text_.find('{', at_);
    while (open != not_found && !std::string_view("{%#").contains(peek(open + 1))) open = text_.find('{', open + 1);
    return std::min(open, text_.size());
  }

  void add_text(std::size_t open) {
    std::size_t end = open;
    while (peek(open + 2) == '-' && end > at_ && is_space(text_[end - 1])) --end;
    if (end > at_) add(Token::Kind::text, end);
    at_ = open;
  }

  void finish_tag(std::size_t end) {
    at_ = end;
    if (text_[end - 3] == '-') skip_spaces();
  }

  void skip_comment() {
    const std::size_t close = text_.find("#}", at_ + 2);
    if (close == not_found) fail("this comment has no `#}`", at_, 2);
    finish_tag(close + 2);
  }

  // The end of `{% word %}`, if that stands at `open`.
  std::optional<std::size_t> bare_tag_end(std::size_t open, std::string_view word) const {
    if (peek(open + 1) != '%') return std::nullopt;
    std::size_t at = past(after_opening(open), is_space);
    if (!text_.substr(at).starts_with(word)) return std::nullopt;
    at = past(at + word.size(), is_space);
    at += is_control(at) ? 1 : 0;
    return text_.substr(at).starts_with("%}") ? std::optional(at + 2) : std::nullopt;
  }

  void read_raw(std::size_t start) {
    const std::size_t tag = at_;
    finish_tag(start);
    for (std::size_t open = text_.find("{%", at_); open != not_found; open = text_.find("{%", open + 1)) {
      if (const auto end = bare_tag_end(open, "endraw")) {
        add_text(open);
        finish_tag(*end);
        return;
      }
    }
    fail("this `raw` has no `endraw`", tag, start - tag);
  }

  void read_code(std::string_view closing, std::size_t open) {
    braces_ = 0;
    for (skip_spaces(); at_ < text_.size(); skip_spaces()) {
      const std::size_t close = at_ + (is_control(at_) ? 1 : 0);
      if (braces_ == 0 && text_.substr(close).starts_with(closing)) {
        add(Token::Kind::close, close + 2);
        if (close > tokens_.back().begin) finish_tag(close + 2);
        return;
      }
      if (!try_token()) break;
    }
    fail(fmt("this `{}` has no `{}`", text_.substr(open, 2), closing), open, 2);
  }

  void read_token() {
    if (!try_token()) fail("this character cannot be part of an expression", at_, 1);
  }

  bool try_token() {
    const char c = text_[at_];
    if (is_digit(c)) {
      add(Token::Kind::number, number_end());
    } else if (is_name_part(c)) {
      add(Token::Kind::name, past(at_, is_name_part));
    } else if (c == '\'' || c == '"') {
      add(Token::Kind::string, string_end());
    } else if (std::string_view("+-*/%~[](){}=<>!.:|,").contains(c)) {
      const char next = peek(at_ + 1);
      const bool pair = (next == '=' && std::string_view("=!<>").contains(c)) || (next == c && (c == '*' || c == '/'));
      braces_ += c == '{' ? 1 : c == '}' && braces_ > 0 ? -1 : 0;
      add(Token::Kind::symbol, at_ + (pair ? 2 : 1));
    } else {
      return false;
    }
    return true;
  }

  std::size_t number_end() const {
    const auto digits = [](char c) { return is_digit(c) || c == '_'; };
    std::size_t end = past(at_, digits);
    if (at_ > 0 && text_[at_ - 1] == '.') return end;  // an index: rows.0.1
    if (peek(end) == '.' && is_digit(peek(end + 1))) end = past(end + 1, digits);
    const std::size_t exponent = end + (is_control(end + 1) ? 2 : 1);
    return lower(peek(end)) == 'e' && is_digit(peek(exponent)) ? past(exponent, digits) : end;
  }

  std::size_t string_end() const {
    for (std::size_t i = at_ + 1; i < text_.size(); i += text_[i] == '\\' ? 2 : 1) {
      if (text_[i] == text_[at_]) return i + 1;
    }
    fail("this string is not closed", at_, 1);
  }

  const MappedText& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  int braces_ = 0;  // `}}` inside a dictionary closes no tag
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize_template(const MappedText& source) { return Lexer(source).read_template(); }
std::vector<Token> tokenize_expression(const MappedText& source) { return Lexer(source).read_expression(); }

std::string unescape(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      text += literal[i];
      continue;
    }
    const char code = literal[++i];
    const auto digits = literal.substr(i + 1, code == 'x' ? 2 : code == 'u' ? 4 : 0);
    unsigned character = 0;
    if (const auto simple = std::string_view("nrt\\'\"").find(code); simple != not_found) {
      text += "\n\r\t\\'\""[simple];
    } else if (!digits.empty() &&
               std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), character, 16).ptr ==
                   std::to_address(digits.end())) {
      append_utf8(text, character);
      i += digits.size();
    } else if (code != '\n') {
      text += {'\\', code};
    }
  }
  return text;
}

}  // namespace dtplan::jinja
