#include "change/fix/clock/view.h"

#include <algorithm>

#include "base/text.h"
#include "change/compare/edits.h"
#include "change/fix/clock/readers.h"
#include "change/fix/model_file.h"
#include "rewrite/lists.h"
#include "sql/strings.h"

namespace dtplan::change {
namespace {

using sql::TokenKind;

constexpr std::size_t most_names_on_own_lines = 12;
constexpr std::size_t widest_line_of_names = 100;

std::vector<Span> entries_of(const Code& code, Span list) {
  std::vector<Span> entries;
  int depth = 0;
  bool starts = true;
  for (const sql::Token& token : code.tokens(list)) {
    depth += token.kind == TokenKind::LPAREN ? 1 : token.kind == TokenKind::RPAREN ? -1 : 0;
    const bool separates =
        depth == 0 || (depth == 1 && (token.kind == TokenKind::COMMA || token.kind == TokenKind::LPAREN));
    if (!separates && starts) entries.push_back(code.span_of(token));
    if (!separates) entries.back().end = token.end;
    starts = separates;
  }
  return entries;
}

Formula cast_to(const Formula& value, Span type) {
  Formula cast{.is_bare_stamp = value.is_bare_stamp, .heading = value.heading, .comment = value.comment};
  const bool is_case = equal_ignoring_case(value.parts.front().text.substr(0, 4), "CASE");
  if (is_case) cast.append("(");
  cast.append_operand(value);
  cast.append(fmt("{}::{}", is_case ? ")" : "", type.text()));
  return cast;
}

std::string comment_in(const Code& code, Span entry) {
  const auto tokens = code.tokens(entry);
  if (tokens.size() < 3 || tokens.back().kind != TokenKind::STRING ||
      !equal_ignoring_case(code.span_of(tokens[tokens.size() - 2]).text(), "COMMENT"))
    return {};
  std::string text = sql::string_content(code.span_of(tokens.back()).text());
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return "-- " + text;
}

// If a number's precision is not known, writing any explicit one could round it.
std::string type_to_write(const resolve::Type& type) {
  const bool is_sure = type.is_known() && type.family <= resolve::Type::timestamp_tz &&
                       (type.size || type.family != resolve::Type::number);
  return is_sure && (type.family != resolve::Type::text || type.collation == "") ? ' ' + to_string(type) : "";
}

std::string view_query(const Lifting& lifting, const LiftedColumns& columns, const std::set<std::string>& left_out,
                       const std::string& base, Span at) {
  const Code& code = lifting.definition.code;
  const resolve::Tree& tree = lifting.definition.tree;
  const std::vector<RestoredItem> items = restored_items(columns, left_out, lifting.spellings, code, at);
  // Indent the items like the table's own, if those are on separate lines.
  const Span model = tree[tree[lifting.definition.bound.output().columns.front()].scan].as<SelectScan>()
                         ? tree[lifting.definition.bound.output().columns.front()].span
                         : at;
  const std::string own = code.line_break(model);
  const std::string line = own.size() > code.line_break(at).size() && own.size() < 8 ? own : code.words("\n    ", at);
  std::string text = code.words("SELECT", at);
  std::size_t width = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const bool shares_line = items.size() > most_names_on_own_lines && i > 0 && items[i].is_name &&
                             items[i - 1].is_name && width + items[i].text.size() < widest_line_of_names;
    width = (shares_line ? width : line.size()) + items[i].text.size() + 2;
    for (const std::string& comment : items[i].heading) text += line + comment;
    text += (shares_line ? " " : line) + items[i].text + (i + 1 < items.size() ? "," : "") +
            (items[i].comment.empty() ? "" : ' ' + items[i].comment);
  }
  text += code.words("\nFROM ", at) + base;
  return columns.row_limit ? text + code.words("\n", at) + columns.row_limit->text(std::cref(lifting.spellings)) : text;
}

Proposal split_model(Lifting& lifting, const LiftedColumns& columns, const std::set<std::string>& left_out) {
  const ModelFile model(lifting.definition);
  const SourceFile* file = lifting.definition.object.session.script->file;
  const Span all = whole_file(*file);
  const std::string name = model.name_with(base_suffix);
  constexpr auto of_the_name = std::to_array<std::string_view>(
      {"database", "schema", "alias", "tags", "grants", "copy_grants", "enabled", "meta", "group"});
  const std::string line_end = lifting.definition.code.words("\n", start_of(all));
  std::vector<Edit> edits = lifting.edits;
  edits.append_range(model.without_argument("alias"));
  return {
      .edits = {{all, model.config_with_only("materialized='view'", of_the_name) + line_end + line_end +
                          view_query(lifting, columns, left_out, model.reference_to(name), start_of(all)) + line_end}},
      .creates = model.relation_of(name),
      .new_files = {{model.path_of(name), spliced(all, std::move(edits))}}};
}

}  // namespace

