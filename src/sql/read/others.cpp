#include <algorithm>

#include "base/name.h"
#include "base/text.h"
#include "sql/read/reader.h"
#include "sql/refine.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;

std::string forbidden_show(const Reader& reader, Tokens tokens) {
  if (reader.is(tokens, 1, {"VARIABLES", "LOCKS", "TRANSACTIONS"}) ||
      (reader.is(tokens, 1, {"GRANTS"}) && tokens.size() == 2)) {
    return "runs SHOW " + upper(tokens[1].in(reader.text()));
  }
  const auto scope = std::ranges::find_if(tokens, [](const Token& t) { return t.kind == IN || t.kind == FOR; });
  const bool of_session = scope == tokens.end() || reader.is({scope, tokens.end()}, 1, {"SESSION"});
  return reader.is(tokens, 1, {"PARAMETERS"}) && of_session ? "runs SHOW PARAMETERS for the session" : "";
}

std::string needs_caller(const Reader& reader, Tokens tokens) {
  if (tokens.front().kind == ALTER && reader.is(tokens, 1, {"SESSION"})) return "runs ALTER SESSION";
  if (reader.is(tokens, 0, {"USE", "UNSET", "LIST", "LS"})) return "runs " + upper(tokens.front().in(reader.text()));
  return reader.is(tokens, 0, {"SHOW"}) ? forbidden_show(reader, tokens) : "";
}

std::size_t count_arguments(Tokens tokens) {
  std::size_t count = 0;
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.kind == RPAREN || token.kind == RBRACKET || token.kind == RBRACE) --depth;
    if (depth == 0 && token.kind == RPAREN) break;
    if (depth == 1 && (count == 0 || token.kind == COMMA)) ++count;
    if (token.kind == LPAREN || token.kind == QUERY_LPAREN || token.kind == LBRACKET || token.kind == LBRACE) ++depth;
  }
  return count;
}

// CALL SYSTEM$F(...) does what SELECT SYSTEM$F(...) does.
void read_call(const Reader& reader, Piece& piece) {
  if (upper(piece.tokens[1].in(reader.text())).starts_with("SYSTEM$")) {
    piece.tokens.front().kind = SELECT;
    return read_query(reader, piece);
  }
  reader.count(reader.script.skipped);
  refine(reader.text(), piece.tokens);
  const Tokens tokens = Tokens(piece.tokens).subspan(1);
  try {
    const auto* name = reader.parser(tokens).objectName();
    const Tokens arguments = tokens.subspan(name->stop->getTokenIndex() + 1);
    reader.add(reader.span(piece), ast::Invoke{build::object_name(reader.input(), name), count_arguments(arguments)});
  } catch (const SyntaxError&) {
    if (reader.in_body) throw;
  }
}

void read_role(const Reader& reader, Piece& piece) {
  refine(reader.text(), piece.tokens);
  const Tokens tokens = Tokens(piece.tokens).subspan(2);
  ast::UseRole use{{.span = reader.span(piece)}};
  try {
    use.role = build::object_name(reader.input(), reader.parser(tokens).objectName());
  } catch (const SyntaxError&) {
    if (!tokens.empty() && tokens[0].kind == STRING)
      use.role.parts = split_name(string_content(tokens[0].in(reader.text())));
  }
  reader.add(reader.span(piece), std::move(use));
}

void read_in_body(const Reader& reader, const Piece& piece) {
  const Tokens tokens = piece.tokens;
  const Span span = reader.span(piece);
  if (reader.is(tokens, 0, {"BEGIN", "START"})) return reader.add(span, ast::Transaction::begin);
  if (reader.is(tokens, 0, {"COMMIT"})) return reader.add(span, ast::Transaction::commit);
  if (reader.is(tokens, 0, {"ROLLBACK"})) return reader.add(span, ast::Transaction::rollback);
  if (reader.is(tokens, 0, {"EXECUTE"}) && !reader.is(tokens, 1, {"ALERT"}))
    return reader.add(span, ast::Opaque{"it runs a notebook, a job or a project"});
  if (tokens.front().in(reader.text()).starts_with("{{"))
    return reader.add(span, ast::Opaque{"a placeholder stands for a statement"});
  const bool is_ddl = reader.is(tokens, 0, {"CREATE", "ALTER", "DROP", "UNDROP", "GRANT", "REVOKE", "COMMENT"});
  if (!is_ddl && !reader.is(tokens, 0,
                            {"SHOW", "DESC", "DESCRIBE", "EXPLAIN", "LIST", "LS", "REMOVE", "RM", "PUT", "GET", "COPY",
                             "USE", "UNSET", "EXECUTE"})) {
    throw SyntaxError{tokens.front().begin, tokens.front().end, "expected a statement"};
  }
  reader.add(span, ast::Other{is_ddl, needs_caller(reader, tokens)});
}

}  // namespace

void read_other(const Reader& reader, Piece& piece) {
  if (reader.is(piece.tokens, 0, {"CALL"}) && piece.tokens.size() > 1) return read_call(reader, piece);
  reader.count(reader.script.skipped);
  if (reader.in_body) return read_in_body(reader, piece);
  if (piece.tokens.front().kind == GRANT) read_grant(reader, piece);
  if (piece.tokens.front().kind == USE && reader.is(piece.tokens, 1, {"ROLE"})) read_role(reader, piece);
  if (piece.tokens.front().kind == CREATE) note_hidden_ddl(reader, piece);
}

}  // namespace dtplan::sql
