#include "change/fix/access.h"

#include <algorithm>

#include "change/fix/templates.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

using sql::TokenKind;

// The token kinds, with all names and values treated as one kind, since a placeholder may stand only for those.
std::vector<TokenKind> skeleton_of(std::string_view text) {
  std::vector<TokenKind> kinds;
  for (const sql::Token& token : tokens_of(text)) {
    const bool after_dot = !kinds.empty() && kinds.back() == TokenKind::DOT;
    const bool is_value = token.kind == TokenKind::QUOTED_IDENTIFIER || token.kind == TokenKind::NUMBER ||
                          token.kind == TokenKind::STRING || token.kind == TokenKind::IDENTIFIER;
    if (after_dot && (is_value || token.is_word)) {
      kinds.pop_back();
    } else {
      kinds.push_back(is_value ? TokenKind::IDENTIFIER : token.kind);
    }
  }
  return kinds;
}

bool is_rendered_as(Span source, std::string_view rendered) {
  return source.text() == rendered ||
         (!source.text().contains("{%") && skeleton_of(masked(source.text())) == skeleton_of(rendered));
}

bool is_templated(const Object& object) {
  return object.statement.text() != object.written->head_text + object.written->query_text;
}

}  // namespace

bool follows_manifest(const analysis::ProjectSummary& project) { return project.style.contains("dbt manifest"); }

Access::Access(const Side& side, const Draft& draft) : side_(side), draft_(draft) {
  for (const Object* object : side.catalog.objects()) {
    if (object->statement && !draft.is_detached(object->statement.file))
      ++uses_[{object->statement.file->path(), object->statement.begin}];
  }
}

bool Access::is_model_file(const Object& object) const {
  const SourceFile* file = object.session.script->file;
  return deployment_of(object) == project::Deployment::dbt && !draft_.is_detached(file) &&
         file->path().ends_with(".sql") && !follows_manifest(side_.analysis.projects[object.session.project]) &&
         object.written->query->span.file == file && !file->path().contains("dbt_packages/");
}

Span Access::region(const Object& object) const {
  const SourceFile* file = object.session.script->file;
  return is_model_file(object) ? whole_file(*file) : object.statement;
}

Code Access::code(const Object& object) const {
  Code code(region(object), is_templated(object));
  // A `*` may bring in columns that the text does not name.
  for (const resolve::Column& column : side_.tree_of(object)->tree.columns) {
    if (column.stored) code.reserve_name(column.name);
  }
  return code;
}

Span Access::template_doubt(const Object& object, Rewrite::Scope scope) const {
  if (const Span logic = find_template_logic(object)) return logic;
  // Check the views that the table reads too. If one renders with a blocker, Snowflake rejects the pinned mode.
  if (const model::Table* table = scope == Rewrite::Scope::head ? side_.table(object) : nullptr) {
    for (const Object* below : side_.definitions_under(*table)) {
      if (const Span logic = draft_.is_detached(below->statement.file) ? Span{} : find_template_logic(*below))
        return logic;
    }
  }
  const Span query = object.written->query->span;
  if (scope == Rewrite::Scope::head || !region(object).contains(query)) return {};
  return find_loose_placeholder(code(object), side_.tree_of(object)->tree, query);
}

bool Access::is_legible(const Object& object, Rewrite::Scope scope) const {
  const ast::Create& create = *object.written;
  const Span query = create.query->span;
  if (!draft_.is_detached(object.statement.file) && template_doubt(object, scope)) return false;
  const bool query_is_legible =
      scope == Rewrite::Scope::head || (region(object).contains(query) && is_rendered_as(query, create.query_text));
  if (is_model_file(object)) return query_is_legible;
  const bool is_own = draft_.is_detached(object.statement.file) ||
                      ((object.session.script->editable || deployment_of(object) == project::Deployment::versioned) &&
                       uses_.at({object.statement.file->path(), object.statement.begin}) == 1);
  if (!is_own || !query_is_legible || !object.statement.contains(query)) return false;
  return scope == Rewrite::Scope::query || is_rendered_as(between(start_of(object.statement), query), create.head_text);
}

Fix::Delivery Access::delivery(const Object& object, Rewrite::Scope scope) const {
  if (deployment_of(object) == project::Deployment::versioned) return Fix::Delivery::migration;
  return is_legible(object, scope) && !draft_.is_detached(object.statement.file) ? Fix::Delivery::in_place
                                                                                 : Fix::Delivery::by_hand;
}

}  // namespace dtplan::change
