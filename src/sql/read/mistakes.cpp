#include "sql/read/mistakes.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"
#include "sql/splitter.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using Kinds = std::initializer_list<TokenKind>;
using Index = std::ptrdiff_t;

bool among(TokenKind kind, Kinds kinds) { return std::ranges::contains(kinds, kind); }

bool is_comparison(TokenKind kind) { return among(kind, {EQ, NOT_EQ, LT, LE, GT, GE}); }
bool is_test(TokenKind kind) { return is_comparison(kind) || among(kind, {BETWEEN, ILIKE, IN, IS, LIKE}); }
bool is_operator(TokenKind kind) {
  return is_comparison(kind) || among(kind, {PLUS, DASH, STAR, SLASH, PERCENT, CONCAT});
}

bool ends_list(TokenKind kind) {
  return among(kind, {end_of_text, RPAREN, FROM, WHERE, GROUP, HAVING, QUALIFY, ORDER, LIMIT, UNION, INTERSECT, MINUS});
}

// The lexer lists the reserved words together, from ALL to WITH. The exceptions here are values such as NULL, and words
// that Snowflake forbids as names only in some places.
bool is_reserved(TokenKind kind) {
  return kind >= ALL && kind <= WITH && !among(kind, {CASE, CONSTRAINT, FALSE_, LATERAL, NULL_, TRUE_, WHEN});
}

// Keywords that standard SQL or another dialect puts beside an operand. Snowflake could add any of them, so they are
// not treated as mistakes.
bool is_foreign_keyword(std::string_view text, const Token& token) {
  return is_word(text, token,
                 {"ANTI",     "APPLY",   "ARRAY",     "ASYMMETRIC", "BINARY",  "BOTH",       "CLUSTER", "COLUMNS",
                  "CONTAINS", "CUBE",    "DAY",       "DAYS",       "DEFAULT", "DISTRIBUTE", "DIV",     "FILTER",
                  "FORMAT",   "GLOB",    "GROUPS",    "HOUR",       "HOURS",   "INTERVAL",   "ISNULL",  "KEEP",
                  "LEADING",  "MATCH",   "MEMBER",    "MINUTE",     "MINUTES", "MOD",        "MODEL",   "MONTH",
                  "MONTHS",   "NOTNULL", "OPTION",    "OVERLAPS",   "PLACING", "RETURNING",  "ROLLUP",  "SECOND",
                  "SECONDS",  "SEMI",    "SEPARATOR", "SETTINGS",   "SIMILAR", "SORT",       "STRUCT",  "SYMMETRIC",
                  "TRAILING", "WEEK",    "WEEKS",     "WINDOW",     "XOR",     "YEAR",       "YEARS",   "ZONE"});
}

// Whether `word` is a typo of `keyword`: two neighbouring letters are swapped or, for a keyword of four letters or
// more, one letter is added, dropped or changed.
bool is_slip_of(std::string_view word, std::string_view keyword) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(word, keyword).in1 - word.begin());
  const std::string_view a = word.substr(same);
  const std::string_view b = keyword.substr(same);
  if (a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2)) return true;
  // ILIKE and RLIKE are one letter from LIKE, so a similar word could be a new operator and not a typo.
  if (keyword.size() < 4 || keyword == "LIKE") return false;
  return (!a.empty() && a.substr(1) == b) || (!b.empty() && b.substr(1) == a) ||
         (!a.empty() && !b.empty() && a.substr(1) == b.substr(1));
}

// The place of a clause in a query, or 0.
Index rank_of(TokenKind clause) {
  constexpr auto order = std::to_array({SELECT, FROM, WHERE, GROUP, HAVING, QUALIFY, ORDER, LIMIT});
  const auto found = std::ranges::find(order, clause);
  return found == order.end() ? 0 : found - order.begin() + 1;
}

