// Finds, from tokens, the names that the resolved tree does not hold: those in GRANT, ALTER, COMMENT and DROP, in keys,
// policies and clustering, and in strings such as the second argument of GET_DDL('TABLE', 'orders').
#include <algorithm>

#include "analysis/ddl/spelling.h"
#include "analysis/names/names.h"
#include "base/places.h"
#include "base/text.h"
#include "sql/scanner.h"

namespace dtplan::analysis::names {

class Names::MentionReader {
 public:
  MentionReader(Names& names, const catalog::ParsedScript& script, const Filter& wanted, std::vector<Occurrence>& found)
      : names_(names), script_(script), sql_(script.source->sql), wanted_(wanted), found_(found) {}

  void read() {
    sql::Scanner scanner(sql_.text());
    for (auto token = scanner.next();; token = scanner.next()) {
      const bool is_last = token.kind == sql::TokenKind::end_of_text;
      if (!is_last && token.in(sql_.text()) != ";") {
        tokens_.push_back(token);
        continue;
      }
      if (!tokens_.empty()) read_statement();
      if (is_last) return;
      tokens_.clear();
    }
  }

 private:
  std::string_view word(std::size_t at) const { return at < tokens_.size() ? tokens_[at].in(sql_.text()) : ""; }
  Span place(std::size_t first, std::size_t last) const { return sql_.span(tokens_[first].begin, tokens_[last].end); }
  bool is(std::size_t at, std::initializer_list<std::string_view> choices) const {
    return std::ranges::any_of(choices, [&](std::string_view one) { return equal_ignoring_case(word(at), one); });
  }
  bool is_name(std::size_t at) const {
    return at < tokens_.size() && (tokens_[at].is_word || word(at).starts_with('"') || word(at).contains("{{"));
  }

  std::size_t end_of_name(std::size_t at) const {
    while (word(at + 1) == "." && is_name(at + 2)) at += 2;
    return at;
  }

  // Whether a policy's column list opens at `at`, as in `ROW ACCESS POLICY p ON (region)`.
  bool follows_policy(std::size_t at) const {
    if (word(at) != "(" || !is(at - 1, {"ON", "USING"}) || !is_name(at - 2)) return false;
    std::size_t name = at - 2;
    while (word(name - 1) == "." && is_name(name - 2)) name -= 2;
    return is(name - 1, {"POLICY"}) && is(name - 2, {"MASKING", "ACCESS"});
  }

  bool is_in_unit(Span span, bool as_its_name) {
    std::optional<Places<>>& places = as_its_name ? unit_names_ : units_;
    if (!places) {
      places = Places<>::of(names_.units_in_[script_.source], [&](const Unit* unit) {
        return !as_its_name ? unit->span : unit->object ? unit->object->span : Span{};
      });
    }
    return places->any_around(span);
  }

  // What the name in these tokens means. Null if nothing defines it.
  const Object* object_named(catalog::Kind kind, std::size_t first, std::size_t last) {
    return object_between(kind, tokens_[first].begin, tokens_[last].end);
  }

  const Object* object_between(catalog::Kind kind, std::uint32_t begin, std::uint32_t end) {
    const Span span = sql_.span(begin, end);
    const std::string_view text = sql_.text().substr(begin, end - begin);
    if (!spelling_) spelling_.emplace(std::span(&script_, 1));
    catalog::Session session = spelling_->session(*script_.source, span);
    session.project = script_.project;
    const ast::ObjectName name{.parts = split_name(text), .span = span};
    const Object* found = names_.compilation.catalog.index().find(catalog::lookup(kind, name, session)).object;
    return found ? symbol_of(*found).object : nullptr;
  }

  bool was_understood() const {
    const Span statement = place(0, tokens_.size() - 1);
    return script_.parsed->failed == 0 || std::ranges::none_of(script_.parsed->findings, [&](const Finding& finding) {
             return finding.span.file == statement.file && finding.span.begin >= statement.begin &&
                    finding.span.begin <= statement.end + 1;
           });
  }

