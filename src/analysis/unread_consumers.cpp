#include "analysis/unread_consumers.h"

#include <algorithm>

#include "analysis/compilation.h"
#include "base/words.h"
#include "project/files/paths.h"
#include "sql/ast/walk.h"

namespace dtplan::analysis {
namespace {

std::set<std::string> words_of_unread_definitions(const catalog::Catalog& catalog) {
  std::set<std::string> words;
  for (const catalog::Object* object : catalog.objects()) {
    if (!object->has_query() || !object->unreadable || object->dropped) continue;
    const project::Script& script = *object->session.script;
    add_words(script.deployment == project::Deployment::dbt ? script.file->text() : object->statement.text(), words);
  }
  return words;
}

// Flags, by catalog id, the views and dynamic tables that the words may name, and those read through such views.
std::vector<bool> named_or_read(const catalog::Catalog& catalog, const std::set<std::string>& words) {
  const auto is_named = [&](std::string_view name) {
    std::set<std::string> own;
    add_words(name, own);
    return std::ranges::includes(words, own);
  };
  std::vector<const catalog::Object*> pending;
  for (const catalog::Object* object : catalog.objects()) {
    if (!object->has_query() || object->unreadable) continue;
    const bool is_model = object->deployment() == project::Deployment::dbt;
    if (is_named(object->name.object) || (is_model && is_named(project::stem_of(object->session.script->file->path()))))
      pending.push_back(object);
  }
  std::vector<bool> reached(catalog.id_limit());
  while (!pending.empty()) {
    const catalog::Object& object = *pending.back();
    pending.pop_back();
    if (reached[object.id]) continue;
    reached[object.id] = true;
    if (object.kind == catalog::Kind::dynamic_table) continue;
    ast::Walk walk;
    walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
      const catalog::Object* read = catalog.resolve(catalog::Kind::table, name, object).match.object;
      if (read && read->has_query()) pending.push_back(read);
    };
    if (const ast::Query* query = resolve::query_of(object)) walk.over(*query);
  }
  return reached;
}

}  // namespace

void mark_unread_consumers(const catalog::Catalog& catalog, model::Pipeline& pipeline) {
  const std::set<std::string> words = words_of_unread_definitions(catalog);
  if (words.empty()) return;
  const std::vector<bool> reached = named_or_read(catalog, words);
  for (model::Table& table : pipeline.tables) table.may_have_unread_consumer = reached[table.object];
}

}  // namespace dtplan::analysis
