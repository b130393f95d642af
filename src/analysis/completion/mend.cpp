// Only CTEs, tables and select lists bring names into scope, so every other clause is cut unless the cursor is in it.
// Each part that is kept is first checked with the parser.
#include "analysis/completion/mend.h"

namespace dtplan::analysis::completion {
namespace {

using enum TokenKind;
using Wants = Mended::Wants;

bool parses(const std::string& query) { return ParsedQuery(query).query() != nullptr; }

bool starts_query(Words words, std::size_t at) {
  if (word_at(words, at).kind != WITH) return word_at(words, at).kind == SELECT;
  const std::size_t as = at + (word_at(words, at + 2).kind == LPAREN ? 3 : 2);
  return word_at(words, at + 1).kind == RECURSIVE ||
         (word_at(words, as).kind == AS && word_at(words, as + 1).kind == LPAREN && word_at(words, at + 1).kind != TAG);
}

bool is_subquery(const Word& word) {
  if (word.kind != LPAREN || word.inside.empty()) return false;
  return starts_query(word.inside, 0) ||
         (is_subquery(word.inside.front()) &&
          (word.inside.size() == 1 || word.inside[1].is({UNION, EXCEPT, MINUS, INTERSECT})));
}

bool starts_dml(Words words, std::size_t at) {
  const Word& next = word_at(words, at + 1);
  if (word_at(words, at - 1).kind == THEN && word_at(words, at).is({INSERT, UPDATE, DELETE}) &&
      index_of(words.first(at), {MATCHED}) < at)
    return false;
  return (words[at].kind == UPDATE && next.is_name) || (words[at].kind == DELETE && next.kind == FROM) ||
         (words[at].is({INSERT, MERGE}) && next.is({INTO, OVERWRITE, ALL, FIRST}));
}

std::vector<Words> split_at(Words words, std::initializer_list<TokenKind> kinds) {
  std::vector<Words> parts;
  for (std::size_t start = 0; start <= words.size();) {
    const std::size_t end = index_of(words, kinds, start);
    parts.push_back(words.subspan(start, end - start));
    start = end + 1;
  }
  return parts;
}

// Whether an operand may come after `words`.
bool expects_operand(Words words) {
  if (words.empty()) return true;
  const Word& last = words.back();
  if (last.kind == STAR) return words.size() > 1 && !word_at(words, words.size() - 2).is({COMMA, DOT, DISTINCT});
  return last.is({COMMA, EQ,   NOT_EQ, LT,   LE,    GT,       GE,   PLUS,   DASH,    SLASH,   PERCENT, CONCAT, NAMED,
                  ARROW, AND,  OR,     NOT,  CASE,  WHEN,     THEN, ELSE,   LIKE,    ILIKE,   RLIKE,   REGEXP, BETWEEN,
                  BY,    FROM, ON,     WITH, WHERE, DISTINCT, SET,  HAVING, QUALIFY, EXCLUDE, RENAME,  FOR}) ||
         last.is("PRIOR");
}

class Mender {
 public:
  Wants wants = Wants::nothing;

  std::string statement(Words words) {
    if (words.front().kind == INSERT) return insert(words);
    if (words.front().kind == MERGE) return merge(after(words, 1));
    if (!words.front().is({UPDATE, DELETE})) return query(words);
    words = after(words, words.front().kind == DELETE ? 1 : 0);
    const std::size_t where = index_of(words, {WHERE});
    const std::size_t from = std::min(where, index_of(words, {FROM, USING}));
    const std::size_t set = std::min(from, index_of(words, {SET}));
    const Words target = words.first(set);
    const Words rest = words.subspan(set, from - set);
    if (names_assigned_column(rest)) return own_column(target);
    return over({target, after(words.first(where), from)}, holds_cursor(rest) ? rest : words.subspan(where));
  }

 private:
  struct Tables {
    std::vector<std::string> list;
    std::string condition;  // holds the cursor when it is in an expression, such as a join's ON

    std::string clauses() const {
      return (list.empty() ? "" : " FROM " + join(list, ", ")) + (condition.empty() ? "" : " WHERE " + condition);
    }
  };

  static bool names_assigned_column(Words words) {
    const std::size_t at = index_of_cursor(words);
    return word_at(words, at).is_cursor() && word_at(words, at - 1).is({SET, COMMA});
  }

  std::string own_column(Words target) {
    Tables tables{.condition = std::string(cursor_name)};
    add_tables(target, tables);
    wants = Wants::own_column;
    return "SELECT 1" + tables.clauses();
  }

  std::string over(std::initializer_list<Words> lists, Words clause) {
    Tables tables;
    for (const Words list : lists) add_tables(list, tables);
    if (holds_cursor(clause)) tables.condition = operand(clause);
    return "SELECT 1" + tables.clauses();
  }

