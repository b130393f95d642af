#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "sql/read/reader.h"
#include "sql/refine.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using BlockKind = ast::Block::Kind;
using Words = std::initializer_list<std::string_view>;

// Cuts Snowflake Scripting into statements and expressions, which the grammar parses one at a time. If one is not
// understood, the others are still read.
class BodyReader {
 public:
  BodyReader(const Reader& outer, Tokens tokens) : outer_(outer), tokens_(tokens) {
    // A procedure's arguments are declared outside its body, so find them by their uses, written `:name`. A colon that
    // touches the token before it, as in `payload:id`, is a path instead.
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
      const Token& before = tokens[i - 1];
      const bool is_path = before.end == tokens[i].begin && before.kind != LPAREN && before.kind != COMMA;
      if (tokens[i].kind == COLON && !is_path) declare(tokens[i + 1]);
    }
  }

  ast::Body read() {
    ast::Body body;
    try {
      statements(body, {});
    } catch (const SyntaxError& error) {
      report_failure(into(body), outer_.span(tokens_.front(), tokens_.back()), error);
    }
    return body;
  }

 private:
  Reader into(ast::Body& body) const { return {outer_.mapped, outer_.script, body, outer_.depth + 1, true}; }
  bool sees(Words words, std::size_t ahead = 0) const { return outer_.is(tokens_, at_ + ahead, words); }
  bool sees(TokenKind kind, std::size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() && tokens_[at_ + ahead].kind == kind;
  }
  void declare(const Token& name) {
    if (name.is_word) locals_.insert(upper(name.in(outer_.text())));
  }
  bool take(Words words) { return sees(words) && ++at_ > 0; }
  const Token& here() const { return tokens_[std::min(at_, tokens_.size() - 1)]; }
  Span span_from(std::size_t first) const { return outer_.span(tokens_[first], tokens_[std::max(first + 1, at_) - 1]); }

  void expect(std::string_view word) {
    if (!take({word})) throw SyntaxError{here().begin, here().end, fmt("expected {}", word)};
  }

  bool sees_block() const {
    const bool is_transaction =
        at_ + 1 == tokens_.size() || sees(SEMICOLON, 1) || sees({"TRANSACTION", "WORK", "NAME"}, 1);
    return sees({"DECLARE"}) || (sees({"BEGIN"}) && !is_transaction);
  }

  // Up to a semicolon, or to one of `stops` outside brackets and CASE.
  Tokens take_until(Words stops = {}) {
    const std::size_t first = at_;
    for (int depth = 0; at_ < tokens_.size() && !sees(SEMICOLON) && (depth > 0 || !sees(stops)); ++at_) {
      depth += sees(LPAREN) || sees(CASE) ? 1 : sees(RPAREN) || sees(END) ? -1 : 0;
    }
    return tokens_.subspan(first, at_ - first);
  }

  void statements(ast::Body& body, Words ends) {
    if (++nesting_ > limits::nesting) {
      throw SyntaxError{here().begin, here().end, fmt("this nests deeper than the limit of {} levels", limits::nesting),
                        true};
    }
    while (at_ < tokens_.size() && !sees(ends)) {
      if (sees(SEMICOLON)) {
        ++at_;
      } else {
        statement(body);
      }
    }
    --nesting_;
  }

  void statement(ast::Body& body) {
    if (sees(COLON, 1) && sees(EQ, 2)) return assign(body, take_until());
    if (sees_block()) return block(body);
    if (sees({"IF", "CASE"})) return choice(body);
    if (sees({"FOR", "WHILE", "LOOP", "REPEAT"})) return loop(body);
    if (take({"LET"}) || (sees(COLON, 2) && sees(EQ, 3) && take({"SET"}))) return assign(body, take_until());
    if (sees({"RETURN", "RAISE"})) return leave(body);
    if (take({"OPEN"})) return open(body, take_until());
    if (take({"ASYNC"}) || upper(here().in(outer_.text())).starts_with("SYSTEM$")) return evaluate(body, take_until());
    if (sees({"EXECUTE"}) && sees({"IMMEDIATE"}, 1) && sees({"BEGIN", "DECLARE"}, 2)) {
      at_ += 2;
    } else if (sees({"BREAK", "EXIT", "CONTINUE", "ITERATE", "NULL", "FETCH", "CLOSE", "AWAIT", "CANCEL"})) {
      take_until();
    } else {
      const bool sets = sees({"SET"});
      sql(body, take_statement());
      auto* set = sets && !skipping_ && !body.empty() ? body.back().as<ast::Set>() : nullptr;
      if (set && !set->variables.empty()) set->names_local = locals_.contains(set->variables.front().first);
    }
  }

  // The definition of a task or a procedure may hold a block, whose semicolons do not end it.
  Tokens take_statement() {
    const std::size_t first = at_;
    const bool defines = sees({"CREATE", "ALTER"});
    for (; at_ < tokens_.size() && !sees(SEMICOLON); ++at_) {
      if (!defines || at_ == first || tokens_[at_ - 1].kind != AS || !sees_block()) continue;
      skip_block();
      break;
    }
    return tokens_.subspan(first, at_ - first);
  }

  void skip_block() {
    const bool was_skipping = std::exchange(skipping_, true);
    ast::Body ignored;
    block(ignored);
    skipping_ = was_skipping;
  }

  void block(ast::Body& body) {
    const std::size_t first = at_;
    if (take({"DECLARE"})) declarations(body);
    expect("BEGIN");
    const bool is_atomic = take({"ATOMIC"});
    if (is_atomic) into(body).add(span_from(first), ast::Transaction::begin);
    statements(body, {"END", "EXCEPTION"});
    if (is_atomic) into(body).add(span_from(first), ast::Transaction::commit);
    ast::Block handlers{BlockKind::handlers};
    for (take({"EXCEPTION"}); take({"WHEN"});) {
      take_until({"THEN"});
      expect("THEN");
      statements(handlers.bodies.emplace_back(), {"WHEN", "END"});
    }
    close(body, first, std::move(handlers));
  }

  void close(ast::Body& body, std::size_t first, ast::Block block) {
    expect("END");
    take_until();  // IF, LOOP and the like, and a label
    if (!block.bodies.empty()) into(body).add(span_from(first), std::move(block));
  }

  void declarations(ast::Body& body) {
    while (at_ < tokens_.size() && !sees({"BEGIN"})) {
      if (sees(SEMICOLON) || sees({"DECLARE"})) {
        ++at_;
      } else if (sees({"PROCEDURE"}, 1)) {
        take_until({"BEGIN", "DECLARE"});
        skip_block();  // nested procedures are not recorded, so a CALL of one has unknown effects
      } else {
        assign(body, take_until());
      }
    }
  }

  void choice(ast::Body& body) {
    const std::size_t first = at_;
    if (take({"CASE"})) evaluate(body, take_until({"WHEN"}));
    ast::Block result{BlockKind::choice};
    while (take({result.bodies.empty() ? "IF" : "ELSEIF", "WHEN"})) {
      evaluate(body, take_until({"THEN"}));
      expect("THEN");
      statements(result.bodies.emplace_back(), {"ELSEIF", "WHEN", "ELSE", "END"});
    }
    ast::Body& otherwise = result.bodies.emplace_back();
    if (take({"ELSE"})) statements(otherwise, {"END"});
    close(body, first, std::move(result));
  }

  void loop(ast::Body& body) {
    const std::size_t first = at_;
    ast::Block result{sees({"FOR"}) ? BlockKind::for_each : BlockKind::loop};
    if (take({"FOR"})) {
      take_until({"IN"});
      expect("IN");
      const Tokens range = take_until({"DO", "LOOP"});
      range.size() == 1 ? open(body, range) : evaluate(body, range);
    } else if (take({"WHILE"})) {
      evaluate(body, take_until({"DO", "LOOP"}));
    }
    if (!take({"REPEAT", "LOOP"})) expect("DO");
    statements(result.bodies.emplace_back(), {"UNTIL", "END"});
    if (take({"UNTIL"})) evaluate(result.bodies.back(), take_until({"END"}));
    close(body, first, std::move(result));
  }

  void leave(ast::Body& body) {
    const std::size_t first = at_++;
    take({"TABLE"});
    evaluate(body, take_until());
    into(body).add(span_from(first), ast::Leave{});
  }

  // `name [type] := value`, with DEFAULT for :=, or `name CURSOR FOR query`. A cursor reads only when it is opened.
  void assign(ast::Body& body, Tokens tokens) {
    if (!tokens.empty()) declare(tokens.front());
    if (outer_.is(tokens, 1, {"CURSOR"}) && tokens.size() > 3) {
      cursors_[upper(tokens.front().in(outer_.text()))] = tokens.subspan(3);
      return;
    }
    const auto sign = std::ranges::find_if(
        tokens, [&](const Token& token) { return token.kind == EQ || is_word(outer_.text(), token, "DEFAULT"); });
    if (sign != tokens.end()) evaluate(body, {sign + 1, tokens.end()});
  }

  void open(ast::Body& body, Tokens tokens) {
    const auto cursor = tokens.empty() ? cursors_.end() : cursors_.find(upper(tokens.front().in(outer_.text())));
    if (cursor != cursors_.end()) evaluate(body, cursor->second);
  }

  static bool is_bracketed(Tokens tokens) {
    int depth = 0;
    const auto closes = [&](const Token& token) {
      return (depth += (token.kind == LPAREN) - (token.kind == RPAREN)) == 0;
    };
    return tokens.size() > 2 && std::ranges::find_if(tokens, closes) == tokens.end() - 1;
  }

  // Reads a value. It is an expression, or a statement whose result is used, as in `rows := (SELECT ...)`.
  void evaluate(ast::Body& body, Tokens tokens) {
    if (!tokens.empty() && outer_.is(tokens, 0, {"ASYNC"})) tokens = tokens.subspan(1);
    if (is_bracketed(tokens)) tokens = tokens.subspan(1, tokens.size() - 2);
    const bool is_statement =
        tokens.size() > 1 && (tokens[1].kind != LPAREN || tokens[0].kind == SELECT) &&
        outer_.is(tokens, 0,
                  {"SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", "COPY", "CALL", "EXECUTE", "CREATE",
                   "ALTER", "DROP", "TRUNCATE", "SHOW", "DESC", "DESCRIBE", "LIST"});
    if (is_statement) return sql(body, tokens);
    note_session_variable(body, tokens);
    if (skipping_ || !std::ranges::contains(tokens, SELECT, &Token::kind)) return;
    if (!outer_.is(tokens, 0, {"SYSTEM$SET_RETURN_VALUE"})) return run_subqueries(body, tokens);
    std::vector<Token> words(std::from_range, tokens);
    words.insert(words.begin(), {.kind = SELECT, .begin = tokens[0].begin, .end = tokens[0].begin});
    run(body, std::move(words));
  }

  // Reads only the subqueries of a scripting expression. Outside them, a bare name is a variable, not a column.
  void run_subqueries(ast::Body& body, Tokens tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].kind != LPAREN || !outer_.is(tokens, i + 1, {"SELECT", "WITH"})) continue;
      const std::size_t first = ++i;
      for (int depth = 1; i < tokens.size(); ++i) {
        depth += (tokens[i].kind == LPAREN) - (tokens[i].kind == RPAREN);
        if (depth == 0) break;
      }
      run(body, {std::from_range, tokens.subspan(first, i - first)});
    }
  }

  void note_session_variable(ast::Body& body, Tokens tokens) {
    const auto variable = std::ranges::find(tokens, VARIABLE, &Token::kind);
    if (variable == tokens.end()) return;
    into(body).add(outer_.span(*variable, *variable),
                   ast::Other{.needs_caller = fmt("reads the session variable `{}`", variable->in(outer_.text()))});
  }

  void sql(ast::Body& body, Tokens tokens) {
    note_session_variable(body, tokens);
    if (!skipping_) run(body, {std::from_range, tokens});
  }

  void run(ast::Body& body, std::vector<Token> tokens) {
    Piece piece{.tokens = std::move(tokens)};
    piece.end = piece.tokens.back().end;
    piece.flaw = find_flaw(outer_.text(), piece.tokens);
    read_statement(into(body), piece);
  }

  const Reader& outer_;
  Tokens tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
  bool skipping_ = false;
  std::map<std::string, Tokens> cursors_;
  std::set<std::string> locals_;
};

}  // namespace

ast::Body read_body(const Reader& reader, Tokens tokens) {
  if (tokens.empty()) return {};
  if (reader.depth < deepest_embedding) return BodyReader(reader, tokens).read();
  ast::Body body;
  body.emplace_back(reader.span(tokens.front(), tokens.back()),
                    ast::Opaque{fmt("bodies are followed only {} deep", deepest_embedding)});
  return body;
}

ast::Body read_quoted_body(const Reader& reader, const Token& literal) {
  const MappedText text = string_content(reader.mapped, literal.begin, literal.end);
  Scanner scanner(text.text());
  std::vector<Token> tokens;
  for (Token token = scanner.next(); token.kind != end_of_text; token = scanner.next()) tokens.push_back(token);
  const Reader inner{text, reader.script, reader.statements, reader.depth, reader.in_body};
  for (const Token& comment : scanner.directives()) add_directive(inner, comment, reader.span(literal, literal));
  return read_body(inner, tokens);
}

}  // namespace dtplan::sql
