#include <algorithm>

#include "base/name.h"
#include "base/text.h"
#include "sql/read/reader.h"
#include "sql/refine.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using ast::ObjectKind;
using Verb = ast::Define::Verb;

// The first token outside brackets and CASE that `wanted` accepts, or the end.
template <typename Wanted>
std::size_t find_outside(Tokens tokens, std::size_t from, Wanted wanted) {
  int depth = 0;
  for (std::size_t i = from; i < tokens.size(); ++i) {
    if (depth <= 0 && tokens[i - 1].kind != DOT && wanted(i)) return i;
    const TokenKind kind = tokens[i].kind;
    depth += kind == LPAREN || kind == QUERY_LPAREN || kind == CASE ? 1 : kind == RPAREN || kind == END ? -1 : 0;
  }
  return tokens.size();
}

std::vector<Token> refined(const Reader& reader, Tokens tokens) {
  std::vector<Token> copy(std::from_range, tokens);
  refine(reader.text(), copy);
  return copy;
}

Verb verb_of(const Token& first) {
  switch (first.kind) {
    case ALTER: return Verb::alter;
    case DROP: return Verb::drop;
    case UNDROP: return Verb::undrop;
    case IDENTIFIER: return Verb::execute;
    default: return Verb::create;
  }
}

// Takes WHEN and its condition out of a task's header.
void take_condition(const Reader& reader, std::vector<Token>& header, ast::Define& define) {
  const std::size_t when = find_outside(header, 1, [&](std::size_t i) { return header[i].kind == WHEN; });
  if (when == header.size()) return;
  const std::size_t end = find_outside(header, when + 1, [&](std::size_t i) {
    const bool is_option =
        header[i].is_word && i + 1 < header.size() && header[i + 1].kind == EQ && header[i - 1].kind == RPAREN;
    return is_option || reader.is(header, i, {"AFTER", "STARTED", "SUSPENDED", "EXECUTE"});
  });
  define.when_keyword = reader.span(header[when], header[when]);
  if (!reader.is(header, when - 1, {"REMOVE"})) {
    if (end == when + 1) throw SyntaxError{header[when].begin, header[when].end, "expected a condition after WHEN"};
    const auto condition = refined(reader, Tokens(header).subspan(when + 1, end - when - 1));
    define.when = build::expression(reader.input(), reader.parser(condition).expressionBody()->result);
  }
  header.erase(header.begin() + static_cast<std::ptrdiff_t>(when), header.begin() + static_cast<std::ptrdiff_t>(end));
}

void refuse_stray_words(const Reader& reader, Tokens header, const ast::Define& define) {
  const auto known = {"ADD",     "SET",     "MODIFY",    "WITH",   "COPY",   "GRANTS", "RESUME",
                      "SUSPEND", "STARTED", "SUSPENDED", "REMOVE", "COMMIT", "REVERT"};
  for (const ast::Identifier& flag : define.flags) {
    if (std::ranges::contains(known, flag.name) || flag.name.starts_with("{{")) continue;
    const auto stray = std::ranges::find(header, flag.span, [&](const Token& t) { return reader.span(t, t); });
    throw SyntaxError{stray->begin, stray->end, "expected an option, AFTER, WHEN or AS"};
  }
}

void read_options(const Reader& reader, Tokens tokens, ast::Define& define) {
  std::vector<Token> header(std::from_range, tokens);
  const bool is_task = define.kind == ObjectKind::task || define.kind == ObjectKind::task_graph;
  if (is_task) take_condition(reader, header, define);
  refine(reader.text(), header);
  build::add_parts(reader.input(), reader.parser(header).command(), define);
  if (is_task) refuse_stray_words(reader, header, define);
}

// Of a procedure's header only its language and its rights matter.
void read_traits(const Reader& reader, Tokens header, ast::Define& define) {
  if (reader.is(header, find_outside(header, 1, [&](std::size_t i) { return header[i].kind == RENAME; }), {"RENAME"}))
    return read_options(reader, header, define);
  const auto add = [&](std::string key, std::size_t first, std::size_t last) {
    define.options.push_back({.key = std::move(key),
                              .value = upper(header[last].in(reader.text())),
                              .span = reader.span(header[first], header[last])});
  };
  for (std::size_t i = 1; i + 1 < header.size(); ++i) {
    if (reader.is(header, i, {"LANGUAGE"}) &&
        reader.is(header, i + 1, {"SQL", "JAVASCRIPT", "PYTHON", "JAVA", "SCALA"}))
      add("LANGUAGE", i, i + 1);
    if (header[i].kind == AS && reader.is(header, i - 1, {"EXECUTE"})) add("EXECUTE AS", i - 1, i + 1);
  }
}

ast::Body opaque_body(Span span, std::string why) {
  ast::Body body;
  body.emplace_back(span, ast::Opaque{std::move(why)});
  return body;
}