  std::string insert(Words words) {
    const std::size_t at = index_of_cursor(words);
    for (std::size_t i = 0; i <= at; ++i) {
      if (starts_query(words, i) || is_subquery(words[i])) return query(words.subspan(i));
    }
    std::size_t into = at;
    while (into > 0 && !words[into].is({INTO, VALUES})) --into;
    if (words[into].kind != INTO) return over({}, words.subspan(into));
    const Words target = after(words.first(at), into);
    return words[at].is_cursor() ? over({after(words.first(at + 1), into)}, {}) : own_column(target);
  }

  std::string merge(Words words) {
    const std::size_t source = index_of(words, {USING});
    const std::size_t on = index_of(words, {ON, WHEN}, source);
    const Words target = words.first(source);
    const Words from = after(words.first(on), source);
    const std::size_t at = index_of_cursor(words);
    if (at < on) return over({target, from}, {});
    std::size_t when = at;
    while (when > on && (words[when].kind != WHEN || !word_at(words, when + 1).is({MATCHED, NOT}))) --when;
    const Words clause = words.subspan(when, at + 1 - when);
    if (names_assigned_column(clause) || words[at - 1].kind == INSERT) return own_column(target);
    // WHEN NOT MATCHED can read only the source's columns.
    return words[when].kind == WHEN && word_at(words, when + 1).kind == NOT ? over({from}, clause)
                                                                            : over({target, from}, clause);
  }

  std::string query(Words words) {
    if (!holds_cursor(words) && parses(text_of(words))) return text_of(words);
    if (word_at(words, 0).kind != WITH) return branches(words);
    const bool is_recursive = word_at(words, 1).kind == RECURSIVE;
    std::vector<std::string> ctes;
    std::size_t at = is_recursive ? 2 : 1;
    while (at < words.size() && words[at].kind != SELECT) {
      const std::size_t as = at + (word_at(words, at + 1).kind == LPAREN ? 2 : 1);
      if (word_at(words, as).kind != AS || word_at(words, as + 1).kind != LPAREN) break;
      const std::string head = text_of(words.subspan(at, as - at));
      const Words body = words[as + 1].inside;
      at = as + (word_at(words, as + 2).kind == COMMA ? 3 : 2);
      if (!holds_cursor(body)) {
        ctes.push_back(fmt("{} AS ({})", head, query(body)));
        continue;
      }
      // After the UNION, a recursive CTE can read itself. Its columns are those of the first branch.
      const Words anchor = body.first(index_of(body, {UNION}));
      if (is_recursive && !holds_cursor(anchor)) ctes.push_back(fmt("{} AS ({})", head, query(anchor)));
      return with(ctes, fmt("SELECT 1 FROM ({})", query(body)));
    }
    return with(ctes, branches(words.subspan(at)));
  }

  static std::string with(const std::vector<std::string>& ctes, const std::string& body) {
    return ctes.empty() ? body : fmt("WITH {} {}", join(ctes, ", "), body);
  }

  std::string branches(Words words) {
    const std::vector<Words> all = split_at(words, {UNION, EXCEPT, MINUS, INTERSECT});
    const auto found = std::ranges::find_if(all, holds_cursor);
    Words branch = found == all.end() ? all.front() : *found;
    const Words order = branch.subspan(index_of(branch, {ORDER}));
    if (found != all.begin() && holds_cursor(order))
      return fmt("SELECT 1 FROM ({}) WHERE {}", query(all.front()), operand(order));
    branch = branch.subspan(index_of(branch, {SELECT, LPAREN}));
    if (branch.empty()) return "SELECT 1";
    if (branch.front().kind == SELECT) return select(after(branch, 0));
    return fmt("SELECT * FROM ({}){}", query(branch.front().inside),
               holds_cursor(order) ? " WHERE " + operand(order) : "");
  }

  std::string select(Words words) {
    if (word_at(words, 0).is({DISTINCT, ALL})) words = after(words, 0);
    if (word_at(words, 0).kind == TOP && word_at(words, 1).kind == NUMBER) words = after(words, 1);
    std::size_t from = index_of(words, {FROM});
    while (from < words.size() && word_at(words, from - 1).kind == DISTINCT) from = index_of(words, {FROM}, from + 1);
    const std::size_t rest =
        index_of(words, {WHERE, GROUP, HAVING, QUALIFY, ORDER, LIMIT, CONNECT, START}, from < words.size() ? from : 0);
    Tables tables;
    if (from < rest) add_tables(after(words.first(rest), from), tables);
    if (from < rest && holds_cursor(after(words.first(rest), from))) return "SELECT 1" + tables.clauses();
    const std::string list = items(words.first(std::min(from, rest)));
    if (holds_cursor(words.subspan(rest))) tables.condition = operand(words.subspan(rest));
    return "SELECT " + list + tables.clauses();
  }

