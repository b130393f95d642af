#include "change/fix/templates.h"

#include <algorithm>

#include "base/masking.h"
#include "base/places.h"
#include "base/text.h"
#include "project/templates/markers.h"

namespace dtplan::change {
namespace {

using project::Marker;
using rewrite::between;
using rewrite::start_of;

// Template functions that cannot add SQL logic: they return a name or a setting's value, or nothing (`config`).
bool is_known_function(std::string_view name) {
  return std::ranges::contains(std::array<std::string_view, 5>{"ref", "source", "var", "env_var", "config"}, name);
}

bool is_config_call(std::string_view code) {
  return code.starts_with("config") && trim(code.substr(6)).starts_with('(');
}

bool is_logic(const Marker& marker) {
  const std::string_view code = marker.inside;
  if (marker.kind == Marker::Kind::tag) return !(code.starts_with("set ") && code.contains('='));
  if (marker.kind != Marker::Kind::expression || is_config_call(code)) return false;
  for (auto at = code.find('('); at != std::string_view::npos; at = code.find('(', at + 1)) {
    const std::string_view before = trim(code.substr(0, at));
    const auto length = std::ranges::find_if_not(before | std::views::reverse, is_word_part) - before.rbegin();
    if (!is_known_function(before.substr(before.size() - static_cast<std::size_t>(length)))) return true;
  }
  return code.contains(" if ") || code.contains("\nif ");
}

// The first template logic in `span`. If the span is next to the query (`is_outside`), a plain placeholder counts too,
// since it could add SQL to the query.
Span find_marker(Span span, bool is_outside) {
  const std::string_view text = span.file->text();
  for (std::uint32_t at = span.begin; at < span.end; ++at) {
    const auto marker = project::marker_at(text.substr(at));
    if (!marker || marker->kind == Marker::Kind::unclosed || marker->length == 0) continue;
    const bool may_add_sql = is_outside && marker->kind != Marker::Kind::tag && marker->kind != Marker::Kind::comment &&
                             !is_config_call(marker->inside) &&
                             (marker->kind != Marker::Kind::ambiguous || at + 1 == span.end);
    const auto end = static_cast<std::uint32_t>(at + marker->length);
    if (is_logic(*marker) || may_add_sql) return {span.file, at, end};
    at = end - 1;
  }
  return {};
}

// The text after the query, up to and including the next character: normally its semicolon.
Span tail_of(Span query) {
  const std::string_view text = query.file->text();
  for (std::uint32_t at = query.end;;) {
    const sql::Token next = sql::Scanner(text.substr(at)).next();
    if (next.kind == sql::TokenKind::end_of_text)
      return {query.file, query.end, static_cast<std::uint32_t>(text.size())};
    at += next.begin;
    const auto marker = project::marker_at(text.substr(at));
    const bool yields_nothing =
        marker && (marker->kind == Marker::Kind::comment || (marker->kind == Marker::Kind::tag && !is_logic(*marker)) ||
                   is_config_call(marker->inside));
    if (!yields_nothing) return {query.file, query.end, at + 1};
    at += static_cast<std::uint32_t>(marker->length);
  }
}

// The text before the query, starting after its AS, or at the top of a dbt model's file.
Span lead_of(const Object& object, Span query) {
  if (deployment_of(object) == project::Deployment::dbt && !object.statement.text().starts_with("CREATE"))
    return {query.file, 0, query.begin};
  if (!object.statement.contains(query)) return start_of(query);
  const Span head = between(start_of(object.statement), query);
  const rewrite::Code code(head, true);
  const auto tokens = code.tokens(head) | std::views::reverse;
  const auto as = std::ranges::find(tokens, sql::TokenKind::AS, &sql::Token::kind);
  return as == tokens.end() ? head : between(code.span_of(*as), query);
}

}  // namespace

Span find_template_logic(const Object& object) {
  const Span query = object.written->query ? object.written->query->span : Span{};
  // Other tools' files have markers of their own, and are never edited in place.
  if (!query || (!object.session.script->editable && deployment_of(object) != project::Deployment::versioned &&
                 (deployment_of(object) != project::Deployment::dbt || query.file->path().ends_with(".json"))))
    return {};
  if (const Span found = find_marker(lead_of(object, query), true)) return found;
  // If rendering left the query unchanged, any braces in it are plain text.
  if (const Span found = query.text() == object.written->query_text ? Span{} : find_marker(query, false)) return found;
  return find_marker(tail_of(query), true);
}

bool has_templated_columns(const Object& object) {
  const auto has_marker = [](Span span) { return span && find_marker(span, true); };
  const auto is_templated = [&](const ast::Alter::Change* change) {
    return std::ranges::any_of(change->retyped_columns,
                               [&](const auto& column) { return column.type && has_marker(column.type->span); });
  };
  return find_template_logic(object) || has_marker(object.written->properties.column_list) ||
         std::ranges::any_of(object.column_changes, is_templated);
}

bool has_templated_last_part(Span name) {
  const std::string blanked = masked(name.text());
  const std::size_t dot = blanked.rfind('.');
  const std::string_view last = name.text().substr(dot == std::string::npos ? 0 : dot + 1);
  const auto marker = project::marker_at(last);
  const bool names_model = marker && (marker->inside.starts_with("ref") || marker->inside.starts_with("source")) &&
                           std::ranges::count(marker->inside, '(') == 1;
  return !names_model && masked(last) != last;
}

Span find_loose_placeholder(const rewrite::Code& code, const resolve::Tree& tree, Span query) {
  std::vector<Span> tables;
  for (const auto& [scan, table] : tree.all<resolve::TableScan>()) tables.push_back(table.span);
  const auto names = Places<>::of(tables, std::identity());
  for (const sql::Token& token : code.tokens(query)) {
    const Span span = code.span_of(token);
    const bool is_quoted = token.kind == sql::TokenKind::STRING || token.kind == sql::TokenKind::QUOTED_IDENTIFIER;
    if (!is_quoted && masked(span.text()) != span.text() && code.after(span).kind != sql::TokenKind::DOT &&
        !names.any_around(span))
      return span;
  }
  return {};
}

}  // namespace dtplan::change
