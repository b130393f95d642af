#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/terraform/hcl.h"

namespace dtplan::project::terraform {

// Reads characters, not tokens, because strings and expressions nest within each other.
class HclParser {
 public:
  explicit HclParser(const SourceFile& file) : file_(file), text_(file.text()) {}

  void body(Block& block, bool outermost);
  Expression whole_template();

 private:
  using Kind = Expression::Kind;

  // How far a string's text runs, and how it is written.
  struct Quoting {
    bool quoted = false;
    std::size_t end = std::string_view::npos;
    std::size_t margin = 0;  // the indentation that `<<-` takes from each line
  };

  class Nested;

  bool at(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  Span span(std::size_t begin, std::size_t end) const;
  [[noreturn]] void fail(const std::string& cause) const;
  void skip(bool past_lines);
  bool accept(std::string_view symbol);
  bool accept_word(std::string_view word);
  void expect(std::string_view symbol);
  std::string identifier();
  Expression node(Kind kind, std::size_t begin, std::string name, std::vector<Expression> operands) const;
  Expression literal(std::size_t begin, jinja::Value value) const;

  Expression expression();
  Expression binary(std::size_t level);
  Expression postfix(Expression owner);
  Expression primary();
  Expression bracketed(char open);
  Expression call(std::size_t begin, std::string name);
  std::vector<Expression> loop_header();

  Expression quoted();
  Expression heredoc();
  Expression text(const Quoting& quoting, std::string& closed_by);
  Expression literal_text(const Quoting& quoting);
  std::optional<Expression> directive(const Quoting& quoting, std::string& closed_by);
  void close_sequence();

  const SourceFile& file_;
  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool lines_end_ = true;  // false within brackets, where an expression may span lines
};

class HclParser::Nested {
 public:
  Nested(HclParser& parser, bool lines_end);
  ~Nested();
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;

 private:
  HclParser& parser_;
  bool outer_lines_end_;
};

template <typename... Items>
std::vector<Expression> operands(Items... items) {
  std::vector<Expression> list;
  (list.push_back(std::move(items)), ...);
  return list;
}

}  // namespace dtplan::project::terraform