  // A select item can use only the aliases before it, so the items after the cursor are dropped.
  std::string items(Words words) {
    const std::size_t at = index_of_cursor(words);
    std::size_t start = at;
    while (at < words.size() && start > 0 && words[start - 1].kind != COMMA) --start;
    const Words whole = words.first(at < words.size() && start > 0 ? start - 1 : start);
    std::vector<std::string> kept;
    if (!whole.empty() && whole.back().kind != COMMA && parses("SELECT " + text_of(whole))) {
      kept.push_back(text_of(whole));
    } else {
      for (const Words item : split_at(whole, {COMMA})) {
        if (!item.empty() && parses("SELECT " + text_of(item))) {
          kept.push_back(text_of(item));
        } else if (word_at(item, item.size() - 2).kind == AS && parses("SELECT 1 " + text_of(item.last(2)))) {
          kept.push_back("NULL " + text_of(item.last(2)));
        }
      }
    }
    if (at < words.size()) kept.push_back(operand(words.subspan(start)));
    return kept.empty() ? "1" : join(kept, ", ");
  }

  // Reduces an expression to just the cursor, or to the subquery that holds the cursor.
  std::string operand(Words words) {
    const std::size_t at = index_of_cursor(words);
    if (is_subquery(words[at])) return fmt("({})", query(words[at].inside));
    if (!words[at].is_cursor()) return operand(words[at].inside);
    if (expects_operand(words.first(at)))
      wants = word_at(words, at - 1).is({EXCLUDE, RENAME}) ? Wants::own_column : Wants::value;
    return std::string(cursor_name);
  }

  // Stops at the cursor, since a join condition cannot refer to the tables that come after it.
  void add_tables(Words words, Tables& tables) {
    for (Words part : split_at(words, {COMMA, JOIN})) {
      while (!part.empty() && part.back().is({INNER, LEFT, RIGHT, FULL, OUTER, CROSS, NATURAL, ASOF, DIRECTED}))
        part = part.first(part.size() - 1);
      const std::size_t on = index_of(part, {ON, USING, MATCH_CONDITION});
      if (on > 0) add_table(part.first(on), tables);
      if (holds_cursor(part.subspan(on))) {
        tables.condition = operand(part.subspan(on));
        if (word_at(part, index_of_cursor(part) - 1).kind == USING) wants = Wants::shared_column;
      }
      if (holds_cursor(part)) return;
    }
  }

  void add_table(Words words, Tables& tables) {
    const auto is_table = [](const std::string& text) { return parses("SELECT 1 FROM " + text); };
    const std::size_t at = index_of_cursor(words);
    if (at == words.size() && is_table(text_of(words))) return tables.list.push_back(text_of(words));
    if (words.front().is_cursor()) {
      wants = Wants::table;
      tables.list.emplace_back(cursor_name);
      return;
    }
    const std::size_t first = words.front().kind == LATERAL ? 1 : 0;
    const Word& source = word_at(words, first);
    if (is_subquery(source)) {
      const std::string table = fmt("{}({}) ", first > 0 ? "LATERAL " : "", query(source.inside));
      const std::string named = table + text_of(after(words, first));
      tables.list.push_back(at == words.size() && is_table(named) ? named : table);
    } else if (source.kind == LPAREN) {
      add_tables(source.inside, tables);
    } else if (first == 0 && source.kind != TABLE) {
      constexpr std::size_t longest_name_and_alias = 7;
      std::size_t size = std::min(at, longest_name_and_alias);
      while (size > 0 && !is_table(text_of(words.first(size)))) --size;
      if (size > 0) tables.list.push_back(text_of(words.first(size)));
    }
    if (at > first && at < words.size() && !words[at].is_cursor()) tables.condition = operand(words.subspan(at));
  }
};

// Worksheets leave semicolons out, so a verb that starts a line may start another statement.
Words statement_at_cursor(Words words) {
  const std::size_t cursor = index_of_cursor(words);
  std::size_t start = words.size();
  bool has_body = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_query = starts_query(words, i);
    if (!is_query && !starts_dml(words, i)) continue;
    const bool goes_on =
        is_query && (!has_body || word_at(words, i - 1).is({UNION, ALL, EXCEPT, MINUS, INTERSECT, DISTINCT}) ||
                     word_at(words, i - 1).is("NAME"));
    if (start == words.size() || !goes_on) {
      if (i > cursor) return words.first(i).subspan(std::min(start, i));
      start = i;
    }
    has_body = !words[i].is({WITH, INSERT});
  }
  return words.subspan(start);
}

}  // namespace

std::optional<Mended> mend(Words statement) {
  while (holds_cursor(statement)) {
    if (const Words words = statement_at_cursor(statement); holds_cursor(words)) {
      Mender mender;
      std::string query = mender.statement(words);
      return Mended{mender.wants, std::move(query)};
    }
    statement = statement[index_of_cursor(statement)].inside;
  }
  return std::nullopt;
}

ParsedQuery::ParsedQuery(std::string_view query)
    : file_("", fmt("CREATE VIEW V AS {}", query)), script_(sql::parse_script(MappedText(file_), true)) {}

const ast::Query* ParsedQuery::query() const {
  const auto* view = script_.statements.size() == 1 ? script_.statements.front().as<ast::Create>() : nullptr;
  return view && !view->unreadable ? view->query.get() : nullptr;
}

Span ParsedQuery::cursor() const {
  const std::size_t at = file_.text().find(cursor_name);
  if (at == std::string_view::npos) return {};
  return {&file_, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + cursor_name.size())};
}

}  // namespace dtplan::analysis::completion
