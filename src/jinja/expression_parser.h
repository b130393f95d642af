#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jinja/lexer.h"
#include "jinja/template.h"

namespace dtplan::jinja {

// A cursor over tokens that reads expressions, with Jinja's precedence.
class ExpressionParser {
 public:
  ExpressionParser(const MappedText& source, std::vector<Token> tokens) : source_(source), tokens_(std::move(tokens)) {}

  // Counts one level of nesting while it lives.
  class Nested {
   public:
    explicit Nested(ExpressionParser& parser);
    ~Nested() { --parser_.depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    ExpressionParser& parser_;
  };

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  const Token& next();
  std::string_view spelling(const Token& token) const;
  bool at(std::string_view word, std::size_t ahead = 0) const;  // a name or a symbol
  bool accept(std::string_view word);
  void expect(std::string_view word);
  void expect(Token::Kind kind, std::string_view description);
  std::string name();
  std::uint32_t last_end() const { return at_ == 0 ? 0 : tokens_[at_ - 1].end; }
  [[noreturn]] void fail(const std::string& message, Extent extent) const;
  [[noreturn]] void expected(std::string_view description) const;

  Expression expression();
  Expression tuple(bool with_conditional = true);  // `a, b` needs no brackets
  Expression target();                             // of `for` or `set`
  Expression variable();
  Expression filter(Expression input);
  Expression node(Expression::Kind kind, std::uint32_t begin, std::string name, std::vector<Expression> operands) const;

 private:
  Expression logical(std::string_view word);
  Expression negation();
  Expression comparison();
  Expression arithmetic(std::size_t level);
  Expression unary(bool with_filters);
  Expression primary();
  Expression literal();
  Expression bracketed();
  Expression postfix(Expression owner);
  Expression subscript(Expression owner);
  Expression test(Expression input);
  std::vector<Expression> arguments(Expression first);

  const MappedText& source_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int chains_ = 0;  // how many chained comparisons, such as `a < b < c`, have been read
};

// Moves its arguments into a vector. An initializer list would copy whole trees.
template <typename... Items>
std::vector<Expression> operands(Items... items) {
  std::vector<Expression> list;
  (list.push_back(std::move(items)), ...);
  return list;
}

}  // namespace dtplan::jinja
