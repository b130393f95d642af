#include "account/verify/definition.h"

#include <algorithm>
#include <ranges>

#include "account/counterparts.h"
#include "account/sql_text.h"
#include "base/placeholder.h"
#include "base/secrets.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

using Tokens = std::span<const Lexeme>;

constexpr std::size_t quoted_tokens = 6;

bool is(Tokens tokens, std::size_t i, std::string_view word) {
  return i < tokens.size() && equal_ignoring_case(tokens[i].text, word);
}

int depth_change(const Lexeme& token) { return token.text == "(" ? 1 : token.text == ")" ? -1 : 0; }

// What follows the AS or the REFRESH USING of a CREATE statement.
Tokens query_of(Tokens statement) {
  int depth = 0;
  for (std::size_t i = 0; i < statement.size(); ++i) {
    depth += depth_change(statement[i]);
    if (depth != 0) continue;
    if (is(statement, i, "REFRESH") && is(statement, i + 1, "USING")) return statement.subspan(i + 2);
    if (is(statement, i, "AS") && !is(statement, i + 1, "USER")) return statement.subspan(i + 1);
  }
  return {};
}

// Without a final semicolon, and the parentheses around all of it.
Tokens bare(Tokens query) {
  if (is(query, 0, "REFRESH") && is(query, 1, "USING")) query = query.subspan(2);
  while (!query.empty() && query.back().text == ";") query = query.first(query.size() - 1);
  const auto leading = static_cast<int>(
      std::ranges::distance(query | std::views::take_while([](const Lexeme& token) { return token.text == "("; })));
  int wrapping = leading;
  int depth = 0;
  const auto trailing = std::ranges::distance(
      query | std::views::reverse | std::views::take_while([](const Lexeme& token) { return token.text == ")"; }));
  for (std::size_t i = 0; i + static_cast<std::size_t>(trailing) < query.size(); ++i) {
    depth += depth_change(query[i]);
    if (i >= static_cast<std::size_t>(leading)) wrapping = std::min(wrapping, depth);
  }
  const auto pairs = static_cast<std::size_t>(std::clamp(wrapping, 0, static_cast<int>(trailing)));
  return query.subspan(pairs, query.size() - 2 * pairs);
}

// An unqualified name refers to the table's own schema or database.
bool same_name(std::string_view ours, std::string_view theirs, const Name& table) {
  std::vector<std::string> longer = split_name(ours);
  std::vector<std::string> shorter = split_name(theirs);
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  if (longer.size() == 3 && shorter.size() < 3 && may_be(table.database, longer.front())) longer.erase(longer.begin());
  if (longer.size() == 2 && shorter.size() < 2 && may_be(table.schema, longer.front())) longer.erase(longer.begin());
  return longer == shorter;
}

// `rest` points into `whole`, which is needed to tell whether a value follows a secret's key.
std::string excerpt(Tokens rest, std::string_view whole) {
  if (rest.empty()) return "nothing more";
  const std::string_view last = rest[std::min(rest.size(), quoted_tokens) - 1].text;
  const std::string shown = without_secrets(whole);
  std::string text;
  for (const char c : std::span(shown.begin() + (&rest.front().text.front() - whole.data()),
                                shown.begin() + (&last.back() + 1 - whole.data()))) {
    if (!is_space(c) || !text.ends_with(' ')) text += is_space(c) ? ' ' : c;
  }
  return fmt("`{}`", text);
}

std::optional<std::string> query_difference(Tokens ours, std::string_view our_text, Tokens theirs,
                                            std::string_view their_text, const Name& table) {
  const auto [our_rest, their_rest] = std::ranges::mismatch(ours, theirs, [&](const Lexeme& a, const Lexeme& b) {
    return a.text == b.text || (a.kind == Lexeme::Kind::name && b.kind == a.kind && same_name(a.text, b.text, table));
  });
  if (our_rest == ours.end() && their_rest == theirs.end()) return std::nullopt;
  return fmt("its query has {} in the repository, and {} in the account", excerpt({our_rest, ours.end()}, our_text),
             excerpt({their_rest, theirs.end()}, their_text));
}

bool lag_differs(const model::Lag& lag, const DynamicTable& real) {
  if (real.target_lag.empty() && !real.unscheduled) return false;
  switch (lag.kind) {
    case model::Lag::Kind::duration: return real.lag_seconds != lag.seconds;
    case model::Lag::Kind::downstream: return upper(real.target_lag) != "DOWNSTREAM";
    case model::Lag::Kind::none: return !real.target_lag.empty();
    case model::Lag::Kind::unknown: return false;
  }
  return false;
}

}  // namespace

DefinitionComparison compare_definitions(const model::Pipeline& pipeline, const model::Table& table,
                                         const DynamicTable& real) {
  DefinitionComparison result;
  const auto differs = [&](std::string_view what, std::string_view ours, std::string_view theirs) {
    result.differences.push_back(fmt("its {} is {} in the repository, and {} in the account", what,
                                     ours.empty() ? "not set" : ours, theirs.empty() ? "not set" : theirs));
  };
  if (lag_differs(table.lag, real)) differs("target lag", table.lag.written, real.target_lag);
  if (table.warehouse && !may_be(pipeline.warehouses[*table.warehouse].name, real.warehouse)) {
    differs("warehouse", pipeline.warehouses[*table.warehouse].name, real.warehouse);
  }

  // A snapshot has stars in place of what looks like a secret, so then only the rest can be compared.
  const bool is_masked = real.text.contains("***");
  const std::string our_text = is_masked ? without_credentials(table.query_text) : std::string(table.query_text);
  const std::string their_text = is_masked ? without_credentials(real.text) : real.text;
  const std::vector<Lexeme> ours = lexemes_of(our_text);
  const std::vector<Lexeme> statement = lexemes_of(their_text);
  const Tokens theirs = bare(query_of(statement));
  result.query_compared = !ours.empty() && !theirs.empty() && !has_placeholder(our_text);
  if (!result.query_compared) return result;
  const auto difference = query_difference(bare(ours), our_text, theirs, their_text, table.name);
  if (difference) result.differences.push_back(*difference);
  if (!difference && our_text != table.query_text) result.query_compared = false;
  return result;
}

}  // namespace dtplan::account
