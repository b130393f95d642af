#include "change/fix/clock/mentions.h"

#include <algorithm>

#include "analysis/ddl/text.h"
#include "analysis/lineage/statements.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "change/fix/clock/lifting.h"
#include "change/fix/items.h"
#include "change/fix/model_file.h"

namespace dtplan::change {
namespace {

using analysis::ddl::Words;

constexpr int deepest_string = 2;

// Such a script only reads tables in queries, where a view works just as well.
bool only_defines_queries(const sql::Script& script) {
  return script.skipped == 0 && script.failed == 0 &&
         std::ranges::all_of(script.statements, [](const ast::Statement& statement) {
           const auto* create = statement.as<ast::Create>();
           return (create && create->query) || statement.as<ast::Use>();
         });
}

Span span_of_words(Span text, const Words& words, std::size_t first, std::size_t end) {
  return {text.file, text.begin + words[first].begin, text.begin + words[end - 1].end};
}

}  // namespace

Mentions::Mentions(const Side& side) : side_(side), uses_(find_table_uses(side)) {
  std::set<const SourceFile*> seen;
  for (const catalog::ParsedScript& script : side.analysis.compilation->scripts) {
    const SourceFile* file = script.source->file;
    if (script.source->deployment != project::Deployment::versioned && !only_defines_queries(*script.parsed) &&
        seen.insert(file).second)
      read(*script.source, whole_file(*file), 0, false);
  }
  for (const catalog::Action& action : side.catalog.actions()) {
    if (action.verb <= catalog::Action::Verb::redefine && action.object && action.kind <= catalog::Kind::stream &&
        action.session.script->deployment != project::Deployment::versioned)
      definitions_.emplace(action.object->name, &action);
  }
  find_needs_through_views();
}

// A stream or Time Travel on a view also needs the change history of every table that the view reads.
void Mentions::find_needs_through_views() {
  std::vector<std::pair<const Object*, Span>> waiting;
  for (const Object* view : side_.live()) {
    if (view->kind != catalog::Kind::view) continue;
    for (auto [entry, end] = uses_.equal_range(view->name.object); entry != end; ++entry) {
      if (entry->second.passes_views && entry->second.may_name(*view)) waiting.emplace_back(view, entry->second.name);
    }
  }
  if (waiting.empty()) return;
  const analysis::lineage::Statements statements(*side_.analysis.compilation);
  std::map<const Object*, std::span<const std::size_t>> reads;
  for (const analysis::lineage::Statement& statement : statements.all) {
    if (statement.definition && statement.definition->kind == catalog::Kind::view)
      reads.emplace(statement.definition, statement.reads);
  }
  while (!waiting.empty()) {
    const auto [object, place] = waiting.back();
    waiting.pop_back();
    if (!needed_through_views_.emplace(object, place).second) continue;
    for (const std::size_t read : reads[object]) {
      if (const Object* below = statements.graph.relations[read].object) waiting.emplace_back(below, place);
    }
  }
}

Span Mentions::other_definition(const Object& table) const {
  for (auto [entry, end] = definitions_.equal_range(table.name); entry != end; ++entry) {
    const Span other = entry->second->statement->span;
    if (entry->second->session.project == table.session.project && other != table.statement) return other;
  }
  return {};
}

void Mentions::read(const project::Script& script, Span text, int depth, bool is_in_quotes) {
  const Words words(text.text());
  std::optional<std::size_t> start;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const sql::Token token = words[i];
    if (token.kind == sql::TokenKind::SEMICOLON || token.kind == sql::TokenKind::CREATE) start.reset();
    if (words.is(i, {"ALTER", "DROP", "UNDROP", "GRANT", "REVOKE", "DESC", "DESCRIBE", "COMMENT", "SHOW"}) &&
        !words.is(i - 1, {"OR"}) && !start)
      start = i;
    if (token.kind == sql::TokenKind::STRING && depth < deepest_string && token.end - token.begin > 4 &&
        words.is(i - 1, {"AS", "IMMEDIATE"})) {
      const std::uint32_t quote = text.text()[token.begin] == '$' ? 2 : 1;
      read(script, {text.file, text.begin + token.begin + quote, text.begin + token.end - quote}, depth + 1,
           is_in_quotes || words.is(i - 1, {"IMMEDIATE"}));
    }
    if (!start || !words.is(i, {"TABLE"})) continue;
    const std::size_t name = words.is(i + 1, {"IF"}) ? i + 3 : i + 1;
    const std::size_t after = words.after_name(name);
    // Skip a list such as `ALTER DYNAMIC TABLE a, b REFRESH`. Its names are redirected one by one, through `uses_`.
    if (after > words.size() || words[after].kind == sql::TokenKind::COMMA) continue;
    std::size_t end = after;
    while (end < words.size() && words[end].kind != sql::TokenKind::SEMICOLON) ++end;
    by_last_part_.emplace(fold_identifier(words.text(after - 1, after)),
                          Mention{&script, span_of_words(text, words, *start, end),
                                  span_of_words(text, words, words.is(i - 1, {"DYNAMIC"}) ? i - 1 : i, i + 1),
                                  span_of_words(text, words, name, after), is_in_quotes});
    start.reset();
  }
}