// Decides whether a parse failure is certainly the user's mistake, from the tokens around it. Some pairs, such as `AND
// AND`, are wrong in any SQL. Others count only if one small repair makes the whole statement parse, and no word there
// could be a new keyword.
class Diagnosis {
 public:
  Diagnosis(const MappedText& mapped, std::span<const Token> tokens, const Parse& parse, const SyntaxError& error)
      : mapped_(mapped), tokens_(tokens), parse_(parse) {
    at_ = error.at_end ? std::ssize(tokens) : std::ranges::find(tokens, error.begin, &Token::begin) - tokens.begin();
    is_placed_ = error.at_end || at_ < std::ssize(tokens);
    // The parser took this LIMIT or END for a name, and so failed one token late.
    if ((kind(at_ - 1) == LIMIT && kind(at_) == NUMBER) || (kind(at_ - 1) == END && wants_operand(at_ - 2))) --at_;
    // The parser took OVER for an alias because it could not parse the window. Blame the window's second token.
    if (kind(at_ - 1) == OVER && kind(at_) == LPAREN && token(at_ + 1).is_word)
      at_ = std::min(at_ + 2, std::ssize(tokens));
    for (Index i = 0; i < at_; ++i) enter(i);
  }

  std::optional<Mistake> run() const {
    if (!is_placed_ || near_template()) return std::nullopt;
    for (const auto check : {&Diagnosis::doubled_comma, &Diagnosis::misspelt_keyword}) {
      if (auto mistake = (this->*check)()) return mistake;
    }
    if (in_header()) return in_column_list() ? stray_comma().or_else([&] { return reserved_word(); }) : std::nullopt;
    for (const auto check : {&Diagnosis::stray_comma, &Diagnosis::stray_quote, &Diagnosis::reserved_word,
                             &Diagnosis::missing_operand, &Diagnosis::missing_keyword, &Diagnosis::unfinished_case,
                             &Diagnosis::misplaced_clause, &Diagnosis::missing_separator}) {
      if (auto mistake = (this->*check)()) return mistake;
    }
    return std::nullopt;
  }

 private:
  using Found = std::optional<Mistake>;

  // A bracket or a CASE that is open, and the keyword of its latest part.
  struct Level {
    Index opener = -1;
    TokenKind part = end_of_text;
  };

  Token token(Index i) const {
    return i >= 0 && i < std::ssize(tokens_) ? tokens_[static_cast<std::size_t>(i)] : Token{};
  }
  TokenKind kind(Index i) const { return token(i).kind; }
  std::string_view text(Index i) const { return token(i).in(mapped_.text()); }
  std::string keyword(Index i) const { return upper(text(i)); }
  bool touches_next(Index i) const { return token(i).end == token(i + 1).begin; }
  bool is_foreign(Index i) const { return is_foreign_keyword(mapped_.text(), token(i)); }
  TokenKind opener() const { return kind(levels_.back().opener); }
  TokenKind part() const { return levels_.back().part; }

  bool is_name(Index i) const { return kind(i) == QUOTED_IDENTIFIER || (token(i).is_word && kind(i) > WITH); }
  bool ends_operand(Index i) const {
    return is_name(i) ||
           among(kind(i), {NUMBER, STRING, NULL_, TRUE_, FALSE_, RPAREN, RBRACKET, RBRACE, POSITION, CONSTANTS});
  }

  bool wants_operand(Index i) const {
    if (kind(i) == STAR) return ends_operand(i - 1);
    if (among(kind(i), {ALL, DISTINCT})) return among(kind(i - 1), {SELECT, UNION});
    return is_operator(kind(i)) || among(kind(i), {AND, AS,        BETWEEN, BY,   CAST, ELSE,  FROM,  HAVING, ILIKE,
                                                   IN,  INTERSECT, IS,      JOIN, LIKE, MINUS, NAMED, NOT,    ON,
                                                   OR,  QUALIFY,   SELECT,  SET,  THEN, UNION, WHEN,  WHERE});
  }

