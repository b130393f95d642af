#include "resolve/run_time_changes.h"

namespace dtplan::resolve {
namespace {

bool sets_collation(std::span<const ast::Option> options) {
  return std::ranges::contains(options, "DEFAULT_DDL_COLLATION", &ast::Option::key);
}

void note_change(const ast::Statement& statement, std::set<std::string, std::less<>>& tables) {
  const auto note = [&](const ast::ObjectName& name) {
    if (!name.parts.empty()) tables.insert(name.parts.back());
  };
  if (const auto* create = statement.as<ast::Create>()) note(create->name);
  const auto* alter = statement.as<ast::Alter>();
  if (!alter || std::holds_alternative<ast::Alter::Suspend>(alter->action)) return;
  const auto* change = std::get_if<ast::Alter::Change>(&alter->action);
  if (!change || change->alters_columns) note(alter->name);
  if (const auto* swap = std::get_if<ast::Alter::Swap>(&alter->action)) note(swap->with);
  if (const auto* rename = std::get_if<ast::Alter::Rename>(&alter->action)) note(rename->to);
}

}  // namespace

void for_each_statement(const ast::Body& body, const std::function<void(const ast::Statement&)>& visit) {
  for (const ast::Statement& statement : body) {
    visit(statement);
    const auto* block = statement.as<ast::Block>();
    for (const ast::Body& inner : block ? std::span(block->bodies) : std::span<const ast::Body>())
      for_each_statement(inner, visit);
  }
}

RunTimeChanges find_run_time_changes(std::span<const catalog::ParsedScript> scripts) {
  RunTimeChanges changes;
  const auto note = [&](const ast::Statement& statement) { note_change(statement, changes.tables); };
  for (const catalog::ParsedScript& script : scripts) {
    changes.tables.insert_range(script.parsed->maybe_altered);
    for (const ast::Statement& statement : script.parsed->statements) {
      const auto* define = statement.as<ast::Define>();
      const auto* block = statement.as<ast::Block>();
      const auto* alter = statement.as<ast::Alter>();
      const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
      if (define && define->body) for_each_statement(*define->body, note);
      for (const ast::Body& inner : block ? std::span(block->bodies) : std::span<const ast::Body>())
        for_each_statement(inner, note);
      if (alter) note_change(statement, changes.altered);
      changes.sets_default_collation |=
          (define && sets_collation(define->options)) || (change && sets_collation(change->added.options));
    }
  }
  return changes;
}

}  // namespace dtplan::resolve
