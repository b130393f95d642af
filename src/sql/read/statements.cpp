#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/name.h"
#include "base/text.h"
#include "sql/read/mistakes.h"
#include "sql/read/reader.h"
#include "sql/refine.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using Kind = Classification::Kind;

constexpr std::size_t longest_statement_head = 32;  // tokens
constexpr const char* unclosed_hint =
    "Pair each bracket and quote. Inside a string, write a single quote as `''` and a backslash as `\\\\`.";

std::optional<ast::Create> definition_head(const Reader& reader, const Piece& piece, const Classification& type) {
  auto head = std::span(piece.tokens).first(std::min(piece.tokens.size(), longest_statement_head));
  head = {head.begin(), std::ranges::find(head, unclosed, &Token::kind)};
  try {
    return build::create_head(reader.input(), reader.parser(head).createHead(), type.object);
  } catch (const SyntaxError&) {
    return std::nullopt;
  }
}

// When a dynamic table's query cannot be parsed, parses what comes before AS, so that its lag and warehouse are known.
std::optional<ast::Create> definition_without_query(const Reader& reader, const Piece& piece,
                                                    const Classification& type) {
  const auto& tokens = piece.tokens;
  const auto as =
      std::ranges::find_if(tokens, [](const Token& token) { return token.kind == AS || token.kind == unclosed; });
  if (type.object != ast::ObjectKind::dynamic_table || as == tokens.end() || as->kind != AS ||
      std::cmp_greater(as - tokens.begin(), most_tokens_of_small))
    return definition_head(reader, piece, type);
  try {
    ast::Statement head =
        build::statement(reader.input(), reader.parser({tokens.begin(), as}).statement(), type.object);
    return std::move(*head.as<ast::Create>());
  } catch (const SyntaxError&) {
    return definition_head(reader, piece, type);
  }
}

void keep_head_text(const Reader& reader, const Piece& piece, ast::Create& create) {
  const std::size_t begin = piece.tokens.front().begin;
  create.head_text = reader.text().substr(begin, piece.end - begin - (create.query ? create.query_text.size() : 0));
}

void keep_command_head(const Reader& reader, Piece& piece, const Classification& type) {
  piece.tokens.erase(std::ranges::find(piece.tokens, unclosed, &Token::kind), piece.tokens.end());
  try {
    ast::Define define = command_head(reader, piece, type);
    define.unreadable = true;
    reader.add(reader.span(piece), std::move(define));
  } catch (const SyntaxError&) {
    return;  // not even its name can be read
  }
}

void keep_altered_name(const Reader& reader, Tokens tokens) {
  if (tokens.front().kind != ALTER) return;
  const Tokens head = tokens.first(std::min<std::size_t>(tokens.size(), 3));
  std::size_t at = static_cast<std::size_t>(std::ranges::find(head, TABLE, &Token::kind) - head.begin()) + 1;
  if (at > head.size()) return;
  while (at < tokens.size() && (tokens[at].kind == IF_EXISTS || is_word(reader.text(), tokens[at], {"IF", "EXISTS"})))
    ++at;
  while (at + 1 < tokens.size() && (tokens[at].kind == DOT || tokens[at + 1].kind == DOT)) ++at;
  if (at < tokens.size()) reader.script.maybe_altered.push_back(fold_identifier(tokens[at].in(reader.text())));
}

void fail(const Reader& reader, Piece& piece, const Classification& type, const SyntaxError& error, bool is_flaw,
          std::string hint = {}) {
  Finding& finding = report_failure(reader, reader.span(piece), error, is_flaw);
  finding.help = std::move(hint);
  keep_altered_name(reader, piece.tokens);
  if (type.kind == Kind::pipeline) return keep_command_head(reader, piece, type);
  if (auto create = type.kind != Kind::definition ? std::nullopt
                    : error.past_limit            ? definition_head(reader, piece, type)
                                                  : definition_without_query(reader, piece, type)) {
    finding.object = name_from_parts(create->name.parts).transform(&Name::text).value_or("");
    create->unreadable = Label{finding.span, error.message};
    create->has_syntax_error = is_flaw && !error.past_limit;
    if (!error.past_limit) keep_head_text(reader, piece, *create);
    reader.statements.push_back({finding.statement, std::move(*create)});
  }
}

