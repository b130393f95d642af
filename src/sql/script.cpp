#include "sql/script.h"

#include <algorithm>

#include "base/limits.h"
#include "base/name.h"
#include "base/text.h"
#include "sql/build/builder.h"
#include "sql/classify.h"
#include "sql/refine.h"
#include "sql/strings.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using Kind = Classification::Kind;

constexpr std::size_t longest_head = 32;  // tokens
constexpr int deepest_embedding = 8;

class ScriptReader {
 public:
  ScriptReader(const MappedText& text, Script& script, int depth)
      : input_(text), text_(text.text()), script_(script), depth_(depth) {}

  void read_all() {
    Splitter splitter(text_);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> extents;
    for (Piece piece; splitter.next(piece);) {
      extents.emplace_back(piece.tokens.front().begin, piece.end);
      read(piece);
    }
    for (const Token& comment : splitter.directives()) add_directive(comment, extents);
  }

 private:
  Span span(std::size_t begin, std::size_t end) const { return input_.mapped().span(begin, end); }
  Span span(const Piece& piece) const { return span(piece.tokens.front().begin, piece.end); }
  Grammar& parser(std::span<const Token> tokens) const { return Parser::of_this_thread().over(text_, tokens); }

  void read(Piece& piece) {
    const Classification type = classify(text_, piece);
    const bool is_parsed = type.kind == Kind::definition || type.kind == Kind::command;
    if (is_parsed && piece.end - piece.tokens.front().begin > limits::statement_bytes) {
      piece.flaw = Flaw{piece.tokens.front(),
                        fmt("this statement is longer than the limit of {} MB", limits::statement_bytes >> 20U), true};
    }
    if (piece.flaw && (is_parsed || !piece.flaw->past_limit)) {
      refine(text_, piece.tokens);
      fail(piece, type, {piece.flaw->at.begin, piece.flaw->at.end, piece.flaw->message, piece.flaw->past_limit}, true);
      return;
    }
    switch (type.kind) {
      case Kind::irrelevant: ++script_.skipped; break;
      case Kind::definition:
      case Kind::command: parse(piece, type); break;
      case Kind::named_only:
      case Kind::write: parse_head(piece, type); break;
      case Kind::block: follow_block(piece); break;
      case Kind::execute_immediate: follow_execute_immediate(piece); break;
      case Kind::procedure:
        leave_unfollowed(piece, "in a body that runs only when it is called", Severity::note);
        break;
      case Kind::garbled:
        fail(piece, type,
             {piece.tokens.front().begin, piece.tokens[std::min<std::size_t>(2, piece.tokens.size() - 1)].end,
              "expected CREATE DYNAMIC TABLE"},
             false);
        break;
    }
  }

  void parse(Piece& piece, Classification type) {
    refine(text_, piece.tokens);
    try {
      Grammar& grammar = parser(piece.tokens);
      if (type.kind == Kind::definition && type.object == ast::ObjectKind::function) {
        script_.statements.push_back({span(piece), build::create_function(input_, grammar.createFunction())});
      } else {
        script_.statements.push_back(build::statement(input_, grammar.statement(), type.object));
      }
      ++script_.analyzed;
    } catch (const SyntaxError& error) {
      fail(piece, type, error, false);
    }
  }

  void parse_head(Piece& piece, Classification type) {
    piece.tokens.resize(std::min(piece.tokens.size(), longest_head));
    refine(text_, piece.tokens);
    if (type.kind == Kind::named_only) {
      if (auto create = definition_head(piece, type)) script_.statements.push_back({span(piece), std::move(*create)});
      ++script_.analyzed;
      return;
    }
    ++script_.skipped;
    try {
      script_.statements.push_back(build::write(input_, parser(piece.tokens).writeHead()));
      script_.statements.back().span = span(piece);
    } catch (const SyntaxError&) {
      return;  // it has no one table for a target: INSERT ALL, or COPY INTO a stage
    }
  }

  std::optional<ast::Create> definition_head(const Piece& piece, Classification type) const {
    auto head = std::span(piece.tokens).first(std::min(piece.tokens.size(), longest_head));
    head = {head.begin(), std::ranges::find(head, unclosed, &Token::kind)};
    try {
      return build::create_head(input_, parser(head).createHead(), type.object);
    } catch (const SyntaxError&) {
      return std::nullopt;
    }
  }

  // The options before a query that failed still give the table's lag and warehouse.
  std::optional<ast::Create> definition_without_query(const Piece& piece, Classification type) const {
    const auto& tokens = piece.tokens;
    const auto as =
        std::ranges::find_if(tokens, [](const Token& token) { return token.kind == AS || token.kind == unclosed; });
    if (type.object != ast::ObjectKind::dynamic_table || as == tokens.end() || as->kind != AS)
      return definition_head(piece, type);
    try {
      return std::get<ast::Create>(
          build::statement(input_, parser({tokens.begin(), as}).statement(), type.object).node);
    } catch (const SyntaxError&) {
      return definition_head(piece, type);
    }
  }

