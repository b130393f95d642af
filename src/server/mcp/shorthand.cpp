#include "server/mcp/shorthand.h"

#include <algorithm>
#include <set>

#include "analysis/compilation.h"
#include "base/error.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/sql_text.h"
#include "sql/ast/walk.h"
#include "sql/script.h"
#include "sql/splitter.h"

namespace dtplan::server::mcp {
namespace {

// Where each bare query starts. Empty if the text has other statements besides USE and SET, since a SELECT after a
// CREATE only inspects the result.
std::vector<std::size_t> bare_query_starts(std::string_view text) {
  using enum sql::TokenKind;
  std::vector<std::size_t> starts;
  sql::Splitter splitter(text);
  for (sql::Piece piece; splitter.next(piece);) {
    const sql::Token& first = piece.tokens.front();
    if (first.kind == USE || first.kind == SET) continue;
    if (first.kind != SELECT && first.kind != WITH && first.kind != LPAREN) return {};
    starts.push_back(first.begin);
  }
  return starts;
}

// Uses the project's longest lag, at least an hour, so that the made-up options cause no finding of their own.
std::string options_for_query(const model::Pipeline& pipeline) {
  model::Lag longest{.seconds = 3600, .written = "1 hour"};
  std::vector<std::size_t> uses(pipeline.warehouses.size());
  for (const model::Table& table : pipeline.tables) {
    if (table.state == model::State::dropped) continue;
    if (table.lag.kind == model::Lag::Kind::duration && table.lag.seconds > longest.seconds) longest = table.lag;
    if (table.warehouse && !has_placeholder(pipeline.warehouses[*table.warehouse].name)) ++uses[*table.warehouse];
  }
  const auto most = std::ranges::max_element(uses);
  const bool is_known = most != uses.end() && *most > 0;
  return fmt(
      "TARGET_LAG = {} WAREHOUSE = {} REFRESH_MODE = AUTO", project::quote_string(longest.written),
      is_known ? quote_identifier(pipeline.warehouses[static_cast<std::size_t>(most - uses.begin())].name) : "WH");
}

bool define_bare_queries(const analysis::Analysis& base, SpeltOut& text) {
  const std::vector<std::size_t> starts = bare_query_starts(text.sql);
  if (starts.empty()) return false;
  const auto is_model = [](const catalog::ParsedScript& script) { return script.source->model != nullptr; };
  if ((text.sql.contains("{{") || text.sql.contains("{%")) && std::ranges::any_of(base.compilation->scripts, is_model))
    throw Error("only a model can use dbt's templates; give its path as `file`, which need not exist yet");
  const std::string options = options_for_query(base.pipeline);
  std::string defined;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    defined += text.sql.substr(copied, starts[i] - copied);
    defined += fmt("CREATE DYNAMIC TABLE TRIED_QUERY{} {} AS\n", i == 0 ? "" : fmt("_{}", i + 1), options);
    copied = starts[i];
  }
  text.sql = defined + text.sql.substr(copied);
  text.notes.push_back(fmt("A query is tried as a dynamic table with {}. For other options, give a CREATE.", options));
  return true;
}

struct ShortName {
  const ast::ObjectName* name = nullptr;
  catalog::Kind kind = catalog::Kind::table;
};

// A definition's names are left as they are: Snowflake looks them up in its own schema.
std::vector<ShortName> short_names_in(const sql::Script& script, bool of_queries) {
  std::vector<ShortName> names;
  std::set<std::string> created;
  const auto note = [&](const ast::ObjectName& name, catalog::Kind kind) {
    if (!name.parts.empty() && name.parts.size() < 3 && !created.contains(name.parts.back()))
      names.push_back({&name, kind});
  };
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) { note(name, catalog::Kind::table); };
  for (const ast::Statement& statement : script.statements) {
    if (statement.as<ast::Use>()) break;
    if (const auto* alter = statement.as<ast::Alter>()) note(alter->name, alter->kind);
    if (const auto* drop = statement.as<ast::Drop>()) note(drop->name, drop->kind);
    if (const auto* create = statement.as<ast::Create>()) {
      if (of_queries && create->query) walk.over(*create->query);
      if (!create->name.parts.empty()) created.insert(create->name.parts.back());
    }
  }
  std::ranges::sort(names, {}, [](const ShortName& one) { return one.name->span.begin; });
  return names;
}

using ObjectsByName = std::multimap<std::string_view, const catalog::Object*>;

const catalog::Object* object_meant(const ObjectsByName& objects, const ShortName& given) {
  const std::vector<std::string>& parts = given.name->parts;
  const catalog::Object* found = nullptr;
  for (auto [at, end] = objects.equal_range(parts.back()); at != end; ++at) {
    const catalog::Object& object = *at->second;
    const bool is_of_kind = object.kind == given.kind || std::max(object.kind, given.kind) <= catalog::Kind::stream;
    if (!is_of_kind || (parts.size() == 2 && object.name.schema != parts.front())) continue;
    if (found && found->name != object.name) {
      throw Error(
          fmt("`{}` could be {} or {}; qualify its name", given.name->span.text(), found->quoted(), object.quoted()));
    }
    found = &object;
  }
  return found;
}

void qualify_short_names(const catalog::Catalog& catalog, bool of_queries, SpeltOut& text) {
  const SourceFile file("", text.sql);
  const sql::Script script = sql::parse_script(MappedText(file));
  ObjectsByName objects;
  for (const catalog::Object* object : catalog.objects()) {
    if (object->is_live()) objects.emplace(object->name.object, object);
  }
  std::string qualified;
  std::size_t copied = 0;
  std::set<const catalog::Object*> told;
  for (const ShortName& given : short_names_in(script, of_queries)) {
    const Span span = given.name->span;
    const catalog::Object* object = span.begin < copied ? nullptr : object_meant(objects, given);
    if (!object || object->name.schema.empty()) continue;
    Name name = object->name;
    if (has_placeholder(name.database)) name.database.clear();
    qualified += file.text().substr(copied, span.begin - copied);
    qualified += name.text();
    copied = span.end;
    if (given.name->parts.size() == 1 && told.insert(object).second)
      text.notes.push_back(fmt("`{}` is assumed to be the one defined at {}.", span.text(), describe(object->span)));
  }
  text.sql = qualified.append(file.text().substr(copied));
}

}  // namespace

SpeltOut spell_out(const analysis::Analysis& base, std::string sql) {
  SpeltOut text{std::move(sql)};
  const bool has_queries = define_bare_queries(base, text);
  qualify_short_names(base.compilation->catalog, has_queries, text);
  return text;
}

}  // namespace dtplan::server::mcp