  bool begins_clause(Index i) const {
    if (kind(i) == FROM)
      return (kind(i - 1) != DISTINCT || !among(kind(i - 2), {IS, NOT})) && !among(kind(i + 1), {FIRST, LAST});
    if (kind(i) == LIMIT) return kind(i + 1) == NUMBER;
    if (among(kind(i), {GROUP, ORDER, PARTITION})) return kind(i + 1) == BY;
    return among(kind(i), {WITH, SELECT, WHERE, HAVING, QUALIFY, UNION, INTERSECT, MINUS, INSERT, UPDATE, DELETE, MERGE,
                           SET, VALUES, CONNECT, START});
  }

  void enter(Index i) {
    if (among(kind(i), {LPAREN, QUERY_LPAREN, LBRACKET, LBRACE}) ||
        (kind(i) == CASE && !among(kind(i - 1), {AS, FROM, JOIN, INTO, UPDATE, TABLE, VIEW}))) {
      levels_.push_back({i});
    } else if (among(kind(i), {RPAREN, RBRACKET, RBRACE}) || (kind(i) == END && opener() == CASE)) {
      if (levels_.size() > 1) levels_.pop_back();
    } else if (opener() == CASE ? among(kind(i), {WHEN, THEN, ELSE}) : begins_clause(i)) {
      levels_.back().part = kind(i);
    }
  }

  // Whether the failure is in a CREATE, before its query. An unknown word there may be an option that Snowflake added.
  bool in_header() const {
    if (!among(kind(0), {CREATE, DEFINE})) return false;
    int depth = 0;
    for (Index i = 0; i + 1 < at_; ++i) {
      depth += among(kind(i), {LPAREN, QUERY_LPAREN}) ? 1 : kind(i) == RPAREN ? -1 : 0;
      if (depth == 0 && kind(i) == AS && among(kind(i + 1), {SELECT, WITH, QUERY_LPAREN})) return false;
      if (depth == 0 && kind(i) == REFRESH_USING) return false;
    }
    return true;
  }

  // Whether the failure is where a column list needs a name. Words such as LIKE start clauses there in other dialects.
  bool in_column_list() const {
    return levels_.size() == 2 && among(kind(at_ - 1), {LPAREN, COMMA}) &&
           !among(kind(at_), {AS, COLUMN, FOR, LIKE, WITH});
  }

  // Whether a template may have caused the failure. That includes blanks such as `<name>`, `%s` and `@name`, which some
  // tool that dtplan does not know may fill in.
  bool near_template() const {
    if (may_hide_syntax(mapped_.text(), tokens_.first(std::min(tokens_.size(), static_cast<std::size_t>(at_ + 3)))) ||
        std::ranges::contains(tokens_, OTHER, &Token::kind))
      return true;
    for (Index i = at_ - 2; i <= at_ + 1; ++i) {
      const bool opens_blank = among(kind(i), {LT, PERCENT}) && touches_next(i) && !ends_operand(i - 1);
      if (opens_blank || has_placeholder(text(i)) || among(kind(i), {STAGE, URL, LBRACE})) return true;
    }
    // If the source has template syntax here, the user's tool may render it differently from dtplan.
    const Index first = std::max<Index>(at_ - 1, 0);
    const Index last = std::min(at_ + 1, std::ssize(tokens_) - 1);
    const std::size_t end = at_ < std::ssize(tokens_) ? token(last).end : token(last).end + 1;
    const Span source = mapped_.span(token(first).begin, std::min(end, mapped_.text().size()));
    return std::ranges::any_of(std::array{"{{", "{%", "${", "%{"},
                               [&](const char* mark) { return source.text().contains(mark); });
  }

  bool parses_with(Index i, TokenKind given, bool replaces) const {
    std::vector<Token> repaired(std::from_range, tokens_);
    const std::uint32_t begin = i < std::ssize(tokens_) ? token(i).begin : tokens_.back().end;
    if (replaces) {
      repaired[static_cast<std::size_t>(i)].kind = given;
    } else {
      repaired.insert(repaired.begin() + i, {.kind = given, .begin = begin, .end = begin});
    }
    try {
      parse_(repaired);
      return true;
    } catch (const SyntaxError&) {
      return false;
    }
  }
  bool parses_as(Index i, TokenKind given) const { return parses_with(i, given, true); }
  bool parses_after(TokenKind given, Index i) const { return parses_with(i, given, false); }

