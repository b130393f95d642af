#pragma once

#include "base/mapped_text.h"
#include "sql/ast/statement.h"
#include "sql/parser.h"

// Turns ANTLR's parse tree into the AST. To stay simple, the grammar accepts some invalid SQL. These functions refuse
// it by throwing SyntaxError.
namespace dtplan::sql::build {

using Context = antlr4::ParserRuleContext;

// The text behind a parse tree.
class Input {
 public:
  explicit Input(const MappedText& mapped) : mapped_(mapped), text_(mapped.text()) {}

  const MappedText& mapped() const { return mapped_; }
  std::string_view text(const antlr4::Token* token) const { return token_of(token).in(text_); }
  std::string_view text(const Context* node) const;
  Span span(const antlr4::Token* first, const antlr4::Token* last) const;
  Span span(const antlr4::Token* token) const { return token ? span(token, token) : Span{}; }
  Span span(const Context* node) const { return node ? span(node->start, node->stop) : Span{}; }

  std::string name(const Context* word) const;
  ast::Identifier identifier(const Context* word) const { return {name(word), span(word)}; }
  std::vector<ast::Identifier> identifiers(const Grammar::WordListContext* list) const;

 private:
  const MappedText& mapped_;
  std::string_view text_;
};

inline TokenKind kind_of(const antlr4::Token* token) { return token ? token_of(token).kind : TokenKind::end_of_text; }

template <typename Node>
std::unique_ptr<Node> boxed(Node node) {
  return std::make_unique<Node>(std::move(node));
}

[[noreturn]] void refuse(const Context* node, std::string message);

// names.cpp
ast::ObjectName object_name(const Input& input, const Grammar::ObjectNameContext* node);
ast::ObjectName object_name(const Input& input, const Grammar::NameFromTextContext* node);
ast::Text text_of(const ast::Expression& expression);
ast::DataType data_type(const Input& input, const Grammar::DataTypeContext* node);

// `sizes` are the tokens in its brackets, if it has any, and `tail` may be WITH TIME ZONE or the like.
ast::DataType data_type(const Input& input, const antlr4::Token* name, std::span<const antlr4::Token* const> sizes,
                        bool has_brackets, const antlr4::Token* tail);

// expressions.cpp
ast::Expression expression(const Input& input, const Grammar::ExpressionContext* node);
ast::Expression value(const Input& input, const Grammar::ValueContext* node);
ast::Expression term(const Input& input, const Grammar::TermContext* node);
std::vector<ast::Expression> expressions(const Input& input, const Grammar::ExpressionsContext* node);
ast::Expression subquery_expression(const Input& input, const Grammar::SubqueryContext* node);

// calls.cpp
ast::Expression reference(const Input& input, const Grammar::ReferenceContext* node);
ast::Call call(const Input& input, ast::ObjectName function, const Grammar::CallContext* node);
ast::Expression star(const Input& input, const Grammar::StarContext* node);
std::vector<ast::SortKey> order_keys(const Input& input, const Grammar::OrderByContext* node);

// queries.cpp
std::unique_ptr<ast::Query> query(const Input& input, const Grammar::QueryContext* node);

// tables.cpp
std::unique_ptr<ast::Moment> moment(const Input& input, const Grammar::TimeTravelContext* node);
std::vector<ast::Expression> row_of_values(const Input& input, const Grammar::ValuesRowContext* node);
ast::JoinTree join_tree(const Input& input, const Grammar::JoinTreeContext* node);
ast::TableReference table_reference(const Input& input, const Grammar::TableReferenceContext* node);

// properties.cpp
ast::Option option(const Input& input, const Grammar::OptionContext* node);
void add_clause(const Input& input, const Grammar::ClauseContext* node, ast::Properties& properties);
void add_element(const Input& input, const Grammar::TableElementContext* node, ast::Properties& properties);
void add_traits(const Input& input, const std::string& column, std::span<Grammar::TraitContext* const> traits,
                ast::Properties& properties);
std::optional<ast::DataType> leading_type(const Input& input, std::span<Grammar::TraitContext* const> traits);
ast::Policy policy(const Input& input, const Grammar::PolicyContext* node);
ast::Policy::Kind policy_kind(TokenKind kind);

// statements.cpp and alterations.cpp. The kind is the one that the statement's first words gave.
ast::Statement statement(const Input& input, const Grammar::StatementContext* node, ast::ObjectKind kind);
ast::Create create_head(const Input& input, const Grammar::CreateHeadContext* node, ast::ObjectKind kind);
ast::Alter alter(const Input& input, const Grammar::AlterContext* node, ast::ObjectKind kind);

// routines.cpp. create_function() reuses the thread's parser for the body, so `node` is no longer valid afterwards.
ast::Routine signature(const Input& input, const Grammar::ParametersContext* node);
ast::Create create_function(const Input& input, const Grammar::CreateFunctionContext* node);

}  // namespace dtplan::sql::build
