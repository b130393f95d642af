#include "change/fix/clock/table_uses.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::change {
namespace {

class TableUseFinder {
 public:
  TableUseFinder(const catalog::ParsedScript& script, TableUses& uses)
      : script_(*script.source), plain_(masked(script_.sql.text())), uses_(uses) {
    flatten(plain_, 0);
    // For a migration that runs once, only the objects that it defines still matter.
    const auto defines = [](const ast::Statement& it) { return it.as<ast::Create>() || it.as<ast::Define>(); };
    if (script_.deployment == project::Deployment::versioned)
      lasting_.emplace(Places<>::of(script.parsed->statements | std::views::filter(defines), &ast::Statement::span));
  }

  void run() {
    bool follows_changes = false;  // inside a materialized view or a search service, which tracks its sources' changes
    for (std::size_t i = 0; i < words_.size(); ++i) {
      follows_changes =
          !is(i, {";"}) && (follows_changes || (is(i, {"MATERIALIZED", "SEARCH"}) && is(i + 1, {"VIEW", "SERVICE"})));
      if (is(i, {"TABLE", "VIEW"})) after_kind(i);
      if (is(i, {"CLONE"})) note_names(i + 1, {});
      if (is(i, {"FROM", "JOIN"}) && follows_changes) note_names(i + 1, {.passes_views = true});
      if (is(i, {"AT", "BEFORE", "CHANGES"}) && is(i + 1, {"("}) && is(i + 3, {"=>"})) before_moment(i);
      if (is(i, {"DYNAMIC_TABLE_REFRESH_HISTORY", "DYNAMIC_TABLES"}) && is(i + 1, {"("})) in_history_call(i + 2);
    }
  }

 private:
  static constexpr int deepest_quotes = 4;
  static constexpr std::size_t longest_search = 400;

  struct Word {
    std::string_view text;
    int depth = 0;  // how many strings it is nested in
  };

  // Collects the tokens, replacing each string with the tokens inside it.
  void flatten(std::string_view text, int depth) {
    sql::Scanner scanner(text);
    for (auto token = scanner.next(); token.kind != sql::TokenKind::end_of_text; token = scanner.next()) {
      const std::string_view word = token.in(text);
      // Other languages put strings in double quotes.
      const bool is_foreign = depth > 0 && word.starts_with('"') && std::ranges::count(word, ' ') > 1;
      const std::size_t quote = word.starts_with("$$") ? 2 : word.starts_with('\'') || is_foreign ? 1 : 0;
      const std::size_t last = words_.size() - 1;
      const bool is_prose = is(last, {"COMMENT", "IS"}) || (is(last, {"="}) && is(last - 1, {"COMMENT"}));
      if (quote == 0 || is_prose || depth == deepest_quotes || word.size() < 2 * quote) {
        words_.push_back({word, depth});
      } else {
        flatten(word.substr(quote, word.size() - quote - (word.back() == word.front() ? quote : 0)), depth + 1);
      }
    }
  }

  bool is(std::size_t at, std::initializer_list<std::string_view> choices) const {
    return at < words_.size() &&
           std::ranges::any_of(
               choices, [&](std::string_view one) { return equal_ignoring_case(words_[at].text, one); });
  }
  bool is_name(std::size_t at) const {
    return at < words_.size() && (is_word_part(words_[at].text.front()) || words_[at].text.starts_with('"'));
  }
  std::size_t offset(std::size_t at) const { return static_cast<std::size_t>(words_[at].text.data() - plain_.data()); }
  std::string_view rendered(std::size_t at) const {
    return script_.sql.text().substr(offset(at), words_[at].text.size());
  }

  void after_kind(std::size_t at) {
    const bool is_dynamic = is(at - 1, {"DYNAMIC"});
    const std::size_t verb = at - (is_dynamic ? 2 : 1);
    const std::size_t name = at + (!is(at + 1, {"IF"}) ? 1 : is(at + 2, {"NOT"}) ? 4 : 3);
    bool is_of_stream = false;
    for (std::size_t back = 2; back <= 12 && is(verb, {"ON"}) && !is(verb - back + 1, {";"}); ++back)
      is_of_stream |= is(verb - back, {"STREAM"});
    if (is_of_stream) return note_names(name, {.passes_views = true});
    if (is(at, {"VIEW"})) return;
    if (is(verb, {"ALTER", "DROP", "UNDROP"}) && !is(verb - 1, {"OR"})) {
      note_names(name, {.can_be_renamed = is_dynamic && is(verb, {"ALTER"})});
    } else if (is_dynamic && words_[at].depth > 0 && is(verb, {"CREATE", "REPLACE", "ALTER", "TRANSIENT", "ON"})) {
      note_names(name, {});
    }
  }