  // A string may hold a secret, so it is never quoted.
  Mistake unexpected(Index i, std::string hint) const {
    const Token place = token(std::min(i, std::ssize(tokens_) - 1));
    const std::string what = kind(i) == end_of_text ? "'<EOF>'"
                             : kind(i) == STRING    ? "string"
                             : text(i).size() > 80  ? "name"
                                                    : fmt("'{}'", text(i));
    return {{place.begin, place.end, "syntax error: unexpected " + what}, std::move(hint)};
  }

  // Two commas in a row are allowed in an array, as in `[1,,2]`.
  Found doubled_comma() const {
    if (kind(at_) != COMMA || kind(at_ - 1) != COMMA || among(opener(), {LBRACKET, LBRACE})) return std::nullopt;
    return unexpected(at_, "Remove one of the two commas.");
  }

  // A select list and FROM may end in a comma. It is not documented whether WITH, an array or the rows of VALUES may,
  // so those are not reported.
  Found stray_comma() const {
    if (among(opener(), {LBRACKET, LBRACE})) return std::nullopt;
    if (kind(at_) == COMMA && (among(kind(at_ - 1), {LPAREN, SELECT, BY, FROM, SET}) ||
                               (kind(at_ - 1) == DISTINCT && kind(at_ - 2) == SELECT)))
      return unexpected(at_, "Remove the comma, or put an item before it.");
    if (kind(at_) == COMMA && among(part(), {WHERE, HAVING, QUALIFY}) && ends_operand(at_ - 1) && parses_as(at_, AND))
      return unexpected(at_, "Join conditions with AND or OR.");
    const bool in_list = among(part(), {GROUP, ORDER, PARTITION, SET}) ||
                         (opener() == LPAREN && part() == end_of_text &&
                          !among(kind(levels_.back().opener - 1), {EXCLUDE, RENAME, REPLACE}));
    const bool ends = among(kind(at_), {end_of_text, RPAREN}) || (ends_list(kind(at_)) && begins_clause(at_));
    if (kind(at_) == COMMA && ends_list(kind(at_ + 1)) && ends_operand(at_ - 1) && !among(part(), {VALUES, WITH, FROM}))
      return unexpected(at_, "Remove the comma: nothing follows it.");
    if (kind(at_ - 1) != COMMA || !in_list || !ends) return std::nullopt;
    return unexpected(at_, "Remove the comma before it: this list may not end in one.");
  }

  // The typo may be a few tokens before the failure, because the parser can take it for an alias and go on. The first
  // word in the enclosing bracket is tried too, since it may be a misspelt SELECT.
  Found misspelt_keyword() const {
    constexpr Index farthest = 6;
    std::vector<Index> suspects;
    for (Index i = at_; i >= at_ - farthest; --i) suspects.push_back(i);
    suspects.push_back(at_ + 1);
    const auto bracket =
        std::ranges::find_last(levels_, LPAREN, [&](const Level& level) { return kind(level.opener); });
    if (!bracket.empty()) suspects.push_back(bracket.front().opener + 1);
    for (const Index i : suspects) {
      if (kind(i) != IDENTIFIER || is_foreign(i)) continue;
      const std::string word = keyword(i);
      for (const Keyword& meant : keywords) {
        if (among(meant.kind, {AND,     BETWEEN, BY,     CASE,  CROSS,  DELETE, DESC,   DISTINCT,  ELSE,    END,
                               FROM,    GROUP,   HAVING, INNER, INSERT, INTO,   JOIN,   LEFT,      LIKE,    LIMIT,
                               MATCHED, MERGE,   NOT,    NULL_, ORDER,  OUTER,  OVER,   PARTITION, QUALIFY, RIGHT,
                               SELECT,  SET,     THEN,   UNION, UPDATE, USING,  VALUES, WHEN,      WHERE,   WITH}) &&
            is_slip_of(word, meant.spelling) && (!in_header() || among(meant.kind, {SELECT, WITH})) &&
            parses_as(i, meant.kind))
          return unexpected(i, fmt("Did you mean {}?", meant.spelling));
      }
    }
    return std::nullopt;
  }