// Reports a function's unreadable body only if it has a certain syntax error. Otherwise the signature is still usable,
// and the body matters only to the objects that call the function.
void check_function_body(const Reader& reader, const Piece& piece, ast::Create& create) {
  const auto as = std::ranges::adjacent_find(
      piece.tokens, [](const Token& a, const Token& b) { return a.kind == AS && b.kind == STRING; });
  if (!create.routine->unreadable || reader.script.is_doubtful || as == piece.tokens.end()) return;
  const MappedText text = string_content(reader.mapped, as[1].begin, as[1].end);
  Piece body;
  if (!Splitter(text.text()).next(body) ||
      (body.flaw && (body.flaw->past_limit || may_hide_syntax(text.text(), body.tokens))))
    return;
  refine(text.text(), body.tokens);
  const auto parse_body = [&](std::vector<Token>& tokens) {
    refine(text.text(), tokens);
    Grammar& grammar = Parser::of_this_thread().over(text.text(), tokens);
    if (tokens.front().kind == SELECT || tokens.front().kind == WITH || create.routine->returns_table) {
      grammar.queryBody();
    } else {
      grammar.expressionBody();
    }
  };
  const auto mistake = body.flaw ? Mistake{{body.flaw->at.begin, body.flaw->at.end, body.flaw->message}, unclosed_hint}
                                 : find_mistake(text, body.tokens, parse_body);
  if (!mistake) return;
  ast::Body unseen;
  Finding& finding = report_failure({text, reader.script, unseen}, reader.span(piece), mistake->error, true);
  finding.help = mistake->hint;
  finding.object = name_from_parts(create.name.parts).transform(&Name::text).value_or("");
  create.routine->unreadable = Label{finding.span, finding.message};
  create.has_syntax_error = true;
}

// The column list of a plain table may end in a comma, but not that of a dynamic table.
void refuse_trailing_comma(Tokens tokens) {
  int depth = 0;
  bool in_columns = false;
  for (std::size_t i = 1; i < tokens.size() && (depth > 0 || tokens[i].kind != AS); ++i) {
    const Token& token = tokens[i];
    const TokenKind before = tokens[i - 1].kind;
    if (depth == 0) in_columns = before != TAG && before != CONTACT && before != EQ;
    depth += token.kind == LPAREN || token.kind == QUERY_LPAREN ? 1 : token.kind == RPAREN ? -1 : 0;
    if (depth == 0 && in_columns && token.kind == RPAREN && before == COMMA)
      throw SyntaxError{token.begin, token.end, "expected a column, found `)`"};
  }
}

void parse(const Reader& reader, Piece& piece, const Classification& type) {
  refine(reader.text(), piece.tokens);
  if (type.kind == Kind::definition && type.object == ast::ObjectKind::dynamic_table)
    refuse_trailing_comma(piece.tokens);
  Grammar& grammar = reader.parser(piece.tokens);
  if (type.kind == Kind::definition && type.object == ast::ObjectKind::function) {
    reader.statements.push_back({reader.span(piece), build::create_function(reader.input(), grammar.createFunction())});
  } else {
    reader.statements.push_back(build::statement(reader.input(), grammar.statement(), type.object));
  }
  auto* create = reader.statements.back().as<ast::Create>();
  if (create) keep_head_text(reader, piece, *create);
  if (create && create->routine) check_function_body(reader, piece, *create);
  if (!create || !create->has_syntax_error) reader.count(reader.script.analyzed);
}

void parse_name_only(const Reader& reader, Piece& piece, const Classification& type) {
  piece.tokens.resize(std::min(piece.tokens.size(), longest_statement_head));
  refine(reader.text(), piece.tokens);
  if (auto create = definition_head(reader, piece, type))
    reader.statements.push_back({reader.span(piece), std::move(*create)});
  reader.count(reader.script.analyzed);
}

