#include <algorithm>

#include "base/limits.h"
#include "base/name.h"
#include "base/text.h"
#include "sql/ast/walk.h"
#include "sql/options.h"
#include "sql/read/reader.h"
#include "sql/refine.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;

constexpr std::size_t longest_change_head = 32;     // tokens
constexpr std::size_t longest_literal_rows = 4096;  // bytes: a longer INSERT that holds VALUES only loads data

// The splitter keeps only the first tokens of an INSERT. This gets the rest, unless they are rows of data.
bool complete_insert(const Reader& reader, Piece& piece) {
  const bool is_long = piece.end - piece.tokens.front().begin > longest_literal_rows;
  const bool has_one_target = !reader.is(piece.tokens, 1, {"ALL", "FIRST", "OVERWRITE"});
  bool in_query = false;
  const auto begins_data = [&](const Token& token) {
    in_query |= token.kind == SELECT;
    return token.kind == VALUES && has_one_target && (!in_query || is_long);
  };
  if (std::ranges::any_of(piece.tokens, begins_data)) return false;
  Scanner scanner(reader.text());
  scanner.rewind(piece.tokens.back());
  scanner.next();
  while (piece.tokens.back().end < piece.end) {
    piece.tokens.push_back(scanner.next());
    if (begins_data(piece.tokens.back())) return false;
  }
  return true;
}

// Whether this INSERT starts just like the previous one. A dump repeats `INSERT INTO t` for each row, and one is
// enough.
bool repeats_last_write(const Reader& reader, const Piece& piece) {
  const auto* last = reader.statements.empty() ? nullptr : reader.statements.back().as<ast::Dml>();
  const auto end =
      std::ranges::find_if(piece.tokens, [](const Token& t) { return t.kind == LPAREN || t.kind == VALUES; });
  return last && last->head_only && end != piece.tokens.end() &&
         last->head.text() == reader.span(piece.tokens.front(), *(end - 1)).text();
}

void add_head_alone(const Reader& reader, const Piece& piece) {
  std::vector<Token> head(std::from_range,
                          Tokens(piece.tokens).first(std::min(piece.tokens.size(), longest_change_head)));
  refine(reader.text(), head);
  try {
    reader.add(reader.span(piece), build::change_head(reader.input(), reader.parser(head).writeHead()));
  } catch (const SyntaxError&) {
    return;  // it has no one table for a target: INSERT ALL, or COPY INTO a stage
  }
}

std::optional<ast::Location> queried_stage(const Reader& reader, Tokens tokens) {
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (tokens[i - 1].kind != FROM || (token.kind != STAGE && token.kind != STRING)) continue;
    const std::string_view written = token.in(reader.text());
    const std::string text = token.kind == STRING ? string_content(written) : std::string(written);
    if (text.starts_with('@')) return parse_location(text, reader.span(token, token));
  }
  return std::nullopt;
}

// In a block, an option of COPY may take its value from `:name`, which is as unknown as a session variable's.
void join_bound_values(std::vector<Token>& tokens) {
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (tokens[i - 1].kind != EQ || tokens[i].kind != COLON || !tokens[i + 1].is_word) continue;
    tokens[i + 1] = {.kind = VARIABLE, .begin = tokens[i].begin, .end = tokens[i + 1].end};
    tokens[i].kind = end_of_text;
  }
  std::erase_if(tokens, [](const Token& token) { return token.kind == end_of_text; });
}

ast::Dml parse_change(const Reader& reader, Piece& piece) {
  if (piece.tokens.front().kind == COPY) join_bound_values(piece.tokens);
  refine(reader.text(), piece.tokens);
  ast::Dml dml = build::change(reader.input(), reader.parser(piece.tokens).change());
  if (!dml.location) dml.location = queried_stage(reader, piece.tokens);
  const std::size_t begin = piece.tokens.front().begin;
  if (reader.in_body) dml.text = reader.text().substr(begin, piece.end - begin);
  return dml;
}

// Outside a body, a SELECT matters only if it uses time travel, as in AT(OFFSET => -60), or resumes tasks.
bool matters(const Reader& reader, Tokens tokens) {
  return std::ranges::any_of(tokens, [&](const Token& token) {
    const bool travels = token.kind == OFFSET && &token != &tokens.back() && (&token + 1)->kind == NAMED;
    return travels || is_word(reader.text(), token, "SYSTEM$TASK_DEPENDENTS_ENABLE");
  });
}

void add_enabled_tasks(const Reader& reader, Span statement, const ast::Dml& dml) {
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& expression) {
    const auto* call = expression.as<ast::Call>();
    if (!call || call->arguments.empty() ||
        !std::ranges::contains(call->function.parts, "SYSTEM$TASK_DEPENDENTS_ENABLE"))
      return;
    const ast::Expression& given = call->arguments.front();
    reader.add(statement, ast::Define{.verb = ast::Define::Verb::enable,
                                      .name = {.computed = build::text_of(given), .span = given.span}});
  };
  walk.over(dml);
}

// Parses a query or DML, and returns whether it was understood. Outside a body, a failure is skipped without a finding,
// because worksheets often hold unfinished statements.
template <typename Parse>
bool add_dml(const Reader& reader, const Piece& piece, Parse parse) {
  const Span span = reader.span(piece);
  if (piece.flaw || piece.end - piece.tokens.front().begin > limits::statement_bytes) {
    reader.count(reader.script.skipped);
    return false;
  }
  try {
    ast::Dml dml = parse();
    if (dml.verb == ast::Dml::Verb::select) add_enabled_tasks(reader, span, dml);
    reader.add(span, std::move(dml));
    reader.count(reader.script.analyzed);
    return true;
  } catch (const SyntaxError&) {
    if (reader.in_body) throw;
    reader.add(span, ast::Opaque{"a statement was not understood"});
    reader.count(reader.script.skipped);
    return false;
  }
}

}  // namespace

void read_change(const Reader& reader, Piece& piece) {
  if (piece.tokens.front().kind == COPY && !reader.is(piece.tokens, 1, {"INTO"})) return read_other(reader, piece);
  const bool is_long = piece.end - piece.tokens.front().begin > limits::statement_bytes;
  if (!reader.in_body && piece.tokens.front().kind == INSERT && (is_long || !complete_insert(reader, piece))) {
    if (!repeats_last_write(reader, piece)) add_head_alone(reader, piece);
    return reader.count(reader.script.skipped);
  }
  if (!add_dml(reader, piece, [&] { return parse_change(reader, piece); }) && !reader.in_body)
    add_head_alone(reader, piece);
}

void read_query(const Reader& reader, Piece& piece) {
  if (!reader.in_body && !matters(reader, piece.tokens)) return reader.count(reader.script.skipped);
  if (reader.is(piece.tokens, 3, {"PROCEDURE"}))
    return reader.add(reader.span(piece), ast::Opaque{"it calls an anonymous procedure"});
  add_dml(reader, piece, [&] {
    refine(reader.text(), piece.tokens);
    ast::Dml dml{.head = reader.span(piece.tokens.front(), piece.tokens.front())};
    dml.query = build::query(reader.input(), reader.parser(piece.tokens).queryBody()->body);
    dml.location = queried_stage(reader, piece.tokens);
    return dml;
  });
}

}  // namespace dtplan::sql
