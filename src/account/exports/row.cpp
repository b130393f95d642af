#include "account/exports/row.h"

#include <algorithm>

#include "base/secrets.h"
#include "base/text.h"
#include "tabular/numbers.h"

namespace dtplan::account {
namespace {

bool is_null(std::string_view cell) { return cell.empty() || cell == "None" || equal_ignoring_case(cell, "null"); }

}  // namespace

std::string_view Row::cell(std::string_view column) const {
  const auto index = layout_.find(column);
  return index ? trim(cells_[*index]) : std::string_view();
}

std::string Row::word(std::string_view column) const { return upper(cell(column)); }

std::string Row::choice(std::string_view column, std::initializer_list<std::string_view> words) const {
  if (is_null(cell(column))) return {};
  std::string value = word(column);
  if (std::ranges::contains(words, value)) return value;
  unreadable(column, "is not one of " + join(std::vector<std::string>(words.begin(), words.end()), ", "));
  return {};
}

std::optional<double> Row::number(std::string_view column) const {
  if (is_null(cell(column))) return std::nullopt;
  const auto value = tabular::parse_amount(cell(column));
  if (!value) return unreadable(column, value.error());
  return *value;
}

std::optional<double> Row::count(std::string_view column) const {
  if (is_null(cell(column))) return std::nullopt;
  const auto value = tabular::parse_count(cell(column));
  if (!value) return unreadable(column, value.error());
  return *value;
}

std::optional<bool> Row::flag(std::string_view column) const {
  if (is_null(cell(column))) return std::nullopt;
  const std::string value = word(column);
  if (value == "TRUE" || value == "YES" || value == "Y" || value == "1") return true;
  if (value == "FALSE" || value == "NO" || value == "N" || value == "0") return false;
  return unreadable(column, "is neither true nor false");
}

std::optional<Time> Row::time(std::string_view column) const {
  const std::string_view written = cell(column);
  if (is_null(written)) return std::nullopt;
  const auto parsed = calendar::parse_timestamp(written, conventions_);
  if (!parsed)
    return unreadable(column, parsed.error() + (parsed.error().contains("ambiguous") ? "; pass --date-order" : ""));
  assumed_a_zone_ = assumed_a_zone_ || !parsed->has_offset;
  return parsed->time;
}

Time Row::required_time(std::string_view column) const {
  const auto value = time(column);
  if (!value) throw BadCell(is_unreadable(column) ? faults_.back().message : fmt("{} is empty", column));
  return *value;
}

bool Row::has_ended(std::string_view column) const {
  if (is_null(cell(column))) return false;
  required_time(column);
  return true;
}

Name Row::name() const {
  Name name{text("DATABASE_NAME"), text("SCHEMA_NAME"), text("NAME")};
  if (name.database.empty() || name.schema.empty() || name.object.empty()) {
    if (const std::string_view qualified = cell("QUALIFIED_NAME"); !qualified.empty()) {
      name = parse_name(qualified).value_or(name);
    }
  }
  if (name.object.empty()) throw BadCell("NAME is empty");
  return name;
}

void Row::refuse(std::string_view column, std::string_view cause) const { throw BadCell(describe(column, cause)); }

std::nullopt_t Row::unreadable(std::string_view column, std::string_view cause) const {
  if (!is_unreadable(column)) faults_.push_back({std::string(column), describe(column, cause)});
  return std::nullopt;
}

bool Row::is_unreadable(std::string_view column) const {
  return std::ranges::contains(faults_, column, &CellFault::column);
}

std::string Row::describe(std::string_view column, std::string_view cause) const {
  const std::string value = without_credentials(cell(column));
  std::size_t shown = std::min<std::size_t>(value.size(), 60);
  while (shown > 0 && shown < value.size() && !starts_character(value[shown])) --shown;
  return fmt("{} `{}{}` {}", column, value.substr(0, shown), shown < value.size() ? "..." : "", cause);
}

}  // namespace dtplan::account
