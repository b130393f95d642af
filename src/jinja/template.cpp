#include "jinja/template.h"

#include <algorithm>
#include <initializer_list>

#include "base/text.h"
#include "jinja/expression_parser.h"

namespace dtplan::jinja {
namespace {

using StatementKind = Statement::Kind;

class TemplateParser {
 public:
  explicit TemplateParser(const MappedText& source) : in_(source, tokenize_template(source)) {}

  Block parse() {
    Block body;
    while (in_.peek().kind != Token::Kind::end) body.push_back(statement());
    return body;
  }

 private:
  void close() { in_.expect(Token::Kind::close, "the end of the tag"); }

  // Closes the current tag, then reads up to one of the tags `ends`, whose name it consumes and returns.
  std::string block(Statement& owner, std::initializer_list<std::string_view> ends) {
    const ExpressionParser::Nested nested(in_);
    close();
    const Extent opening{owner.extent.begin, in_.last_end()};
    Block body;
    while (in_.peek().kind != Token::Kind::open_tag ||
           std::ranges::none_of(ends, [&](auto end) { return in_.at(end, 1); })) {
      if (in_.peek().kind == Token::Kind::end) in_.fail(fmt("this tag has no `{}`", *std::rbegin(ends)), opening);
      body.push_back(statement());
    }
    owner.blocks.push_back(std::move(body));
    in_.next();
    return in_.name();
  }

  Statement statement() {
    const Token first = in_.next();
    Statement result{.extent = {first.begin, first.end}};
    if (first.kind == Token::Kind::text) return result;
    if (first.kind == Token::Kind::open_output) {
      result.kind = StatementKind::output;
      result.expressions.push_back(in_.tuple());
    } else {
      tag(result);
    }
    close();
    result.extent.end = in_.last_end();
    return result;
  }

  void tag(Statement& result) {
    const Token word = in_.peek();
    const std::string name = in_.name();
    if (name == "if") return choice(result);
    if (name == "for") return loop(result);
    if (name == "set") return assign(result);
    if (name == "macro" || name == "snapshot") return macro(result, name);
    if (name == "call") return call(result);
    if (name == "filter") return filter(result);
    if (name == "with" || name == "block") return scope(result, name);
    if (name == "include" || name == "import" || name == "from") return load(result, name);
    if (name == "test" || name == "materialization" || name == "docs") return skip(result, name);
    if (name == "do") {
      result.kind = StatementKind::evaluate;
      result.expressions.push_back(in_.tuple());
    } else if (name == "break" || name == "continue") {
      result.kind = StatementKind::leave;
      result.name = name;
    } else {
      const bool stray = name.starts_with("end") || name == "else" || name == "elif";
      in_.fail(stray ? fmt("this `{}` belongs to no open tag", name) : fmt("the tag `{}` is not supported", name),
               {word.begin, word.end});
    }
  }

  void choice(Statement& result) {
    result.kind = StatementKind::choice;
    std::string end;
    do {
      result.expressions.push_back(in_.tuple());
      in_.accept(":");
      end = block(result, {"elif", "else", "endif"});
    } while (end == "elif");
    if (end == "else") block(result, {"endif"});
  }

  void loop(Statement& result) {
    result.kind = StatementKind::loop;
    result.expressions.push_back(in_.target());
    in_.expect("in");
    result.expressions.push_back(in_.tuple(false));
    if (in_.accept("if")) result.expressions.push_back(in_.expression());
    in_.accept(":");
    if (block(result, {"else", "endfor"}) == "else") block(result, {"endfor"});
  }

  Expression filters(bool first_is_bare) {
    Expression piped{.kind = Expression::Kind::piped, .extent = {in_.peek().begin, in_.peek().begin}};
    if (first_is_bare) piped = in_.filter(std::move(piped));
    while (in_.accept("|")) piped = in_.filter(std::move(piped));
    return piped;
  }

  void assign(Statement& result) {
    result.kind = StatementKind::assign;
    result.expressions.push_back(in_.target());
    const bool inline_value = in_.accept("=");
    result.expressions.push_back(inline_value ? in_.tuple() : filters(false));
    if (!inline_value) block(result, {"endset"});
  }

  void filter(Statement& result) {
    result.kind = StatementKind::filter;
    result.expressions.push_back(filters(true));
    block(result, {"endfilter"});
  }

  void parameters(Statement& result) {
    if (!in_.accept("(")) return;
    while (!in_.accept(")")) {
      Expression parameter = in_.variable();
      if (in_.accept("=")) {
        parameter =
            in_.node(Expression::Kind::keyword, parameter.extent.begin, parameter.name, operands(in_.expression()));
      }
      result.expressions.push_back(std::move(parameter));
      if (!in_.accept(",") && !in_.at(")")) in_.expected("`,` or `)`");
    }
  }

  void macro(Statement& result, const std::string& word) {
    result.kind = StatementKind::macro;
    result.name = in_.name();
    parameters(result);
    block(result, {"end" + word});
  }

  void call(Statement& result) {
    result.kind = StatementKind::call;
    parameters(result);
    result.expressions.push_back(in_.expression());
    if (result.expressions.back().kind != Expression::Kind::call) in_.expected("a call");
    block(result, {"endcall"});
  }

  void scope(Statement& result, const std::string& word) {
    result.kind = StatementKind::scope;
    if (word == "block") in_.name();
    while (in_.peek().kind != Token::Kind::close) {
      result.expressions.push_back(in_.variable());
      in_.expect("=");
      result.expressions.push_back(in_.expression());
      in_.accept(",");
    }
    block(result, {"end" + word});
    if (in_.peek().kind == Token::Kind::name) in_.next();
  }

  void load(Statement& result, const std::string& word) {
    result.expressions.push_back(in_.expression());
    if (word == "include") {
      result.kind = StatementKind::include;
      if (in_.accept("ignore")) result.name = in_.name();
    } else if (word == "import") {
      result.kind = StatementKind::import;
      in_.expect("as");
      result.name = in_.name();
    } else {
      result.kind = StatementKind::import_from;
      in_.expect("import");
      do {
        const Expression name = in_.variable();
        Expression alias = in_.accept("as") ? in_.variable() : name;
        result.expressions.push_back(
            in_.node(Expression::Kind::keyword, name.extent.begin, name.name, operands(std::move(alias))));
      } while (in_.accept(","));
    }
    if (in_.accept("with") || in_.accept("without")) in_.expect("context");
  }

  // Skips dbt's `test`, `materialization` and `docs` blocks, which add nothing to a model's SQL.
  void skip(Statement& result, const std::string& word) {
    result.kind = StatementKind::scope;
    while (in_.peek().kind != Token::Kind::close) in_.next();
    block(result, {"end" + word});
    result.blocks.front().clear();
  }

  ExpressionParser in_;
};

}  // namespace

Template parse_template(MappedText source) {
  Block body = TemplateParser(source).parse();
  return {.source = std::move(source), .body = std::move(body)};
}

Template parse_expression(MappedText source) {
  ExpressionParser parser(source, tokenize_expression(source));
  Statement output{.kind = StatementKind::output, .extent = {0, static_cast<std::uint32_t>(source.text().size())}};
  output.expressions.push_back(parser.expression());
  parser.expect(Token::Kind::end, "the end of the expression");
  Template result{.source = std::move(source)};
  result.body.push_back(std::move(output));
  return result;
}

}  // namespace dtplan::jinja
