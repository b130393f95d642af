#include "analysis/ddl/spelling.h"

#include <algorithm>

#include "base/masking.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/ast/statement.h"

namespace dtplan::analysis::ddl {
namespace {

bool is_generated(const project::Script& script) { return script.deployment > project::Deployment::dcm; }

// Splits `db.schema.object` into {object, schema, db}. A missing part is empty.
std::vector<std::string_view> parts_of(std::string_view name) {
  const std::string plain = masked(name);
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= plain.size(); ++i) {
    quoted ^= i < plain.size() && plain[i] == '"';
    if (i < plain.size() && (plain[i] != '.' || quoted)) continue;
    parts.insert(parts.begin(), trim(name.substr(start, i - start)));
    start = i + 1;
  }
  parts.resize(3);
  return parts;
}

// Whether the text has as many parts as the rendered name. It does not if `{{ target }}` renders to `db.schema`.
bool are_apart(const std::vector<std::string_view>& parts, const Name& written) {
  return parts[1].empty() == written.schema.empty() && parts[2].empty() == written.database.empty();
}

}  // namespace

std::vector<std::string> Context::statements(const Context& from) const {
  std::vector<std::string> uses;
  if (!role.empty() && role != from.role) uses.push_back(fmt("USE ROLE {};", role));
  const bool moves = !database.empty() && database != from.database;
  if (moves) uses.push_back(fmt("USE DATABASE {};", database));
  if (!schema.empty() && (moves || schema != from.schema)) uses.push_back(fmt("USE SCHEMA {};", schema));
  return uses;
}

void Spelling::enter(State& now, catalog::Kind kind, const ast::ObjectName& name) const {
  auto& [session, role, database, schema] = now;
  const Name given = session.written(name);
  const auto parts = parts_of(name.span.text());
  const auto spelt = [&](std::size_t index, const std::string& stored) {
    return is_plain(*session.script) || are_apart(parts, given) ? part(*session.script, parts[index], stored)
                                                                : std::nullopt;
  };
  if (kind == catalog::Kind::database) {
    database = spelt(0, session.database = given.object);
    schema = session.schema = "PUBLIC";
  } else if (kind == catalog::Kind::schema) {
    if (!given.schema.empty()) database = spelt(1, session.database = given.schema);
    schema = spelt(0, session.schema = given.object);
  }
}

Spelling::Spelling(std::span<const catalog::ParsedScript> scripts) {
  for (const catalog::ParsedScript& parsed : scripts) {
    const project::Script& script = *parsed.source;
    const std::string_view text = script.file->text();
    Known& known = scripts_[&script];
    known.is_plain = !is_generated(script) && script.sql.text() == text;
    known.can_be_copied = known.is_plain || (!is_generated(script) && script.included.empty() && !text.contains("{%") &&
                                             !lower(text).contains("!define"));
    State now{.session = {parsed.project, &script, script.database, script.schema}};
    // The migration tool sets the starting database and schema, which differ by environment.
    if (!project::is_migration(script.deployment)) {
      if (!script.database.empty()) now.database = part(script, script.database, script.database);
      if (!script.schema.empty()) now.schema = part(script, script.schema, script.schema);
    }
    known.first = now;
    for (const ast::Statement& statement : parsed.parsed->statements) {
      const auto* create = statement.as<ast::Create>();
      if (const auto* use = statement.as<ast::Use>()) {
        enter(now,
              use->kind.value_or(now.session.written(use->name).schema.empty() ? catalog::Kind::database
                                                                               : catalog::Kind::schema),
              use->name);
      } else if (create && create->kind >= catalog::Kind::database && script.deployment != project::Deployment::dcm) {
        enter(now, create->kind, create->name);
      } else if (const auto* set = statement.as<ast::Set>()) {
        now.session.assign(*set);
      } else if (const auto* role = statement.as<ast::UseRole>()) {
        now.role = part(script, role->role.span.text(), now.session.written(role->role).object);
      } else {
        continue;
      }
      if (statement.span.file == script.file) known.later[statement.span.end] = now;
    }
  }
}

const Spelling::State& Spelling::state(const project::Script& script, Span at) const {
  const Known& known = scripts_.at(&script);
  const auto next = known.later.upper_bound(at.begin);
  return next == known.later.begin() ? known.first : std::prev(next)->second;
}

std::optional<std::string> Spelling::part(const project::Script& script, std::string_view written,
                                          std::string_view stored) const {
  if (!has_placeholder(stored) && (is_plain(script) || (!is_generated(script) && fold_identifier(written) == stored)))
    return quote_identifier(stored);
  const std::string plain = masked(written);
  if (!can_be_copied(script) || plain == written || plain.find_first_of("() '") != std::string::npos)
    return std::nullopt;
  return std::string(written);
}

std::optional<Context> Spelling::context(const project::Script& script, Span at) const {
  const State& found = state(script, at);
  if (!found.role || !found.database || !found.schema || !can_be_copied(script)) return std::nullopt;
  return Context{*found.role, *found.database, *found.schema};
}

std::optional<std::string> Spelling::name(const project::Script& script, Span written, const Name& stored) const {
  if (!script.included.empty()) return std::nullopt;
  const State& found = state(script, written);
  const auto parts = parts_of(written.text());
  const auto spelt = [&](std::string_view given, const std::string& value, const std::string& current,
                         const std::optional<std::string>& current_spelt) {
    return given.empty() && value == current ? current_spelt : part(script, given, value);
  };
  const auto object = part(script, parts[0], stored.object);
  const auto schema = spelt(parts[1], stored.schema, found.session.schema, found.schema);
  const auto database = spelt(parts[2], stored.database, found.session.database, found.database);
  if (!object || !schema || !database) return std::nullopt;
  if (database->empty()) return schema->empty() ? *object : fmt("{}.{}", *schema, *object);
  if (schema->empty() && !stored.schema.empty()) return std::nullopt;
  return fmt("{}.{}.{}", *database, *schema, *object);
}

}  // namespace dtplan::analysis::ddl
