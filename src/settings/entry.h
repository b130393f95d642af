#pragma once

#include <expected>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "settings/units.h"

namespace dtplan::settings {

// One `key = value` of a TOML file or of the command line. The readers throw Error with the place, the key and what is
// accepted. They go by the value's text, so `"60"` and `60` mean the same.
struct Entry {
  enum class Kind { scalar, list, empty_table, other };

  std::vector<std::string> path;  // the sections, then the key
  Kind kind = Kind::scalar;
  std::string value;               // without quotes
  std::vector<std::string> items;  // of a list
  std::string place;               // "dtplan.toml:12"

  std::string text() const;
  std::vector<std::string> texts() const;
  bool flag() const;
  double amount() const;  // not negative
  double positive_amount() const;
  double fraction() const;
  int whole(int least, int most) const;
  double bytes() const;
  double seconds() const;   // a number, or a duration
  double interval() const;  // a duration with its unit, of a second or more
  Size size() const;
  std::string choice(std::initializer_list<std::string_view> accepted) const;  // in the accepted spelling
  bool is(std::string_view word) const;

  [[noreturn]] void refuse(std::string_view accepted) const;
  [[noreturn]] void refuse_key(std::string_view key, std::string_view where, std::span<const std::string> known) const;
};

struct TomlFault {
  std::size_t line = 0;
  std::size_t column = 0;
  std::string cause;  // may quote the text
};

// Every entry of a TOML text, in the order of its lines. The second throws Error for a fault.
std::expected<std::vector<Entry>, TomlFault> parse_toml(std::string_view text, const std::string& shown);
std::vector<Entry> read_toml(std::string_view text, const std::string& shown);

}  // namespace dtplan::settings
