#include "analysis/completion/completion.h"

#include "analysis/completion/options.h"
#include "sql/splitter.h"
#include "sql/strings.h"

namespace dtplan::analysis::completion {
namespace {

using enum TokenKind;
using catalog::Kind;
using sql::Token;

// The start of a DDL statement, such as `CREATE TABLE a.b`: the kind of object, and which words are its name.
struct Head {
  std::optional<Kind> kind;
  std::size_t name = 0;
  std::size_t end = 0;  // one past the name's last word
};

Head head_of(Words words) {
  constexpr auto nouns = std::to_array<std::pair<std::string_view, Kind>>({{"TABLE", Kind::table},
                                                                           {"VIEW", Kind::view},
                                                                           {"STREAM", Kind::stream},
                                                                           {"TASK", Kind::task},
                                                                           {"PROCEDURE", Kind::procedure},
                                                                           {"FUNCTION", Kind::function},
                                                                           {"WAREHOUSE", Kind::warehouse},
                                                                           {"SCHEMA", Kind::schema},
                                                                           {"DATABASE", Kind::database}});
  constexpr std::size_t most_words_before_noun = 7;
  Head head;
  const Word& verb = word_at(words, 0);
  if (!verb.is({CREATE, DEFINE, ALTER, DROP, UNDROP, USE, TRUNCATE, DESC}) && !verb.is("DESCRIBE") &&
      !verb.is("EXECUTE"))
    return head;
  bool is_dynamic = false;
  for (; !head.kind && head.name <= most_words_before_noun; ++head.name) {
    const Word& word = word_at(words, head.name);
    is_dynamic |= word.is("DYNAMIC");
    for (const auto& [noun, kind] : nouns) {
      if (word.is(noun)) head.kind = is_dynamic ? Kind::dynamic_table : kind;
    }
  }
  if (word_at(words, head.name).is("IF")) head.name += word_at(words, head.name + 1).kind == NOT ? 3 : 2;
  head.name = std::min(head.name, words.size());
  head.end = head.name + 1;
  while (word_at(words, head.end).kind == DOT) head.end += word_at(words, head.end + 1).kind == DOT ? 1 : 2;
  head.end = std::min(head.end, words.size());
  return head;
}

// Migrations share a connection, so one may start in the database and schema that the previous one chose.
catalog::Session first_session(const Compilation& compilation, const Home& home) {
  static const project::Script no_script;
  if (!home.script) return {.script = &no_script};
  const project::Script& script = *home.script->source;
  if (project::is_migration(script.deployment) && !home.script->parsed->statements.empty()) {
    for (const catalog::Object* object : compilation.catalog.objects()) {
      if (object->statement == home.script->parsed->statements.front().span) return object->session;
    }
  }
  return {home.script->project, &script, script.database, script.schema};
}

void follow_statement(std::string_view text, const sql::Piece& piece, catalog::Session& session) {
  const auto is_container = [](const Token& token) { return token.kind == SCHEMA || token.kind == DATABASE; };
  const Token& first = piece.tokens.front();
  const bool makes_one = first.kind == CREATE && std::ranges::any_of(piece.tokens | std::views::take(5), is_container);
  if (first.kind != USE && first.kind != SET && !makes_one) return;
  const SourceFile file("", std::string(text.substr(first.begin, piece.end - first.begin)));
  const sql::Script script = sql::parse_script(MappedText(file));
  for (const ast::Statement& statement : script.statements) {
    if (const auto* use = statement.as<ast::Use>()) session.use(*use);
    if (const auto* set = statement.as<ast::Set>()) session.assign(*set);
    if (const auto* create = statement.as<ast::Create>())
      session.enter(create->kind, session.qualified(create->name, create->kind));
  }
}

class Completer {
 public:
  Completer(const Compilation& compilation, Home home, Span cursor, Offers::Style style)
      : site_{compilation, home, {.session = first_session(compilation, home)}},
        cursor_(cursor),
        style_(std::move(style)) {}