  // Records one name or a list of names, parts of which may be computed, as in IDENTIFIER(...). The list ends at two
  // words in a row, such as `b REFRESH` in `a, b REFRESH`.
  void note_names(std::size_t first, TableUse use) {
    std::vector<std::size_t> names;
    std::size_t at = first;
    for (; at < std::min(words_.size(), first + longest_search) && !is(at, {";"}); ++at) {
      if (is(at, {"("}) && !is(at - 1, {"IDENTIFIER"})) break;
      if (is_name(at) && at > first && (is_name(at - 1) || is(at - 1, {")"}))) break;
      if (is_name(at) && !is(at + 1, {"."}) && !is(at, {"IDENTIFIER"})) names.push_back(at);
      const bool is_variable = is(at - 1, {"("}) && words_[at].depth == words_[at - 1].depth;
      use.can_be_renamed &= !is_variable && (is_name(at) || is(at, {".", ",", "(", ")"}));
    }
    use.can_be_renamed &= is(at, {"REFRESH", "SUSPEND", "RESUME"});
    for (const std::size_t name : names) note(name, use);
  }

  void before_moment(std::size_t at) {
    const std::size_t name = at - (is(at - 1, {")"}) ? 2 : 1);
    note(name, {.passes_views = true});
    // That word may have been an alias, so also note the name before it.
    const std::size_t earlier = name - (is(name - 1, {"AS"}) ? 2 : 1);
    if (!is(earlier, {"FROM", "JOIN"})) note(earlier, {.passes_views = true});
  }

  void in_history_call(std::size_t first) {
    int brackets = 1;
    for (std::size_t at = first; at < std::min(words_.size(), first + longest_search) && brackets > 0; ++at) {
      brackets += is(at, {"("}) ? 1 : is(at, {")"}) ? -1 : 0;
      if (!is(at, {"NAME"}) || !is(at + 1, {"=>"})) continue;
      for (std::size_t name = at + 2; name < words_.size() && !is(name, {",", ")", ";"}); ++name) {
        if (words_[name].depth > words_[at].depth && !is(name + 1, {"."}))
          note(name, {.can_be_renamed = is(name + 1, {",", ")"}) && is(name - 1, {"=>", "."})});
      }
      return;
    }
  }

  void note(std::size_t at, TableUse use) {
    if (!is_name(at)) return;
    use.script = &script_;
    use.name = script_.sql.span(offset(at), offset(at) + words_[at].text.size());
    if (lasting_ && !lasting_->any_around(use.name)) return;
    if (is(at - 1, {"."}) && is_name(at - 2) && rendered(at - 2) == words_[at - 2].text &&
        !has_placeholder(rendered(at - 2)))
      use.schema = fold_identifier(words_[at - 2].text);
    use.can_be_renamed &=
        script_.editable && script_.deployment != project::Deployment::dbt && use.name.text() == words_[at].text;
    uses_.emplace(fold_identifier(rendered(at)), std::move(use));
  }

  const project::Script& script_;
  std::string plain_;
  TableUses& uses_;
  std::vector<Word> words_;
  std::optional<Places<>> lasting_;
};

}  // namespace

bool TableUse::may_name(const Object& object) const {
  const std::string& own = object.name.schema;
  // A dbt model's own hooks do not count, since they move to the base model together with its config.
  return (script != object.session.script || !script->model) && !object.statement.contains(name) &&
         (schema.empty() || own.empty() || has_placeholder(own) || schema == own);
}

TableUses find_table_uses(const Side& side) {
  TableUses uses;
  for (const catalog::ParsedScript& script : side.analysis.compilation->scripts) TableUseFinder(script, uses).run();
  return uses;
}

}  // namespace dtplan::change
