#pragma once

#include <span>

#include "sql/ast/statement.h"
#include "sql/splitter.h"

namespace dtplan::sql {

// What a statement's first words say about it. Three quarters of real statements need no more reading than this.
struct Classification {
  enum class Kind {
    irrelevant,
    definition,  // CREATE or DEFINE
    named_only,  // a definition of which only the name matters
    command,     // ALTER, DROP, USE or SET
    write,
    block,
    execute_immediate,
    procedure,  // or a task: its body does not run when it is defined
    garbled,    // seems meant to define a dynamic table
  };

  Kind kind = Kind::irrelevant;
  ast::ObjectKind object = ast::ObjectKind::table;
};

Classification classify(std::string_view text, const Piece& piece);

// Where the words CREATE ... DYNAMIC TABLE stand in `tokens`, or in a string among them.
std::optional<Token> find_dynamic_table_ddl(std::string_view text, std::span<const Token> tokens);

}  // namespace dtplan::sql
