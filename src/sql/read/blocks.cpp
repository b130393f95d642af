#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "sql/read/reader.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;

bool report_hidden_ddl(const Reader& reader, const Piece& piece, std::string_view where, Severity severity) {
  if (reader.in_body || !find_dynamic_table_ddl(reader.text(), piece.tokens)) return false;
  reader.script.findings.push_back({.rule = "ddl-not-analysed",
                                    .severity = severity,
                                    .confidence = Confidence::unknown,
                                    .message = fmt("a dynamic table is created {}, so it was not analysed", where),
                                    .span = reader.span(piece.tokens.front(), piece.tokens.front()),
                                    .statement = reader.span(piece)});
  return true;
}

void leave_unfollowed(const Reader& reader, const Piece& piece, std::string_view where) {
  const bool matters = report_hidden_ddl(reader, piece, where, Severity::warning);
  reader.count(matters ? reader.script.failed : reader.script.skipped);
}

// The definitions of dynamic tables that the catalog will replay, in order.
void list_dynamic_tables(const ast::Block& block, std::vector<Span>& found) {
  if (block.kind == ast::Block::Kind::handlers) return;
  for (const ast::Statement& statement : block.bodies | std::views::join) {
    const auto* create = statement.as<ast::Create>();
    const bool is_named = create && !(create->name.parts.empty() && create->name.computed.empty());
    if (is_named && create->kind == ast::ObjectKind::dynamic_table) found.push_back(statement.span);
    if (const auto* inner = statement.as<ast::Block>()) list_dynamic_tables(*inner, found);
  }
}

// Whether each place that creates a dynamic table is one of `definitions`, or a string that holds one.
bool accounts_for_all(const Reader& reader, Tokens tokens, std::span<const Span> definitions) {
  while (const auto token = find_dynamic_table_ddl(reader.text(), tokens)) {
    const Span place = reader.span(*token, *token);
    const auto is_there = [&](Span definition) { return definition.contains(place) || place.contains(definition); };
    definitions = {std::ranges::find_if(definitions, is_there), definitions.end()};
    if (definitions.empty()) return false;
    tokens = {std::ranges::upper_bound(tokens, token->begin, {}, &Token::begin), tokens.end()};
  }
  return true;
}

// The tokens between BEGIN and END, if they only list statements.
std::optional<Tokens> plain_statements(const Reader& reader, Tokens tokens) {
  std::size_t begin = 0;
  while (begin < tokens.size() && !reader.is(tokens, begin, {"BEGIN"})) ++begin;
  for (std::size_t i = begin + 1; i < tokens.size(); ++i) {
    if (tokens[i - 1].kind != SEMICOLON && i - 1 != begin) continue;
    if (reader.is(tokens, i, {"EXCEPTION", "END"})) return tokens.subspan(begin, i - begin + 1);
    const bool nests = reader.is(tokens, i, {"BEGIN"}) && i + 1 < tokens.size() && tokens[i + 1].kind != SEMICOLON &&
                       !reader.is(tokens, i + 1, {"TRANSACTION", "WORK", "NAME"});
    if (nests || reader.is(tokens, i, {"IF", "CASE", "FOR", "WHILE", "LOOP", "REPEAT", "DECLARE"})) break;
  }
  return std::nullopt;
}

}  // namespace

// A block that only lists statements runs them all, like a script.
void read_block(const Reader& reader, const Piece& piece) {
  const Tokens tokens = Tokens(piece.tokens).subspan(reader.is(piece.tokens, 0, {"EXECUTE"}) ? 2 : 0);
  const bool builds_ddl = std::ranges::any_of(tokens, [&](const Token& token) {
    return token.kind == STRING && find_dynamic_table_ddl(reader.text(), {&token, 1});
  });
  const auto plain = plain_statements(reader, tokens);
  if (plain && !builds_ddl && !reader.in_body && reader.depth < deepest_embedding) {
    MappedText body;
    body.append(reader.mapped, plain->front().end, plain->back().begin);
    read_script({body, reader.script, reader.statements, reader.depth + 1});
    const Piece handlers{.tokens = {&plain->back(), tokens.data() + tokens.size()}, .end = piece.end};
    if (report_hidden_ddl(reader, handlers, "in an exception handler", Severity::warning))
      reader.count(reader.script.failed);
    return;
  }
  ast::Block block;
  block.bodies.push_back(read_body(reader, tokens));
  std::vector<Span> definitions;
  list_dynamic_tables(block, definitions);
  if (!definitions.empty() && accounts_for_all(reader, tokens, definitions)) {
    reader.count(reader.script.analyzed);
  } else {
    leave_unfollowed(reader, piece, "in a block that cannot be followed without running it");
  }
  reader.add(reader.span(piece), std::move(block));
}

void read_execute_immediate(const Reader& reader, const Piece& piece) {
  const auto& tokens = piece.tokens;
  if (piece.is_block) return read_block(reader, piece);
  const bool is_literal = tokens.size() >= 3 && tokens[2].kind == STRING &&
                          (tokens.size() == 3 || tokens[3].kind == USING) && reader.depth < deepest_embedding;
  if (!is_literal) {
    leave_unfollowed(reader, piece, "in text that is put together when the script runs");
    const bool from_file = tokens.size() > 2 && tokens[2].kind == FROM;
    reader.add(reader.span(piece), ast::Opaque{from_file ? "EXECUTE IMMEDIATE runs a staged file"
                                                         : "EXECUTE IMMEDIATE runs text that is built at run time"});
  } else if (reader.in_body) {
    ast::Block block;
    block.bodies.push_back(read_quoted_body(reader, tokens[2]));
    reader.add(reader.span(piece), std::move(block));
  } else {
    const MappedText body = string_content(reader.mapped, tokens[2].begin, tokens[2].end);
    read_script({body, reader.script, reader.statements, reader.depth + 1});
  }
}

void note_hidden_ddl(const Reader& reader, const Piece& piece) {
  report_hidden_ddl(reader, piece, "in a body that runs only when it is called", Severity::note);
}

}  // namespace dtplan::sql
