#pragma once

#include "sql/build/commands.h"
#include "sql/classify.h"
#include "sql/script.h"

namespace dtplan::sql {

using Tokens = std::span<const Token>;

inline constexpr int deepest_embedding = 8;

// Reads the statements of one text into one list: a script's, or a body's.
struct Reader {
  const MappedText& mapped;
  Script& script;  // takes the findings and the counts
  ast::Body& statements;
  int depth = 0;         // how many bodies or quoted scripts enclose this text
  bool in_body = false;  // inside a task, a procedure or a block that branches

  std::string_view text() const { return mapped.text(); }
  build::Input input() const { return build::Input(mapped); }
  Span span(const Token& first, const Token& last) const { return mapped.span(first.begin, last.end); }
  Span span(const Piece& piece) const { return mapped.span(piece.tokens.front().begin, piece.end); }
  Grammar& parser(Tokens tokens) const { return Parser::of_this_thread().over(text(), tokens); }

  bool is(Tokens tokens, std::size_t index, std::initializer_list<std::string_view> words) const {
    return index < tokens.size() && is_word(text(), tokens[index], words);
  }

  template <typename Node>
  void add(Span where, Node node) const {
    statements.emplace_back(where, std::move(node));
  }

  // Counts a statement, unless it is in a body: the task or procedure around it is already counted.
  void count(std::size_t& tally) const { tally += in_body ? 0 : 1; }
};

// script.cpp
void read_script(const Reader& reader);
void add_directive(const Reader& reader, const Token& comment, Span statement);

// statements.cpp
void read_statement(const Reader& reader, Piece& piece);
Finding& report_failure(const Reader& reader, Span statement, const SyntaxError& error, bool is_flaw = false);

// blocks.cpp
void read_block(const Reader& reader, const Piece& piece);
void read_execute_immediate(const Reader& reader, const Piece& piece);
void note_hidden_ddl(const Reader& reader, const Piece& piece);

// scripting.cpp: a block, or statements. Neither throws.
ast::Body read_body(const Reader& reader, Tokens tokens);
ast::Body read_quoted_body(const Reader& reader, const Token& literal);

// changes.cpp
void read_change(const Reader& reader, Piece& piece);
void read_query(const Reader& reader, Piece& piece);

// commands.cpp
void read_command(const Reader& reader, Piece& piece, const Classification& type);
void read_grant(const Reader& reader, Piece& piece);
ast::Define command_head(const Reader& reader, Piece& piece, const Classification& type);  // throws SyntaxError

// others.cpp
void read_other(const Reader& reader, Piece& piece);

}  // namespace dtplan::sql
