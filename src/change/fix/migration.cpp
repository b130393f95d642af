#include "change/fix/migration.h"
#include "base/text.h"
#include "change/fix/code.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

using sql::TokenKind;

// CREATE OR REPLACE, in place of CREATE, CREATE OR ALTER or IF NOT EXISTS, in each statement.
std::string replacing(const std::string& sql) {
  const SourceFile file("", sql);
  const std::vector<sql::Token> tokens = tokens_of(masked(sql));
  std::vector<Edit> edits;
  bool in_head = false;
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i].kind == TokenKind::CREATE && (i == 0 || tokens[i - 1].kind == TokenKind::SEMICOLON)) {
      const Span verb{&file, tokens[i].begin, tokens[tokens[i + 1].kind == TokenKind::OR ? i + 2 : i].end};
      edits.push_back({verb, verb.text().starts_with('c') ? "create or replace" : "CREATE OR REPLACE"});
      in_head = true;
    }
    in_head &= tokens[i].kind != TokenKind::AS;
    if (in_head && tokens[i + 1].kind == TokenKind::NOT && tokens[i + 2].kind == TokenKind::EXISTS)
      edits.push_back({{&file, tokens[i].begin, tokens[i + 3].begin}, ""});
  }
  return spliced({&file, 0, static_cast<std::uint32_t>(sql.size())}, std::move(edits));
}

}  // namespace

Migration::Migration(const Side& side, const Object& object)
    : written_name_(object.span.text()),
      current_name_(first_name_of(object) == object.name ? written_name_ : object.name.text()) {
  const catalog::Session& session = object.session;
  if (session.database != session.script->database)
    context_ += fmt("USE DATABASE {};\n", quote_identifier(session.database));
  if (!session.schema.empty() && (!context_.empty() || session.schema != session.script->schema))
    context_ += fmt("USE SCHEMA {};\n", quote_identifier(session.schema));
  // Replacing the table undoes what later migrations altered.
  for (const catalog::Action* action : side.actions_on(object)) {
    const auto* alter = std::get_if<ast::Alter>(&action->statement->node);
    if (!alter || std::holds_alternative<ast::Alter::Rename>(alter->action) ||
        std::holds_alternative<ast::Alter::Swap>(alter->action))
      continue;
    if (action->statement->span.contains(alter->name.span))
      alterations_ += '\n' + spliced(action->statement->span, {{alter->name.span, current_name_}}) + ';';
  }
}

std::string Migration::around(const std::string& definition) const {
  std::string text = replacing(definition);
  if (const auto at = text.find(' ' + written_name_); at != std::string::npos)
    text.replace(at + 1, written_name_.size(), current_name_);
  return context_ + text + ';' + alterations_;
}

}  // namespace dtplan::change