  Found stray_quote() const {
    if (kind(at_) == STRING && kind(at_ - 1) == AS && part() == SELECT)
      return unexpected(at_, "Put an alias in double quotes. Single quotes make a string.");
    if (text(at_ - 1) == "''" && touches_next(at_ - 1) && (token(at_).is_word || kind(at_) == NUMBER))
      return unexpected(at_, "The two quotes before it make an empty string. Double a quote only inside a string.");
    return std::nullopt;
  }

  Found reserved_word() const {
    for (const Index i : {at_, at_ - 1}) {
      // Snowflake has functions, parameters, keys and arguments that are reserved words.
      if (!is_reserved(kind(i)) || among(kind(i + 1), {LPAREN, QUERY_LPAREN, NAMED}) ||
          among(kind(i - 1), {DOT, COLON, CAST, BANG}) || (among(kind(i), {ALL, ANY, DISTINCT}) && opener() == LPAREN))
        continue;
      // A word such as AND or WHERE after an operand is more likely an unfinished clause than a name.
      const bool is_unfinished = wants_operand(i) && !among(kind(i - 1), {AS, COMMA, SELECT});
      if (is_unfinished || (kind(i) == FROM && kind(i - 1) != AS) || !parses_as(i, IDENTIFIER)) continue;
      return unexpected(i, fmt("{0} is a reserved word. As a name it needs double quotes: \"{0}\".", keyword(i)));
    }
    return std::nullopt;
  }

  Found missing_operand() const {
    const Index before = at_ - 1;
    const TokenKind found = kind(at_);
    if (found == RPAREN && kind(before) == LPAREN && kind(before - 1) == IN)
      return unexpected(at_, "IN needs at least one value.");
    if (kind(before) == DOT && kind(before - 1) != DOT && among(found, {COMMA, RPAREN, end_of_text}))
      return unexpected(at_, "A name is missing after the dot.");
    if (found == kind(before) && among(found, {AND, AS, BY, DISTINCT, FROM, ON, OR, THEN, WHERE}))
      return unexpected(at_, fmt("Remove the second {}.", keyword(at_)));
    if (!wants_operand(before) && kind(before) != LPAREN && kind(before) != COMMA) return std::nullopt;

    // Do not report what Snowflake could add later: two signs as one operator, such as `==`, or `*` in a new place.
    const bool may_join =
        is_operator(kind(before)) && (touches_next(before) || (among(kind(before), {LT, GT}) && is_comparison(found)));
    const bool is_sign = is_operator(found) && !may_join && (found != STAR || is_operator(kind(before)));
    if (!wants_operand(before)) {
      if (!among(found, {AND, OR}) && (!is_sign || found == STAR)) return std::nullopt;
      return unexpected(at_, fmt("Something is missing before `{}`.", keyword(at_)));
    }
    // SELECT DISTINCT ON and SELECT AS are valid in other dialects, so they are not reported.
    const bool is_keyword = among(found, {AND, OR, THEN, ELSE, WHEN, END}) ||
                            (among(found, {AS, ON}) && !among(kind(before), {SELECT, DISTINCT, ALL}));
    if (!is_sign && !is_keyword && found != COMMA && !ends_list(found)) return std::nullopt;
    // Snowflake could later allow a query that starts with FROM, so `UNION FROM t` is not reported.
    if (found == FROM && among(kind(before), {UNION, INTERSECT, MINUS, ALL})) return std::nullopt;
    return unexpected(at_, fmt("Something is missing after `{}`.", keyword(before)));
  }