  // Completes in a whole script, or in the quoted body of a procedure, a function or EXECUTE IMMEDIATE.
  Completions script(std::string_view text, int depth = 0) {
    const std::size_t at = text.find(cursor_name);
    sql::Splitter splitter(text);
    for (sql::Piece piece; at != std::string_view::npos && splitter.next(piece) && piece.tokens.front().begin <= at;) {
      if (piece.flaw && piece.flaw->at.begin < at && piece.flaw->at.in(text).starts_with("/*")) break;
      if (piece.end > at)
        return statement(text.substr(piece.tokens.front().begin, piece.end - piece.tokens.front().begin), depth);
      follow_statement(text, piece, site_.owner.session);
    }
    return {};
  }

 private:
  Completions statement(std::string_view text, int depth) {
    const std::vector<Token> tokens = sql::tokens_of(text);
    const auto token =
        std::ranges::find_if(tokens, [&](const Token& any) { return any.in(text).contains(cursor_name); });
    if (token == tokens.end()) return {};
    const auto is_end = [](const Token& any) { return any.kind == SEMICOLON; };
    const std::vector<Word> first = words_of(text, std::span(tokens.begin(), std::ranges::find_if(tokens, is_end)));
    enter_definition(first);

    const std::string_view written = token->in(text);
    if (depth < 2 && token->kind == STRING && is_sql_body(first))
      return script(sql::string_content(written), depth + 1);
    if (depth < 2 && token->kind == unclosed && written.starts_with("$$") && is_sql_body(first))
      return script(written.substr(2), depth + 1);
    if (!token->is_word && written.front() != '"' && written.front() != '\'') return {};

    // If a template produced the start of the word, that text is not in the file and cannot be replaced.
    const std::string_view typed = written.substr(0, written.find(cursor_name));
    const std::string_view file = cursor_.file->text();
    if (!file.substr(0, cursor_.begin).ends_with(typed) || typed.contains('\n') || typed.contains('\r')) return {};
    // Typing a closing quote also triggers completion, but there is nothing to offer there.
    if (typed.empty() && token != tokens.begin() && (token - 1)->end == token->begin &&
        ((token - 1)->kind == STRING || (token - 1)->kind == QUOTED_IDENTIFIER))
      return {};
    Span replaced{cursor_.file, cursor_.begin - static_cast<std::uint32_t>(typed.size()), cursor_.end};
    const std::string_view rest = written.substr(typed.size() + cursor_name.size());
    const bool is_one_word = token->kind != unclosed && rest.find_first_of("\r\n") == std::string_view::npos;
    if (!typed.empty() && is_one_word && file.substr(cursor_.end).starts_with(rest))
      replaced.end += static_cast<std::uint32_t>(rest.size());

    read_qualifier(text, std::span(tokens.begin(), token));
    read_style(text, tokens);
    const auto start = std::find_if(std::reverse_iterator(token), tokens.rend(), is_end).base();
    const std::vector<Word> words = words_of(text, std::span(start, std::find_if(token, tokens.end(), is_end)));
    Offers offers(typed, style_);
    if (const auto mended = mend(words)) {
      if (offers.quote() != '\'') offer_in_query(site_, *mended, offers);
    } else if (word_at(words, index_of_cursor(words)).is_cursor()) {
      offer_in_command(words, offers);
    }
    return std::move(offers).finish(replaced);
  }

  static bool is_sql_body(Words words) {
    const std::size_t at = index_of_cursor(words);
    for (std::size_t i = 0; i < at; ++i) {
      if (words[i].is("LANGUAGE") && !word_at(words, i + 1).is("SQL")) return false;
    }
    const auto kind = head_of(words).kind;
    const Word& before = word_at(words, at - 1);
    return at < words.size() &&
           (before.is("IMMEDIATE") || (before.kind == AS && (kind == Kind::procedure || kind == Kind::function)));
  }

  // Names in a definition are looked up in its own schema, and those of a script in the session's.
  void enter_definition(Words words) {
    catalog::Object& owner = site_.owner;
    if (owner.name.object.empty()) owner.home = {owner.session.database, owner.session.schema};
    const Head head = head_of(words);
    if (!head.kind || *head.kind >= Kind::warehouse || !words.front().is({CREATE, DEFINE})) return;
    const auto name = parse_name(text_of(words.subspan(head.name, head.end - head.name)));
    if (!name || name->object == cursor_name) return;
    owner.name = owner.session.qualified(*name);
    if (head.kind != Kind::table) owner.home = owner.name;
  }

