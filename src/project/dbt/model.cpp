#include "project/dbt/model.h"

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/error.h"
#include "jinja/operators.h"
#include "project/sql_text.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::dbt {
namespace {

jinja::Value including(Relation relation, const jinja::Arguments& parts) {
  if (!parts.get(0, "database", true).truth()) relation.database.clear();
  if (!parts.get(1, "schema", true).truth()) relation.schema.clear();
  if (!parts.get(2, "identifier", true).truth()) relation.identifier.clear();
  return relation.value();
}

void add_hooks(std::vector<Label>& hooks, const jinja::Value& value, Span place) {
  if (value.list()) {
    for (const jinja::Value& item : value.list()->items) add_hooks(hooks, item, place);
  } else if (const jinja::Value* sql = value.dict() ? value.dict()->find("sql") : &value; sql && !sql->is_missing()) {
    hooks.push_back({place, sql->text()});
  }
}

}  // namespace

std::string Relation::sql() const {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& part, bool quoted) {
    if (!part.empty()) parts.push_back(quoted ? dtplan::quote_identifier(part) : bare_identifier(part));
  };
  // Leave out an unknown target database: `S.T` is easier to read than `{{target.database}}.S.T`.
  if (database != opaque_placeholder("target.database")) add(database, quote_database);
  add(schema, quote_schema);
  add(identifier, quote_identifier);
  return join(parts, ".");
}

jinja::Value Relation::value() const {
  return jinja::Object{.text = sql(),
                       .attribute = [self = *this](std::string_view name) -> std::optional<jinja::Value> {
                         if (name == "database") return self.database;
                         if (name == "schema") return self.schema;
                         if (name == "identifier" || name == "name" || name == "table") return self.identifier;
                         if (name == "render") return jinja::function([self](const auto&) { return self.sql(); });
                         if (name != "include") return std::nullopt;
                         return jinja::function([self](const auto& parts) { return including(self, parts); });
                       }};
}

const Setting* Model::setting(std::string_view key) const {
  const auto found = config.find(key);
  return found == config.end() || found->second.value.is_missing() ? nullptr : &found->second;
}

std::string Model::text(std::string_view key) const { return setting(key) ? setting(key)->value.text() : ""; }

bool Model::flag(std::string_view key, bool fallback) const {
  const std::string word = lower(text(key));
  return word == "true" || (word != "false" && fallback);
}

std::string Model::materialized() const {
  if (resource_type != "model") return resource_type;
  return setting("materialized") ? lower(text("materialized")) : "view";
}

std::vector<Label> Model::hooks() const {
  std::vector<Label> all;
  for (const Setting& hook : inherited_hooks) add_hooks(all, hook.value, hook.span);
  for (const auto& [key, hook] : config) {
    if (is_hook(key)) add_hooks(all, hook.value, hook.span ? hook.span : first_line(*file));
  }
  return all;
}

bool is_hook(std::string_view key) {
  return key == "pre-hook" || key == "pre_hook" || key == "post-hook" || key == "post_hook";
}

std::string Project::target_value(std::string_view key) const {
  const jinja::Value* value = target.find(key);
  return value ? value->text() : opaque_placeholder(fmt("target.{}", key));
}

void Project::add_macros(const std::string& package, jinja::Template file) {
  const jinja::Template& kept = macro_files.emplace_back(std::move(file));
  for (const jinja::Statement& statement : kept.body) {
    if (statement.kind == jinja::Statement::Kind::macro) macros[package].try_emplace(statement.name, &kept, &statement);
  }
}

void Project::index_models() {
  models_by_name.clear();
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (models[i].flag("enabled", true)) models_by_name.emplace(models[i].name, i);
  }
}

void Project::parse_code(Model& model) const {
  try {
    model.code = jinja::parse_template(MappedText(*model.file));
  } catch (const jinja::Error& error) {
    report_template(workspace, error, true);
    model.unrendered = Label{error.span, fmt("its Jinja is broken: {}", error.what())};
  }
}

}  // namespace dtplan::project::dbt