  void fail(const Piece& piece, Classification type, const SyntaxError& error, bool is_flaw) {
    ++script_.failed;
    Finding finding{.rule = "statement-not-understood",
                    .confidence = Confidence::unknown,
                    .message = "this statement was not understood: " + error.message,
                    .span = span(error.begin, error.end),
                    .statement = span(piece)};
    if (is_flaw || error.past_limit) {
      finding.rule = error.past_limit ? "limit-exceeded" : "syntax-error";
      finding.severity = Severity::error;
      finding.confidence = Confidence::certain;
      finding.message = error.message;
    }
    if (auto create = type.kind != Kind::definition ? std::nullopt
                      : error.past_limit            ? definition_head(piece, type)
                                                    : definition_without_query(piece, type)) {
      finding.object = name_from_parts(create->name.parts).transform(&Name::text).value_or("");
      create->unreadable = Label{finding.span, error.message};
      script_.statements.push_back({finding.statement, std::move(*create)});
    }
    script_.findings.push_back(std::move(finding));
  }

  // A block that only lists statements runs them all, like a script.
  void follow_block(const Piece& piece) {
    const auto& tokens = piece.tokens;
    const auto begin = std::ranges::find_if(tokens, [&](const Token& token) { return is_word(text_, token, "BEGIN"); });
    auto end = begin;
    bool branches = false;
    for (; end != tokens.end(); ++end) {
      if (end == begin || ((end - 1)->kind != SEMICOLON && end - 1 != begin)) continue;
      if (is_word(text_, *end, {"EXCEPTION", "END"})) break;
      branches |= is_word(text_, *end, {"IF", "CASE", "FOR", "WHILE", "LOOP", "REPEAT", "DECLARE"}) ||
                  (is_word(text_, *end, "BEGIN") && end + 1 != tokens.end() && (end + 1)->kind != SEMICOLON &&
                   !is_word(text_, *(end + 1), "TRANSACTION"));
    }
    const bool builds_ddl = std::ranges::any_of(
        tokens, [&](const Token& token) { return token.kind == STRING && find_dynamic_table_ddl(text_, {&token, 1}); });
    if (branches || builds_ddl || end == tokens.end() || depth_ >= deepest_embedding) {
      leave_unfollowed(piece, "in a block that cannot be followed without running it", Severity::warning);
      return;
    }
    MappedText body;
    body.append(input_.mapped(), begin->end, end->begin);
    ScriptReader(body, script_, depth_ + 1).read_all();
  }

  void follow_execute_immediate(const Piece& piece) {
    if (piece.is_block) {
      follow_block(piece);
    } else if (piece.tokens.size() == 3 && piece.tokens[2].kind == STRING && depth_ < deepest_embedding) {
      const MappedText body = string_content(input_.mapped(), piece.tokens[2].begin, piece.tokens[2].end);
      ScriptReader(body, script_, depth_ + 1).read_all();
    } else {
      leave_unfollowed(piece, "in text that is put together when the script runs", Severity::warning);
    }
  }

  void leave_unfollowed(const Piece& piece, std::string_view where, Severity severity) {
    const auto ddl = find_dynamic_table_ddl(text_, piece.tokens);
    ++(ddl && severity != Severity::note ? script_.failed : script_.skipped);
    if (!ddl) return;
    script_.findings.push_back({.rule = "ddl-not-analysed",
                                .severity = severity,
                                .confidence = Confidence::unknown,
                                .message = fmt("a dynamic table is created {}, so it was not analysed", where),
                                .span = span(piece.tokens.front().begin, piece.tokens.front().end),
                                .statement = span(piece)});
  }

  void add_directive(const Token& comment, std::span<const std::pair<std::uint32_t, std::uint32_t>> extents) {
    std::string_view text = comment.in(text_);
    if (text.starts_with("/*")) text.remove_suffix(2);
    Directive directive{.span = span(comment.begin, comment.end),
                        .text = std::string(trim(text.substr(text.find(':') + 1))),
                        .starts_line = comment.starts_line};
    auto extent = std::ranges::lower_bound(extents, comment.begin, {}, [](const auto& range) { return range.second; });
    const bool is_inside = extent != extents.end() && extent->first < comment.begin;
    if (!is_inside && extent != extents.begin() && (!comment.starts_line || extent == extents.end())) --extent;
    if (extent != extents.end()) directive.statement = span(extent->first, extent->second);
    script_.directives.push_back(std::move(directive));
  }

  build::Input input_;
  std::string_view text_;
  Script& script_;
  int depth_;
};

}  // namespace

Script parse_script(const MappedText& text) {
  Script script;
  ScriptReader(text, script, 0).read_all();
  return script;
}

}  // namespace dtplan::sql
