#include "catalog/session.h"

#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::catalog {

void Session::assign(const ast::Set& set) {
  // Longer values become unknown, so that repeating `SET a = $a || $a` cannot fill the memory. Snowflake's own limit is
  // lower.
  constexpr std::size_t longest_variable = 16'384;
  auto known = variables ? *variables : std::map<std::string, std::string>();
  for (const auto& [name, text] : set.variables) {
    std::string value = evaluate(text);
    known.erase(name);
    if (!text.empty() && value.size() <= longest_variable) known.emplace(name, std::move(value));
  }
  variables = std::make_shared<const std::map<std::string, std::string>>(std::move(known));
}

void Session::use(const ast::Use& use) {
  const Kind kind = use.kind.value_or(written(use.name).schema.empty() ? Kind::database : Kind::schema);
  enter(kind, qualified(use.name, kind));
}

void Session::enter(Kind kind, const Name& name) {
  if (kind < Kind::database) return;
  database = kind == Kind::schema ? name.database : name.object;
  schema = kind == Kind::schema ? name.object : "PUBLIC";
}

std::string Session::evaluate(const ast::Text& text) const {
  std::string result;
  for (const ast::TextPiece& piece : text) {
    if (!piece.is_variable) {
      result += piece.text;
    } else if (variables && variables->contains(piece.text)) {
      result += variables->at(piece.text);
    } else {
      result += opaque_placeholder(lower(piece.text));
    }
  }
  return result;
}

ast::Option Session::evaluated(ast::Option option) const {
  if (!option.computed.empty()) option.value = evaluate(option.computed);
  return option;
}

Name Session::written(const ast::ObjectName& name) const {
  auto parsed = name.parts.empty() ? parse_name(evaluate(name.computed)) : name_from_parts(name.parts);
  return parsed ? std::move(*parsed) : Name{.object = opaque_placeholder(name.span.text())};
}

Name Session::qualified(Name name) const {
  if (name.schema.empty()) name.schema = schema;
  if (name.database.empty()) name.database = database;
  return name;
}

Name Session::qualified(const ast::ObjectName& name, Kind kind) const {
  Name given = written(name);
  if (kind >= Kind::warehouse && kind != Kind::schema) return {.object = std::move(given.object)};
  if (kind == Kind::schema) return {.database = given.schema.empty() ? database : given.schema, .object = given.object};
  return qualified(std::move(given));
}

}  // namespace dtplan::catalog