  void read_statement() {
    if (!was_understood()) return;
    std::optional<std::pair<std::size_t, std::size_t>> subject;
    for (std::size_t at = 1; at < tokens_.size(); ++at) {
      const bool is_key = is(at - 1, {"KEY", "UNIQUE"}) || (is(at - 1, {"BY"}) && is(at - 2, {"CLUSTER"})) ||
                          (is(at - 1, {"WHERE"}) && is(at - 2, {"IMMUTABLE", "FROZEN"}));
      if (subject && (is_key || follows_policy(at))) read_columns(at, subject->first, subject->second);
      if (subject && is(0, {"ALTER"}) && is(at - 1, {"COLUMN"}) && is(at - 2, {"ALTER", "MODIFY"}))
        read_column(at, subject->first, subject->second);
      if (at == 3 && is(0, {"COMMENT"}) && is(2, {"COLUMN"})) read_commented_column(at);
      if (is(0, {"SELECT", "WITH"})) read_argument(at);
      const bool is_guarded = is(at - 1, {"EXISTS"}) && is(at - 2, {"IF", "NOT"});
      const std::size_t kind = !is_guarded ? at - 1 : is(at - 2, {"NOT"}) ? at - 4 : at - 3;
      const bool is_read = is(kind, {"FROM", "JOIN"}) && is(0, {"SELECT", "WITH"});
      const bool has_list =
          is(kind, {"REFERENCES"}) || (is(kind, {"INTO"}) && is(0, {"INSERT", "COPY"})) ||
          (is(kind, {"INTO"}) && is(kind - 1, {"COPY"}) && is(kind - 2, {"AS"}) && end_of_name(at) == at + 4);
      if (!is_name(at) || is(at, {"IF"}) || !(is_read || has_list || is(kind, {"TABLE", "VIEW", "STREAM", "TASK"})))
        continue;
      const std::size_t last = end_of_name(at);
      if (!subject) subject = {at, last};
      if (has_list) read_columns(last + 1, at, last);
      const Span span = place(at, last);
      if (!wanted_(span, fold_identifier(word(last))) || is_in_unit(span, !is_read)) continue;
      if (const Object* object =
              object_named(is(kind, {"TASK"}) ? catalog::Kind::task : catalog::Kind::table, at, last))
        found_.push_back(occurrence_of(symbol_of(*object), span));
    }
  }

  // Reads the column names in the brackets that open at `at`. Tokens `first` to `last` name their table.
  void read_columns(std::size_t at, std::size_t first, std::size_t last) {
    if (word(at) != "(" || is(at + 1, {"SELECT", "WITH"})) return;
    for (int depth = 1; depth > 0 && ++at < tokens_.size();) {
      depth += word(at) == "(" ? 1 : word(at) == ")" ? -1 : 0;
      if (!is_name(at) || word(at + 1) == "(" || is(at - 1, {":", "::", ".", "AS"})) continue;
      read_column(at, first, last);
    }
  }

  void read_column(std::size_t at, std::size_t first, std::size_t last) {
    const std::string name = fold_identifier(word(at));
    const Object* table = wanted_(place(at, at), name) ? object_named(catalog::Kind::table, first, last) : nullptr;
    const auto columns = table ? names_.compilation.resolved.relation(*table) : nullptr;
    if (!columns || !std::ranges::contains(columns->columns, name, &resolve::Relation::Column::name)) return;
    const Traced traced = names_.trace(*table, name);
    found_.push_back(occurrence_of(traced.symbol, place(at, at)));
    found_.back().definition = traced.nearest;
    found_.back().relation = table;
  }

  void read_commented_column(std::size_t first) {
    const std::size_t column = end_of_name(first);
    if (column == first) return;
    read_column(column, first, column - 2);
    const Span span = place(first, column - 2);
    if (!wanted_(span, fold_identifier(word(column - 2)))) return;
    if (const Object* table = object_named(catalog::Kind::table, first, column - 2))
      found_.push_back(occurrence_of(symbol_of(*table), span));
  }

  // A string that a function takes as the name of a table, a view or a stream.
  void read_argument(std::size_t at) {
    if (word(at).size() < 3 || !word(at).starts_with('\'') || !word(at).ends_with('\'') || !is(at + 1, {")", ","}))
      return;
    const bool is_taken =
        is(at - 2, {"SYSTEM$STREAM_HAS_DATA", "SYSTEM$CLUSTERING_INFORMATION", "SYSTEM$CLUSTERING_DEPTH"}) ||
        (is(at - 4, {"DYNAMIC_TABLE_REFRESH_HISTORY", "DYNAMIC_TABLES"}) && is(at - 2, {"NAME"})) ||
        (is(at - 4, {"GET_DDL"}) && is(at - 2, {"'TABLE'", "'VIEW'", "'STREAM'", "'DYNAMIC_TABLE'"}));
    const auto name = is_taken ? parse_name(word(at).substr(1, word(at).size() - 2)) : std::optional<Name>();
    const std::uint32_t begin = tokens_[at].begin + 1;
    const std::uint32_t end = tokens_[at].end - 1;
    if (!name || !wanted_(sql_.span(begin, end), name->object)) return;
    if (const Object* object = object_between(catalog::Kind::table, begin, end))
      found_.push_back(occurrence_of(symbol_of(*object), sql_.span(begin, end)));
  }

  Names& names_;
  const catalog::ParsedScript& script_;
  const MappedText& sql_;
  const Filter& wanted_;
  std::vector<Occurrence>& found_;
  std::vector<sql::Token> tokens_;  // of one statement
  std::optional<ddl::Spelling> spelling_;
  std::optional<Places<>> units_;  // the spans of the script's units, built on first use
  std::optional<Places<>> unit_names_;
};

void Names::collect(const catalog::ParsedScript& script, const Filter& wanted, std::vector<Occurrence>& found) {
  MentionReader(*this, script, wanted, found).read();
}

}  // namespace dtplan::analysis::names