std::expected<std::vector<Edit>, std::string> Mentions::redirected(const Object& table) const {
  const auto refusal_at = [](Span place) {
    return std::unexpected(fmt("the statement at {} needs it to be a table", describe(place)));
  };
  if (const Span other = other_definition(table))
    return std::unexpected(fmt(
        "it is also defined at {}, which would clash with a view of its name; keep one definition", describe(other)));
  if (const auto need = needed_through_views_.find(&table); need != needed_through_views_.end())
    return refusal_at(need->second);
  const bool has_namesake = side_.catalog.index().in_any_schema(catalog::Kind::table, table.name.object).size() > 1;
  std::vector<Edit> edits;
  std::vector<Span> of_others;  // statements about a table of the same name in another schema or database
  std::set<std::pair<const SourceFile*, std::uint32_t>> handled;
  for (auto [entry, end] = by_last_part_.equal_range(table.name.object); entry != end; ++entry) {
    const Mention& mention = entry->second;
    const Name written =
        parse_name(masked(mention.name.text()) == mention.name.text() ? mention.name.text() : "").value_or(Name{});
    const auto differ = [](const std::string& one, const std::string& other) {
      return !one.empty() && !other.empty() && !has_placeholder(other) && one != other;
    };
    if (differ(written.schema, table.name.schema) || differ(written.database, table.name.database)) {
      of_others.push_back(mention.statement);
      continue;
    }
    const auto refusal = refusal_at(mention.statement);
    const auto renaming = renamed_with_suffix(mention.name, base_suffix);
    const Words words(mention.statement.text());
    if (!mention.script->editable || (has_namesake && written.schema.empty()) || !renaming ||
        table.deployment() == project::Deployment::versioned ||
        words.has({"RENAME", "SWAP", "POLICY", "COLUMN", "OWNERSHIP", "ALL", "UNDROP", "CLUSTER", "FROZEN", "IMMUTABLE",
                   "KEY", "SHARE"}))
      return refusal;
    const Edit as_view{mention.kind, mention.kind.text() == lower(mention.kind.text()) ? "view" : "VIEW"};
    std::string text = spliced(mention.statement, {*renaming});
    if (words.is(0, {"COMMENT"}) || (words.is(1, {"SELECT"}) && words.is(2, {"ON"}))) {
      text = spliced(mention.statement, {as_view});
    } else if (words.has({"SELECT"}) || (words.is(0, {"DROP"}) && mention.is_in_quotes)) {
      return refusal;
    } else if (words.is(0, {"DROP"})) {
      text = fmt("{};{}{}", spliced(mention.statement, {as_view}),
                 Code(mention.statement, true).line_break(mention.statement), text);
    }
    edits.push_back({mention.statement, std::move(text)});
    handled.emplace(mention.statement.file, mention.statement.begin);
  }
  const auto elsewhere = Places<>::of(of_others, std::identity());
  const auto edited = Places<>::of(edits, &Edit::span);
  std::vector<Span> renamed;
  std::set<std::pair<const SourceFile*, std::uint32_t>> seen;  // a template may render one name many times
  for (auto [entry, end] = uses_.equal_range(table.name.object); entry != end; ++entry) {
    const TableUse& use = entry->second;
    if (!use.may_name(table) || edited.any_around(use.name) || elsewhere.any_around(use.name) ||
        !seen.emplace(use.name.file, use.name.begin).second)
      continue;
    if (!use.can_be_renamed || (has_namesake && use.schema.empty()) ||
        table.deployment() == project::Deployment::versioned)
      return refusal_at(use.name);
    edits.push_back({use.name, with_suffix(use.name.text(), base_suffix)});
    renamed.push_back(use.name);
  }
  const auto renamed_names = Places<>::of(renamed, std::identity());
  for (const catalog::Action* action : side_.actions_on(table)) {
    const Span statement = action->statement->span;
    const bool is_history = action->session.script->deployment == project::Deployment::versioned &&
                            table.deployment() == project::Deployment::versioned &&
                            action->verb == catalog::Action::Verb::alter;
    if (!is_history && !handled.contains({statement.file, statement.begin}) && !renamed_names.any_within(statement))
      return refusal_at(statement);
  }
  return edits;
}

}  // namespace dtplan::change