  Found missing_keyword() const {
    const Index before = at_ - 1;
    if (among(kind(before), {GROUP, ORDER, PARTITION}) && kind(at_) != ALL && parses_after(BY, at_))
      return unexpected(at_, fmt("Write {} BY.", keyword(before)));
    if (part() == FROM && among(kind(before), {CROSS, FULL, INNER, LEFT, NATURAL, OUTER, RIGHT})) {
      if (!is_foreign(at_) && kind(at_ + 1) != JOIN && is_name(at_) && parses_after(JOIN, at_))
        return unexpected(at_, fmt("JOIN is missing after {}.", keyword(before)));
      if (kind(before) != OUTER && (ends_list(kind(at_)) || among(kind(at_), {COMMA, ON})))
        return unexpected(at_, fmt("Finish the join, or use another alias: {} cannot be a table's.", keyword(before)));
    }
    const bool in_range = kind(at_ - 2) == BETWEEN && among(kind(before), {NUMBER, STRING});
    if (in_range && among(kind(at_), {NUMBER, STRING}) && parses_after(AND, at_))
      return unexpected(at_, "BETWEEN needs AND between its bounds.");
    return std::nullopt;
  }

  Found unfinished_case() const {
    if (opener() != CASE || is_foreign(at_) || is_foreign(at_ - 1)) return std::nullopt;
    const TokenKind found = kind(at_);
    const bool leaves = ends_list(found) || found == AS;
    if (part() == WHEN && (leaves || among(found, {WHEN, ELSE, END}) || parses_after(THEN, at_)))
      return unexpected(at_, "THEN is missing from this WHEN.");
    if (part() != WHEN && found == THEN)
      return unexpected(at_, "This THEN has no WHEN, or a CASE before it has no END.");
    if (among(part(), {THEN, ELSE}) && (leaves || among(found, {COMMA, WHEN, ELSE}) || parses_after(END, at_)))
      return unexpected(at_, "The CASE before it needs its END.");
    return std::nullopt;
  }

  Found misplaced_clause() const {
    const TokenKind found = kind(at_);
    if (found == PARTITION && kind(at_ + 1) == BY && part() == ORDER && kind(levels_.back().opener - 1) == OVER)
      return unexpected(at_, "PARTITION BY comes before ORDER BY.");
    const bool joins =
        found == JOIN || (among(found, {CROSS, FULL, INNER, LEFT, RIGHT}) && among(kind(at_ + 1), {JOIN, OUTER}));
    if (opener() == LPAREN || (!ends_operand(at_ - 1) && kind(at_ - 1) != ALL)) return std::nullopt;
    if (joins && rank_of(part()) > rank_of(FROM)) return unexpected(at_, "A join belongs in FROM, before WHERE.");
    // Some dialects let HAVING come before GROUP BY.
    if (found == SELECT || rank_of(found) == 0 || !begins_clause(at_) || rank_of(found) > rank_of(part()) ||
        (found == GROUP && part() == HAVING))
      return std::nullopt;
    return unexpected(
        at_, "A query has each clause once, in this order: FROM, WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY, LIMIT.");
  }

  // Whether the statement has the same word where only a name can stand.
  bool is_used_as_name(Index i) const {
    for (Index other = 0; other < std::ssize(tokens_); ++other) {
      if (other == i || !is_name(other) || !equal_ignoring_case(text(other), text(i))) continue;
      if (among(kind(other - 1), {AS, DOT}) || kind(other + 1) == DOT || (other < i && kind(other - 1) == COMMA) ||
          (!ends_operand(other - 1) && (kind(other + 1) == COMMA || ends_list(kind(other + 1)))))
        return true;
    }
    return false;
  }

