#include "settings/entry.h"

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::settings {
namespace {

// Far beyond any real table, and small enough that no product of two settings overflows.
constexpr double largest_amount = 1e18;

std::string loosely(std::string_view text) {
  std::string word = lower(trim(text));
  std::ranges::replace_if(word, [](char c) { return c == '-' || c == ' '; }, '_');
  return word;
}

std::string shown_value(const Entry& entry) {
  if (entry.kind == Entry::Kind::scalar) return fmt("`{}`", entry.value);
  return entry.kind == Entry::Kind::empty_table ? "a section" : "this list";
}

}  // namespace

void Entry::refuse(std::string_view accepted) const {
  throw Error(fmt("{}: `{}` cannot be {}; it takes {}", place, join(path, "."), shown_value(*this), accepted));
}

void Entry::refuse_key(std::string_view key, std::string_view where, std::span<const std::string> known) const {
  const std::vector<std::string> near = nearest(lower(key), known);
  throw Error(fmt("{}: unknown key `{}` {}{} Accepted: {}", place, key, where,
                  near.empty() ? "." : fmt("; did you mean `{}`?", near.front()), join(known, ", ")));
}

bool Entry::is(std::string_view word) const { return kind == Kind::scalar && loosely(value) == loosely(word); }

std::string Entry::text() const {
  if (kind != Kind::scalar) refuse("a string");
  return value;
}

std::vector<std::string> Entry::texts() const {
  if (kind == Kind::scalar) return {value};
  if (kind != Kind::list) refuse(R"(a list of strings, such as ["scratch/**"])");
  return items;
}

bool Entry::flag() const { return choice({"true", "false"}) == "true"; }

double Entry::amount() const {
  const auto number = parse_number(value);
  if (!number || *number < 0 || *number > largest_amount) refuse("a number from 0 to 1e18, such as 2.5 or 2_000_000");
  return std::abs(*number);
}

double Entry::positive_amount() const {
  const auto number = parse_number(value);
  if (!number || *number < 1e-9 || *number > largest_amount) refuse("a number above 0, up to 1e18");
  return *number;
}

double Entry::fraction() const {
  const auto number = parse_number(value);
  if (!number || *number < 0 || *number > 1) refuse("a number from 0 to 1");
  return std::abs(*number);
}

int Entry::whole(int least, int most) const {
  const auto number = parse_number(value);
  if (!number || *number < least || *number > most || *number != std::floor(*number)) {
    refuse(fmt("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*number);
}

double Entry::bytes() const {
  const auto number = parse_bytes(value);
  if (!number || *number < 0 || *number > largest_amount) {
    refuse(R"(a number of bytes from 0 to 1e18, or a size such as "180 GB" in KB, MB, GB, TB or PB)");
  }
  return std::abs(*number);
}

double Entry::seconds() const {
  auto number = parse_number(value);
  if (const auto duration = parse_duration(value)) number = duration->seconds;
  if (!number || *number < 0 || *number > 1e9) refuse(R"(seconds from 0 to 1e9, or a duration such as "2 minutes")");
  return std::abs(*number);
}

double Entry::interval() const {
  const auto duration = parse_duration(value);
  if (!duration || duration->seconds < 1) {
    refuse(R"(a duration of a second or more, such as "5 minutes", in seconds, minutes, hours, days or weeks)");
  }
  return duration->seconds;
}

Size Entry::size() const {
  const auto parsed = parse_size(value);
  if (!parsed) refuse(accepted_sizes);
  return *parsed;
}

std::string Entry::choice(std::initializer_list<std::string_view> accepted) const {
  for (const std::string_view word : accepted) {
    if (is(word)) return std::string(word);
  }
  const std::vector<std::string> words(accepted.begin(), accepted.end());
  refuse(fmt("{} or {}", join(std::span(words).first(words.size() - 1), ", "), words.back()));
}

}  // namespace dtplan::settings
