#include "analysis/completion/offers.h"

#include <algorithm>
#include <set>

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/bare_functions.h"
#include "sql/scanner.h"

namespace dtplan::analysis::completion {
namespace {

std::string in_double_quotes(std::string_view stored) {
  std::string quoted = quote_identifier(stored);
  return quoted.starts_with('"') ? quoted : '"' + quoted + '"';
}

}  // namespace

Offers::Offers(std::string_view typed, Style style) : style_(std::move(style)) {
  if (typed.starts_with('"') || typed.starts_with('\'')) quote_ = typed.front();
  typed_ = typed.substr(quote_ ? 1 : 0);
  if (!quote_ && std::ranges::any_of(typed_, is_letter))
    style_.lower_names = style_.lower_keywords = upper(typed_) != typed_;
}

bool Offers::fits(std::string_view name) const {
  return std::ranges::contains_subrange(name, typed_, [](char a, char b) { return upper(a) == upper(b); });
}

bool Offers::starts(std::string_view name) const { return equal_ignoring_case(name.substr(0, typed_.size()), typed_); }

std::string Offers::name(std::string_view stored) const {
  if (const auto found = style_.templates.find(std::string(stored)); found != style_.templates.end())
    return found->second;
  if (stored.empty() || has_placeholder(stored)) return "";
  // The tokens from ALL to USING are the keywords that are not always allowed as a name, so they need quotes.
  const sql::TokenKind kind = sql::Scanner(stored).next().kind;
  if (quote_identifier(stored) != stored || std::ranges::contains(sql::bare_functions, stored) ||
      (kind >= sql::TokenKind::ALL && kind <= sql::TokenKind::USING))
    return in_double_quotes(stored);
  return style_.lower_names ? lower(stored) : std::string(stored);
}

std::string Offers::last_part(std::string_view stored) const {
  return quote_ && !stored.empty() && !has_placeholder(stored) ? in_double_quotes(stored) : name(stored);
}

std::string Offers::keyword(std::string_view word) const {
  return style_.lower_keywords ? lower(word) : std::string(word);
}

void Offers::add(Offer offer) {
  if (offer.name.empty()) offer.name = offer.text;
  offer.name = std::string(unquoted(offer.name));
  if (!offer.text.empty() && fits(offer.name)) offers_.push_back(std::move(offer));
}

Completions Offers::finish(Span replaced) && {
  std::ranges::stable_partition(offers_, [&](const Offer& offer) { return starts(offer.name); });
  Completions result{.replaced = replaced};
  std::set<std::pair<Offer::Kind, std::string>> seen;
  for (Offer& offer : offers_) {
    if (!seen.emplace(offer.kind, offer.text).second) continue;
    result.has_more = result.offers.size() == most;
    if (result.has_more) break;
    if (quote_) offer.name.insert(0, 1, quote_);
    result.offers.push_back(std::move(offer));
  }
  return result;
}

}  // namespace dtplan::analysis::completion
