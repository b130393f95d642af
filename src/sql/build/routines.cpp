#include <algorithm>

#include "base/text.h"
#include "sql/build/builder.h"
#include "sql/refine.h"
#include "sql/splitter.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;

void parse_body(const MappedText& body, ast::Routine& routine) {
  const Input input(body);
  try {
    Piece piece;
    if (!Splitter(body.text()).next(piece)) throw SyntaxError{.message = "the body is empty"};
    if (piece.flaw) throw SyntaxError{piece.flaw->at.begin, piece.flaw->at.end, piece.flaw->message};
    if (piece.is_block) {
      routine.language = "SNOWFLAKE SCRIPTING";  // such a function cannot run queries, so its body is not read
      return;
    }
    refine(body.text(), piece.tokens);
    Grammar& grammar = Parser::of_this_thread().over(body.text(), piece.tokens);
    const TokenKind first = piece.tokens.front().kind;
    routine.body_is_query = first == SELECT || first == WITH || routine.returns_table;
    if (routine.body_is_query) {
      const auto* node = grammar.queryBody()->body;
      routine.body = {input.span(node), ast::Subquery{.keyword = input.span(node->start), .query = query(input, node)}};
    } else {
      routine.body = expression(input, grammar.expressionBody()->result);
    }
  } catch (const SyntaxError& error) {
    routine.unreadable = Label{body.span(error.begin, error.end), error.message};
  }
}

// Gives synonyms of a type one name, because f(INT) and f(NUMBER) are the same overload.
std::string type_family(std::string_view type) {
  const auto among = [&](std::initializer_list<std::string_view> names) { return std::ranges::contains(names, type); };
  if (among({"INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT", "DECIMAL", "DEC", "NUMERIC"}))
    return "NUMBER";
  if (among({"STRING", "TEXT", "CHAR", "CHARACTER", "NVARCHAR", "NCHAR"})) return "VARCHAR";
  if (among({"DOUBLE", "DOUBLE PRECISION", "REAL", "FLOAT4", "FLOAT8"})) return "FLOAT";
  return among({"TIMESTAMP", "DATETIME"}) ? "TIMESTAMP_NTZ" : std::string(type);
}

// CREATE gives a name and a type, as in f(x INT). Other statements give only the type, as in DROP FUNCTION f(INT).
std::string parameter_type(const Input& input, const Grammar::ParameterContext* node) {
  for (const auto* trait : node->traits) {
    const std::string word = upper(input.text(trait->start));
    if (!trait->bracketed && word != "IN" && word != "OUT" && word != "INPUT" && word != "OUTPUT")
      return type_family(word);
  }
  return type_family(input.name(node));
}

MappedText body_text(const Input& input, const Grammar::AnythingContext* body) {
  const Token& first = token_of(body->start);
  if (first.kind == STRING) return string_content(input.mapped(), first.begin, first.end);
  MappedText unquoted;
  unquoted.append(input.mapped(), first.begin, token_of(body->stop).end);
  return unquoted;
}

}  // namespace

ast::Routine signature(const Input& input, const Grammar::ParametersContext* node) {
  ast::Routine result;
  for (const auto* parameter : node->items) {
    result.parameters.push_back(input.name(parameter));
    result.parameter_types.push_back(parameter_type(input, parameter));
    const bool optional = std::ranges::any_of(
        parameter->traits, [&](const auto* trait) { return equal_ignoring_case(input.text(trait), "DEFAULT"); });
    if (!optional) result.required_parameters = result.parameters.size();
  }
  return result;
}

ast::Create create_function(const Input& input, const Grammar::CreateFunctionContext* node) {
  ast::Create result = create_head(input, node->head, ast::ObjectKind::function);
  result.routine = boxed(signature(input, node->signature));
  ast::Routine& routine = *result.routine;
  std::string previous;
  for (auto* const& trait : node->traits) {
    std::string word = upper(input.text(trait->start));
    if (previous == "RETURNS" && kind_of(trait->start) == IDENTIFIER && !routine.returns) {
      // The size in RETURNS VARCHAR(10) is left out, because Snowflake does not enforce it.
      const bool has_brackets = &trait != &node->traits.back() && kind_of((*(&trait + 1))->start) == LPAREN;
      routine.returns = data_type(input, trait->start, {}, has_brackets, nullptr);
    }
    if (previous == "LANGUAGE") routine.language = word;
    if (word == "API_INTEGRATION" || word == "SERVICE") routine.language = "EXTERNAL";
    routine.immutable |= word == "IMMUTABLE";
    routine.returns_table |= kind_of(trait->start) == RETURNS_TABLE;
    previous = std::move(word);
  }
  if (result.modifier("EXTERNAL")) routine.language = "EXTERNAL";
  if (node->body && routine.language == "SQL") parse_body(body_text(input, node->body), routine);
  return result;
}

}  // namespace dtplan::sql::build