  void read_qualifier(std::string_view text, std::span<const Token> before) {
    while (before.size() >= 2 && before.back().kind == DOT) {
      const Token& part = before[before.size() - 2];
      site_.qualifier.insert(site_.qualifier.begin(), part.kind == DOT ? "" : fold_identifier(part.in(text)));
      before = before.first(before.size() - (part.kind == DOT ? 1 : 2));
    }
  }

  // Guesses whether the user writes keywords and names in lower case. The scanner reads many upper-case keywords as
  // names, so one lower-case name outweighs several upper-case ones.
  void read_style(std::string_view text, std::span<const Token> tokens) {
    std::array<int, 2> lead_of_lower{};
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view word = tokens[i].in(text);
      const bool is_name = tokens[i].kind == IDENTIFIER;
      const TokenKind next = i + 1 < tokens.size() ? tokens[i + 1].kind : end_of_text;
      if (!tokens[i].is_word || word.contains(cursor_name) || (is_name && (next == LPAREN || next == EQ))) continue;
      const bool is_lower = upper(word) != word;
      lead_of_lower[is_name ? 1 : 0] += is_lower ? (is_name ? 8 : 1) : -1;
    }
    style_.lower_keywords = lead_of_lower[0] > 0;
    style_.lower_names = lead_of_lower[1] >= 0 || (site_.home.dbt() && style_.lower_keywords);
  }

  void offer_named(Kind kind, Offers& offers) const {
    if (offers.quote() == '\'') return;
    if (kind >= Kind::database) return offer_containers(site_, kind, offers);
    if (kind < Kind::stream) return offer_tables(site_, offers);
    if (kind != Kind::warehouse) return offer_objects(site_, kind, offers);
    for (const std::string& name : warehouses_of(site_.compilation))
      offers.add({Offer::Kind::value, offers.last_part(name), "", "warehouse"});
  }

  void offer_in_command(Words words, Offers& offers) const {
    const std::size_t at = index_of_cursor(words);
    const Word& before = word_at(words, at - 1);
    const Head head = head_of(words);
    if (before.is("CALL")) return offer_named(Kind::procedure, offers);
    if (before.kind == INTO && word_at(words, at - 2).kind == COPY) return offer_named(Kind::table, offers);
    if (!head.kind || at < head.name) return;
    const bool creates = words.front().is({CREATE, DEFINE});
    if (at < head.end) {
      if (!creates) offer_named(*head.kind, offers);
      return;
    }
    if (before.is({CLONE, LIKE})) return offer_named(*head.kind, offers);
    if (head.kind == Kind::stream && before.is({TABLE, VIEW})) return offer_named(Kind::table, offers);
    if (before.is({ON, BY, TO}) || index_of(words, {AS, WHEN}, head.end) < at) return;
    if (before.kind == AFTER || (before.kind == COMMA && index_of(words, {AFTER}) < at))
      return offer_named(Kind::task, offers);
    using enum knowledge::OptionsOf;
    constexpr std::array owners = {std::pair(Kind::dynamic_table, dynamic_table), std::pair(Kind::task, task),
                                   std::pair(Kind::stream, stream), std::pair(Kind::warehouse, warehouse)};
    for (const auto& [kind, owner] : owners) {
      if (kind == head.kind && (creates || words.front().kind == ALTER))
        offer_options(site_, owner, words.subspan(head.end), !creates, offers);
    }
  }

  Site site_;
  Span cursor_;
  Offers::Style style_;
};

}  // namespace

Completions complete(const Compilation& compilation, const std::string& path, const SourceFile& typed,
                     std::uint32_t offset) {
  if (typed.text().contains(cursor_name)) return {};
  const Home home = home_of_file(compilation, path);
  Draft draft = draft_of(home, typed.text(), offset);
  const Span cursor{&typed, offset, offset};
  if (draft.expression) return complete_dbt_call(compilation, home, *draft.expression, cursor);
  return Completer(compilation, home, cursor, {.templates = std::move(draft.templates)}).script(draft.sql);
}

}  // namespace dtplan::analysis::completion
