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

using NameKind = MigrationName::Kind;

std::string spaced(std::string_view description) {
  std::string text(description);
  std::ranges::replace(text, '_', ' ');
  return text;
}

// schemachange ignores letter case, and accepts any text as a version. If the tool is unknown, accept what either
// Flyway or schemachange would run.
std::optional<MigrationName> parse_in_any_case(std::string_view file_name, MigrationTool tool) {
  const std::size_t separator = file_name.find("__");
  if (separator == std::string_view::npos || separator == 0) return std::nullopt;
  std::string name = lower(file_name);
  if (name.ends_with(".jinja")) name.resize(name.size() - 6);
  const auto prefix = std::string_view("bvrau").find(name.front());
  if (!name.ends_with(".sql") || prefix == std::string_view::npos) return std::nullopt;
  const auto kind = static_cast<NameKind>(prefix);
  const bool is_schemachange = tool == MigrationTool::schemachange;
  if (is_schemachange && kind == NameKind::baseline) return std::nullopt;
  const bool has_version = kind != NameKind::repeatable && kind != NameKind::always;
  const bool any_version = is_schemachange && kind == NameKind::versioned;
  if (has_version != (separator > 1) || (has_version && !any_version && !is_digit(name[1]))) return std::nullopt;
  const std::string written = name.substr(1, separator - 1);
  return MigrationName{kind, is_schemachange ? written : normal_version(written), written,
                       spaced(file_name.substr(separator + 2, name.size() - 4 - (separator + 2)))};
}

bool is_flyway_version(std::string_view text) {
  const auto is_part = [](char c) { return is_digit(c) || c == '.' || c == '_'; };
  return !text.empty() && is_digit(text.front()) && is_digit(text.back()) && std::ranges::all_of(text, is_part);
}

// Empty unless the name has one of the suffixes, in any letter case.
std::string_view without_suffix(std::string_view file_name, const MigrationNaming& naming) {
  for (const std::string& suffix : naming.suffixes) {
    if (lower(file_name).ends_with(lower(suffix))) return file_name.substr(0, file_name.size() - suffix.size());
  }
  return {};
}

std::optional<MigrationName> parse_for_flyway(std::string_view file_name, const MigrationNaming& naming) {
  const std::string_view stem = without_suffix(file_name, naming);
  const std::size_t separator = std::min(stem.find(naming.separator), stem.size());
  const std::string_view head = stem.substr(0, separator);
  const std::string description = spaced(stem.substr(std::min(stem.size(), separator + naming.separator.size())));
  if (stem.empty()) return std::nullopt;
  if (head == "afterMigrate") return MigrationName{.kind = NameKind::always, .description = std::string(file_name)};
  if (head == naming.repeatable) return MigrationName{.kind = NameKind::repeatable, .description = description};
  for (const auto& [prefix, kind] : {std::pair{&naming.versioned, NameKind::versioned},
                                     {&naming.undo, NameKind::undo},
                                     {&naming.baseline, NameKind::baseline}}) {
    if (!head.starts_with(*prefix) || !is_flyway_version(head.substr(prefix->size()))) continue;
    const std::string written(head.substr(prefix->size()));
    return MigrationName{kind, normal_version(written), written, description};
  }
  return std::nullopt;
}

}  // namespace

std::optional<MigrationName> MigrationNaming::parse(std::string_view file_name) const {
  return tool == MigrationTool::flyway ? parse_for_flyway(file_name, *this) : parse_in_any_case(file_name, tool);
}

bool MigrationNaming::is_callback(std::string_view file_name) const {
  const auto starts = [&](std::string_view word) {
    return file_name.size() > word.size() && file_name.starts_with(word) && is_letter(file_name[word.size()]) &&
           file_name[word.size()] == upper(file_name[word.size()]);
  };
  return tool != MigrationTool::schemachange &&
         (starts("before") || starts("after") || file_name.starts_with("createSchema"));
}

bool MigrationNaming::is_near_miss(std::string_view file_name) const {
  const std::size_t letters =
      static_cast<std::size_t>(std::ranges::find_if_not(file_name, is_letter) - file_name.begin());
  const std::string_view prefix = file_name.substr(0, letters);
  const std::string_view rest = file_name.substr(letters);
  const bool has_number = !rest.empty() && is_digit(rest.front());
  const bool has_separator = rest.contains("__") || rest.contains(separator);
  if (equal_ignoring_case(prefix, undo)) return false;
  if (equal_ignoring_case(prefix, versioned) || equal_ignoring_case(prefix, "v")) return has_number || has_separator;
  if (prefix == repeatable || prefix == "R" || prefix == "A") return rest.starts_with('_') || has_separator;
  if (equal_ignoring_case(prefix, repeatable) || prefix == "a") return has_separator;
  return letters <= 1 && has_number && has_separator;
}

std::string MigrationNaming::described() const {
  return fmt("`{0}1.2{1}name{2}` or `{3}{1}name{2}`", versioned, separator, suffixes.front(), repeatable);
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