void dispatch(const Reader& reader, Piece& piece, const Classification& type) {
  switch (type.kind) {
    case Kind::other: return read_other(reader, piece);
    case Kind::definition:
    case Kind::command: return parse(reader, piece, type);
    case Kind::named_only: return parse_name_only(reader, piece, type);
    case Kind::write: return read_change(reader, piece);
    case Kind::query: return read_query(reader, piece);
    case Kind::block: return read_block(reader, piece);
    case Kind::execute_immediate: return read_execute_immediate(reader, piece);
    case Kind::pipeline: return read_command(reader, piece, type);
    case Kind::garbled:
      throw SyntaxError{piece.tokens.front().begin, piece.tokens[std::min<std::size_t>(2, piece.tokens.size() - 1)].end,
                        "expected CREATE DYNAMIC TABLE"};
  }
}

// Looks for a certain syntax error, but only in a query or in DML. Scripting expressions are left out: they start with
// an empty SELECT token that dtplan added.
std::optional<Mistake> mistake_in(const Reader& reader, const Piece& piece, const Classification& type) {
  using enum ast::ObjectKind;
  const Token& first = piece.tokens.front();
  const bool defines_query =
      type.kind == Kind::definition &&
      std::ranges::contains(std::array{dynamic_table, view, materialized_view, table}, type.object);
  const bool runs = reader.in_body && first.begin < first.end && first.kind != COPY && first.kind != TRUNCATE &&
                    (type.kind == Kind::write || type.kind == Kind::query || first.kind == IDENTIFIER);
  if (reader.script.is_doubtful || !(defines_query || runs)) return std::nullopt;
  return find_mistake(reader.mapped, piece.tokens, [&](std::vector<Token>& tokens) {
    Script unseen;
    Piece trial{.tokens = std::move(tokens), .end = piece.end};
    dispatch({reader.mapped, unseen, unseen.statements, reader.depth, reader.in_body}, trial,
             classify(reader.text(), trial));
  });
}

}  // namespace

Finding& report_failure(const Reader& reader, Span statement, const SyntaxError& error, bool is_flaw) {
  ++reader.script.failed;
  Finding& finding =
      reader.script.findings.emplace_back(Finding{.rule = "statement-not-understood",
                                                  .confidence = Confidence::unknown,
                                                  .message = "this statement was not understood: " + error.message,
                                                  .span = reader.mapped.span(error.begin, error.end),
                                                  .statement = statement});
  if (is_flaw || error.past_limit) {
    finding.rule = error.past_limit ? "limit-exceeded" : "syntax-error";
    finding.severity = Severity::error;
    finding.confidence = Confidence::certain;
    finding.message = error.message;
  }
  reader.add(statement, ast::Opaque{"a statement was not understood"});
  return finding;
}

void read_statement(const Reader& reader, Piece& piece) {
  const Classification type = classify(reader.text(), piece);
  const bool is_parsed = type.kind == Kind::definition || type.kind == Kind::command || type.kind == Kind::pipeline;
  if (is_parsed && piece.end - piece.tokens.front().begin > limits::statement_bytes) {
    piece.flaw = Flaw{piece.tokens.front(),
                      fmt("this statement is longer than the limit of {} MB", limits::statement_bytes >> 20U), true};
  }
  if (piece.flaw && (is_parsed || reader.in_body || !piece.flaw->past_limit)) {
    refine(reader.text(), piece.tokens);
    const Flaw flaw = *piece.flaw;
    const bool is_mistake =
        !flaw.past_limit && !reader.script.is_doubtful && !may_hide_syntax(reader.text(), piece.tokens);
    fail(reader, piece, type, {flaw.at.begin, flaw.at.end, flaw.message, flaw.past_limit}, is_mistake,
         is_mistake ? unclosed_hint : "");
    return;
  }
  try {
    dispatch(reader, piece, type);
  } catch (const SyntaxError& error) {
    const auto mistake = mistake_in(reader, piece, type);
    fail(reader, piece, type, mistake ? mistake->error : error, mistake.has_value(), mistake ? mistake->hint : "");
  } catch (const std::bad_alloc&) {
    if (piece.tokens.size() < most_tokens_of_small) throw;
    Parser::of_this_thread().free_tree();
    const Token& first = piece.tokens.front();
    fail(reader, piece, type, {first.begin, first.end, "it needs more memory than this process may have"}, false);
  }
  if (piece.tokens.size() >= most_tokens_of_small) Parser::of_this_thread().free_tree();
}

}  // namespace dtplan::sql
