#include "analysis/symbols.h"

#include <algorithm>
#include <set>

#include "analysis/compilation.h"
#include "base/text.h"
#include "project/dbt/model_config.h"
#include "project/workspace.h"
#include "sql/ast/walk.h"

namespace dtplan::analysis {
namespace {

// Adds a child to `parent`, unless it lies outside the parent's span. A template can put it anywhere, even in another
// file.
void adopt_symbol(Symbol& parent, Symbol::Role role, const ast::Identifier& name, Span whole,
                  const ast::Query* query = nullptr);

void adopt_columns(Symbol& parent, const ast::Query& query) {
  const ast::Select* select = ast::select_of(query.branches.front());
  if (!select) return adopt_columns(parent, *std::get<std::unique_ptr<ast::Query>>(query.branches.front().body));
  for (const ast::SelectItem& item : select->items) {
    const auto* column = item.value.as<ast::Column>();
    if (item.alias || column)
      adopt_symbol(parent, Symbol::Role::column,
                   item.alias ? *item.alias : ast::Identifier{column->name, item.value.span}, item.span());
  }
}

void adopt_ctes(Symbol& parent, const ast::Query& query) {
  std::set<const ast::Query*> nested;
  ast::Walk inner;
  inner.on_query = [&](const ast::Query& node) { nested.insert(&node); };
  ast::Walk walk;
  walk.on_query = [&](const ast::Query& node) {
    if (nested.contains(&node)) return;
    for (const ast::Cte& cte : node.ctes) {
      inner.over(*cte.query);
      if (cte.name.name.starts_with("__DBT__CTE__")) continue;
      const std::size_t count = parent.children.size();
      adopt_symbol(parent, Symbol::Role::cte, cte.name, cover(cte.name.span, cte.query->span), cte.query.get());
      if (parent.children.size() == count) continue;
      if (cte.columns.empty()) adopt_columns(parent.children.back(), *cte.query);
      for (const ast::Identifier& column : cte.columns)
        adopt_symbol(parent.children.back(), Symbol::Role::column, column, column.span);
    }
  };
  walk.over(query);
}

void adopt_symbol(Symbol& parent, Symbol::Role role, const ast::Identifier& name, Span whole, const ast::Query* query) {
  if (trim(name.name).empty() || !parent.span.contains(name.span)) return;
  const std::string_view written = name.span.text().substr(name.span.text().rfind('.') + 1);
  Symbol child{.role = role,
               .name = fold_identifier(written) == name.name ? std::string(written) : quote_identifier(name.name),
               .detail = role == Symbol::Role::cte ? "CTE" : "",
               .span = parent.span.contains(whole) && whole.contains(name.span) ? whole : name.span,
               .name_span = name.span,
               .container = parent.name};
  if (query) adopt_ctes(child, *query);
  parent.children.push_back(std::move(child));
}

Symbol symbol_of(const Compilation& compilation, const catalog::Object& object) {
  const project::Script& script = *object.session.script;
  const bool is_as_written = split_name(object.span.text()).back() == object.name.object;
  Symbol symbol{.kind = object.kind,
                .name = script.model    ? script.model->name
                        : is_as_written ? std::string(object.span.text())
                                        : object.name.text(),
                .detail = std::string(catalog::to_string(object.kind)),
                .span = object.statement.contains(object.span) ? object.statement : object.span,
                .name_span = object.span};
  if (script.deployment == project::Deployment::dbt || script.deployment == project::Deployment::sqlmesh)
    symbol.span = whole_file(*object.span.file);
  if (object.program) {
    resolve::for_each_statement(*object.program, [&](const ast::Statement& statement) {
      if (const auto* dml = statement.as<ast::Dml>(); dml && dml->query) adopt_ctes(symbol, *dml->query);
    });
  }
  if (!object.written) return symbol;
  const ast::Create& create = *object.written;
  for (const ast::ColumnDefinition& column : create.properties.columns)
    adopt_symbol(symbol, Symbol::Role::column, column.name,
                 column.type ? cover(column.name.span, column.type->span) : column.name.span);
  if (create.query && symbol.children.empty()) adopt_columns(symbol, *create.query);
  if (const auto& relation = compilation.resolved.relation(object)) {
    std::map<std::string_view, const resolve::Type*> types;
    for (const auto& column : relation->columns) types.emplace(column.name, &column.type);
    for (Symbol& child : symbol.children) {
      const auto type = types.find(fold_identifier(child.name));
      if (type != types.end() && type->second->is_known()) child.detail = to_string(*type->second);
    }
  }
  if (create.query) adopt_ctes(symbol, *create.query);
  return symbol;
}

// Ephemeral dbt models are not in the catalog, so they are listed separately.
void for_each_ephemeral(const Compilation& compilation, const std::function<void(Symbol)>& visit) {
  std::set<const project::ModelNames*> seen;
  for (const catalog::ParsedScript& script : compilation.scripts) {
    const project::ModelNames* names = script.source->model ? script.source->model->names.get() : nullptr;
    if (!names || !seen.insert(names).second) continue;
    for (const auto& model : names->models) {
      if (model.materialized != "ephemeral" || !model.file) continue;
      visit({.kind = ast::ObjectKind::view,
             .name = model.name,
             .detail = "ephemeral model",
             .span = whole_file(*model.file),
             .name_span = project::first_line(*model.file)});
    }
  }
}

void sort_symbols(std::vector<Symbol>& symbols) {
  std::ranges::stable_sort(symbols, {}, [](const Symbol& symbol) { return symbol.span.begin; });
  for (Symbol& symbol : symbols) sort_symbols(symbol.children);
}

}  // namespace

std::vector<Symbol> outline(const Compilation& compilation, const std::string& path) {
  std::vector<Symbol> symbols;
  for (const catalog::Object& object : compilation.catalog.all()) {
    if (object.defined && !object.local && object.span && object.span.file->path() == path)
      symbols.push_back(symbol_of(compilation, object));
  }
  for_each_ephemeral(compilation, [&](Symbol symbol) {
    if (symbol.span.file->path() == path) symbols.push_back(std::move(symbol));
  });
  sort_symbols(symbols);
  return symbols;
}

std::vector<Symbol> find_symbols(const Compilation& compilation, std::string_view query, std::size_t most) {
  const std::string wanted = upper(trim(query));
  // Best first: definitions that equal the query, definitions that start with it, CTEs and columns that equal it,
  // definitions that contain it, and CTEs and columns that start with it.
  std::array<std::vector<Symbol>, 5> ranks;
  const auto consider = [&](this const auto& self, Symbol symbol, const std::string& full_name) -> void {
    const bool is_part = symbol.role != Symbol::Role::definition;
    const std::string full = upper(full_name);
    const std::string last = upper(unquoted(std::string_view(symbol.name).substr(symbol.name.rfind('.') + 1)));
    for (Symbol& child : std::exchange(symbol.children, {})) {
      const std::string path = fmt("{}.{}", last, child.name);
      if (!wanted.empty()) self(std::move(child), path);
    }
    std::size_t rank = ranks.size();
    if (last == wanted || full == wanted) {
      rank = is_part ? 2 : 0;
    } else if (last.starts_with(wanted) || (wanted.contains('.') && full.starts_with(wanted))) {
      rank = is_part ? 4 : 1;
    } else if (!is_part && (full.contains(wanted) || last.contains(wanted))) {
      rank = 3;
    }
    if (rank < ranks.size() && ranks[rank].size() < most) ranks[rank].push_back(std::move(symbol));
  };
  for (const catalog::Object* object : compilation.catalog.objects()) {
    if (!object->span) continue;
    Symbol symbol = symbol_of(compilation, *object);
    symbol.container =
        object->name.schema.empty() ? "" : Name{.schema = object->name.database, .object = object->name.schema}.text();
    consider(std::move(symbol), object->name.text());
  }
  for_each_ephemeral(compilation, [&](const Symbol& symbol) { consider(symbol, symbol.name); });
  return {std::from_range, ranks | std::views::join | std::views::take(most)};
}

}  // namespace dtplan::analysis