  // Whether token `i` is certainly the end of a list item or an operand. A bare word may not be, since it could be an
  // operator or a modifier that Snowflake added.
  bool surely_ends_item(Index i) const {
    if (!ends_operand(i)) return kind(i) == STAR && !ends_operand(i - 1);
    if (!token(i).is_word || !is_name(i) || among(kind(i - 1), {AS, DOT, CAST, COLON}) ||
        among(kind(i), {ASC, DESC, END}))
      return true;
    if (is_foreign(i)) return false;
    if (is_used_as_name(i)) return true;
    return ends_operand(i - 1) ? token(i + 1).starts_line : part() != end_of_text && kind(i) == IDENTIFIER;
  }

  bool surely_begins_item(Index i) const {
    if (among(kind(i), {NUMBER, STRING, QUOTED_IDENTIFIER, CASE, NULL_, TRUE_, FALSE_})) return true;
    if (!is_name(i) || is_foreign(i) || kind(i) == END) return false;
    if (kind(i + 1) == DOT || kind(i + 1) == CAST || is_test(kind(i + 1))) return true;
    if (kind(i + 1) == LPAREN) return touches_next(i) && among(part(), {SELECT, GROUP, ORDER, PARTITION});
    const bool stands_alone = among(kind(i + 1), {COMMA, AS}) || ends_list(kind(i + 1));
    return stands_alone && (is_used_as_name(i) || (part() == SELECT && (token(i).starts_line || kind(i - 2) == AS)));
  }

  // Finds a missing comma, AND, ON or WHERE. In `SELECT a b.c` the parser takes `b` for an alias and fails one token
  // late, so the previous token is tried too.
  Found missing_separator() const {
    const bool in_condition = among(part(), {WHERE, HAVING, QUALIFY, FROM}) || opener() == CASE;
    if (part() == WITH || part() == VALUES || opener() == LBRACE) return std::nullopt;
    for (const Index i : {at_ - 1, at_}) {
      if (i < 1 || !surely_ends_item(i - 1) || !surely_begins_item(i)) continue;
      const bool compares = is_test(kind(kind(i + 1) == DOT ? i + 3 : i + 1));
      if (!in_condition && parses_after(COMMA, i)) return unexpected(i, "A comma is missing before it.");
      if (!in_condition || !compares) continue;
      if (parses_after(AND, i)) return unexpected(i, "AND or OR is missing before it.");
      if (part() == FROM && parses_after(ON, i)) return unexpected(i, "ON is missing before it.");
      if (part() == FROM && parses_after(WHERE, i)) return unexpected(i, "WHERE is missing before it.");
    }
    return std::nullopt;
  }

  const MappedText& mapped_;
  std::span<const Token> tokens_;
  const Parse& parse_;
  Index at_ = 0;  // past the last token when the statement ends too soon
  bool is_placed_ = false;
  std::vector<Level> levels_{1};
};

}  // namespace

bool may_hide_syntax(std::string_view text, std::span<const Token> tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens[i].in(text);
    if (!tokens[i].is_word || !word.starts_with("{{") || !word.ends_with("}}")) continue;
    const bool is_name = (i + 1 < tokens.size() && tokens[i + 1].kind == DOT) ||
                         (i > 0 && among(tokens[i - 1].kind, {DOT, EQ, FROM, INTO, JOIN, TABLE, VIEW}));
    if (!is_name) return true;
  }
  return false;
}

std::optional<Mistake> find_mistake(const MappedText& text, std::span<const Token> tokens, const Parse& parse) {
  if (tokens.empty() || tokens.size() >= most_tokens_of_small) return std::nullopt;
  // A repair may change which brackets open a query.
  const Parse afresh = [&](std::vector<Token>& given) {
    for (Token& token : given) {
      if (token.kind == QUERY_LPAREN) token.kind = LPAREN;
    }
    parse(given);
  };
  try {
    std::vector<Token> copy(std::from_range, tokens);
    afresh(copy);
    return std::nullopt;
  } catch (const SyntaxError& error) {
    return error.past_limit ? std::nullopt : Diagnosis(text, tokens, afresh, error).run();
  }
}

}  // namespace dtplan::sql
