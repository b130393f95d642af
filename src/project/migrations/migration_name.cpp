#include "project/migrations/migration_name.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::project {
namespace {

std::string_view take_run(std::string_view& text, bool digits) {
  const std::string_view run(text.begin(), std::ranges::find_if(text, [&](char c) { return is_digit(c) != digits; }));
  text.remove_prefix(run.size());
  return run;
}

std::string_view take_number(std::string_view& text) {
  std::string_view digits = take_run(text, true);
  while (digits.size() > 1 && digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

std::string normal_version(std::string_view written) {
  std::string version;
  while (!written.empty()) version.append(take_number(written)).append(take_run(written, false));
  std::ranges::replace(version, '_', '.');
  while (version.ends_with(".0")) version.resize(version.size() - 2);
  return version;
}

}  // namespace

std::optional<MigrationName> parse_migration_name(std::string_view file_name) {
  const std::size_t separator = file_name.find("__");
  if (separator == std::string_view::npos || separator == 0) return std::nullopt;
  std::string name = lower(file_name);
  if (name.ends_with(".jinja")) name.resize(name.size() - 6);
  const auto prefix = std::string_view("bvrau").find(name.front());
  if (!name.ends_with(".sql") || prefix == std::string_view::npos) return std::nullopt;
  const auto kind = static_cast<MigrationName::Kind>(prefix);
  const bool has_version = kind != MigrationName::Kind::repeatable && kind != MigrationName::Kind::always;
  if (has_version ? !is_digit(name[1]) : separator != 1) return std::nullopt;
  std::string description(file_name.substr(separator + 2, name.size() - 4 - (separator + 2)));
  std::ranges::replace(description, '_', ' ');
  return MigrationName{kind, normal_version(std::string_view(name).substr(1, separator - 1)), description};
}

bool naturally_before(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const std::string_view word_a = take_run(a, false);
    const std::string_view word_b = take_run(b, false);
    if (word_a != word_b) return word_a < word_b;
    const std::string_view number_a = take_number(a);
    const std::string_view number_b = take_number(b);
    if (number_a != number_b) return std::pair(number_a.size(), number_a) < std::pair(number_b.size(), number_b);
  }
  return a.size() < b.size();
}

}  // namespace dtplan::project