ast::Body body_of(const Reader& reader, const Piece& piece, Tokens tokens, const ast::Define& define) {
  const auto language = std::ranges::find(define.options, "LANGUAGE", &ast::Option::key);
  if (define.kind == ObjectKind::procedure && language != define.options.end() && language->value != "SQL")
    return opaque_body(reader.span(piece), fmt("a procedure is written in {}", language->value));
  if (tokens.empty()) {
    const Token& last = piece.tokens.back();
    throw SyntaxError{last.begin, last.end, "expected AS and a body, found the end of the statement"};
  }
  return tokens.front().kind == STRING ? read_quoted_body(reader, tokens.front()) : read_body(reader, tokens);
}

}  // namespace

ast::Define command_head(const Reader& reader, Piece& piece, const Classification& type) {
  constexpr std::size_t longest_head = 4096;  // tokens, with a procedure's parameters
  const Tokens tokens = piece.tokens;
  ast::Define define{.verb = verb_of(tokens.front()),
                     .kind = type.object,
                     .or_alter = tokens.front().kind == DEFINE || reader.is(tokens, 2, {"ALTER"})};
  if (reader.is(tokens, 2, {"REPLACE"})) define.or_replace = reader.span(tokens[0], tokens[2]);
  for (std::size_t i = 1; i < type.name_at; ++i)
    define.temporary |= reader.is(tokens, i, {"TEMP", "TEMPORARY", "VOLATILE"});
  if (type.name_at >= tokens.size()) throw SyntaxError{tokens.back().begin, tokens.back().end, "expected a name"};
  const auto head = refined(reader, tokens.subspan(type.name_at, std::min(tokens.size() - type.name_at, longest_head)));
  build::add_head(reader.input(), reader.parser(head).commandHead(), define);
  return define;
}

void read_command(const Reader& reader, Piece& piece, const Classification& type) {
  ast::Define define = command_head(reader, piece, type);
  const Tokens tokens = piece.tokens;
  if (define.verb == Verb::create || define.verb == Verb::alter) {
    const std::size_t as = find_outside(tokens, type.name_at, [&](std::size_t i) {
      return tokens[i].kind == AS && !reader.is(tokens, i - 1, {"EXECUTE"});
    });
    const Tokens header = tokens.subspan(type.name_at, as - type.name_at);
    (define.kind == ObjectKind::procedure ? read_traits : read_options)(reader, header, define);
    const bool runs =
        define.kind == ObjectKind::task || define.kind == ObjectKind::procedure || define.kind == ObjectKind::pipe;
    if (runs && (as < tokens.size() || (define.verb == Verb::create && !define.clone_of))) {
      define.body = body_of(reader, piece, tokens.subspan(std::min(as + 1, tokens.size())), define);
      note_hidden_ddl(reader, piece);
    }
  }
  reader.add(reader.span(piece), std::move(define));
  reader.count(reader.script.analyzed);
}

// Only grants on procedures, and of the ownership of tasks, matter.
void read_grant(const Reader& reader, Piece& piece) {
  const Tokens tokens = piece.tokens;
  const std::size_t on = find_outside(tokens, 1, [&](std::size_t i) { return tokens[i].kind == ON; });
  const std::size_t to = find_outside(tokens, on, [&](std::size_t i) { return tokens[i].kind == TO; });
  ast::Define define{.verb = Verb::grant,
                     .gives_ownership = reader.is(tokens, 1, {"OWNERSHIP"}),
                     .whole_schema = reader.is(tokens, on + 1, {"ALL", "FUTURE"})};
  const std::size_t kind = on + (define.whole_schema ? 2 : 1);
  const std::size_t name = kind + (define.whole_schema ? 3 : 1);
  const bool on_task = reader.is(tokens, kind, {"TASK", "TASKS"}) && define.gives_ownership;
  if (name >= to || to + 1 >= tokens.size() || (!on_task && !reader.is(tokens, kind, {"PROCEDURE", "PROCEDURES"})))
    return;
  define.kind = on_task ? ObjectKind::task : ObjectKind::procedure;
  define.whole_database = define.whole_schema && reader.is(tokens, name - 1, {"DATABASE"});
  std::size_t role = to + 1;
  while (role + 1 < tokens.size() && reader.is(tokens, role, {"ROLE", "DATABASE", "APPLICATION"})) ++role;
  while (role + 2 < tokens.size() && tokens[role + 1].kind == DOT) role += 2;
  define.grantee = fold_identifier(tokens[role].in(reader.text()));
  try {
    const auto head = refined(reader, tokens.subspan(name, to - name));
    build::add_head(reader.input(), reader.parser(head).commandHead(), define);
    reader.add(reader.span(piece), std::move(define));
  } catch (const SyntaxError&) {
    return;  // a name that cannot be parsed is not one that the project defines
  }
}

}  // namespace dtplan::sql