bool adapt_column_list(Lifting& lifting, LiftedColumns& columns) {
  const Definition& definition = lifting.definition;
  const Code& code = definition.code;
  const ast::Properties& properties = definition.object.written->properties;
  const Span list = properties.column_list;
  const Span head =
      definition.is_model_file ? Span{} : between(list ? list : definition.object.span, definition.query().span);
  for (const sql::Token& token : head ? code.tokens(head) : std::span<const sql::Token>()) {
    const std::string name = fold_identifier(code.span_of(token).text());
    if (token.kind != TokenKind::STRING && columns.deferred.contains(name) &&
        code.after(code.span_of(token)).kind != TokenKind::EQ && token.kind != TokenKind::AS)
      return lifting.decline(
          fmt("its CLUSTER BY, or another of its properties, needs the column {}", quote_identifier(name)));
  }
  if (!list) return true;
  const std::vector<Span> entries = entries_of(code, list);
  if (entries.size() != columns.columns.size())
    return lifting.decline("its column list has entries that are not columns");
  const rewrite::List written(code, entries);
  std::vector<bool> gone(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto deferred = columns.deferred.find(columns.columns[i]);
    if (deferred == columns.deferred.end()) continue;
    gone[i] = true;
    Formula& formula = deferred->second;
    if (const auto& type = properties.columns[i].type) {
      const resolve::Type declared = resolve::type_of(*type);
      const resolve::Type given = definition.bound.types[definition.bound.output().columns[i]];
      if (!given.is_known() || to_string(given) != to_string(declared)) formula = cast_to(formula, type->span);
    }
    for (const std::string& comment : {written.comment_beside(i), comment_in(code, entries[i])}) {
      if (!comment.empty()) formula.comment = formula.comment.empty() ? comment : formula.comment + ' ' + comment;
    }
  }
  const bool is_typed = std::ranges::any_of(
      properties.columns, [](const ast::ColumnDefinition& column) { return column.type.has_value(); });
  std::vector<std::string> added;
  added.reserve(columns.helpers.size());
  for (const std::string& helper : columns.helpers)
    added.push_back(lifting.spellings(helper) + (is_typed ? type_to_write(lifting.helper_types[helper]) : ""));
  lifting.edits.append_range(written.edits(gone, added));
  return true;
}

Proposal put_view_on_top(Lifting& lifting, const LiftedColumns& columns, const std::set<std::string>& left_out) {
  const Definition& definition = lifting.definition;
  if (definition.is_model_file) return split_model(lifting, columns, left_out);
  const Object& table = definition.object;
  const auto renaming = renamed_with_suffix(table.span, base_suffix);
  if (!renaming) return {.declined = "dtplan could not derive a name for the new table from this table's name"};
  const std::string base = spliced(table.span, {*renaming});
  const auto words = [&](std::string_view sql) { return definition.code.words(sql, table.statement); };
  const std::string_view verb = equal_ignoring_case(table.statement.text().substr(0, 6), "DEFINE") ? "DEFINE"
                                : table.written->or_alter ? "CREATE OR ALTER"
                                                          : "CREATE OR REPLACE";
  std::string view = words(fmt(";\n\n{} VIEW ", verb)) + std::string(table.span.text());
  if (copies_grants(table)) view += words(" COPY GRANTS");
  const auto& options = table.written->properties.options;
  const auto comment = std::ranges::find(options, "COMMENT", &ast::Option::key);
  view += comment == options.end() ? words(" AS\n") : words("\n") + std::string(comment->span.text()) + words("\nAS\n");
  Proposal proposal{.edits = lifting.edits,
                    .creates = Name{table.name.database, table.name.schema, fold_identifier(renaming->text)},
                    .base_name = base};
  proposal.edits.push_back(*renaming);
  proposal.edits.push_back(
      {end_of(table.statement), view + view_query(lifting, columns, left_out, base, table.statement)});
  return proposal;
}

}  // namespace dtplan::change
