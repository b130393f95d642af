#include "account/exports/row.h"

#include <algorithm>

#include "account/credentials.h"
#include "base/text.h"
#include "settings/units.h"

namespace dtplan::account {
namespace {

// A number as a spreadsheet may save it, without its grouping and with a decimal point. Null for "1,234".
std::optional<std::string> plain_number(std::string_view written) {
  std::string text;
  std::ranges::copy_if(written, std::back_inserter(text),
                       [](char c) { return c != ' ' && c != '\'' && static_cast<unsigned char>(c) < 0x80; });
  const auto commas = std::ranges::count(text, ',');
  const auto points = std::ranges::count(text, '.');
  const std::size_t comma = text.rfind(',');
  const bool could_group = commas == 1 && comma <= 3 && text.size() - comma == 4 && !text.starts_with('0');
  if (could_group && points == 0) return std::nullopt;
  const bool decimal_comma = commas == 1 && (points == 0 || text.rfind('.') < comma);
  if (decimal_comma || points > 1) std::erase(text, '.');
  if (!decimal_comma) std::erase(text, ',');
  std::ranges::replace(text, ',', '.');
  return text;
}

}  // namespace

std::string_view Row::cell(std::string_view column) const {
  const auto index = layout_.find(column);
  return index ? trim(cells_[*index]) : std::string_view();
}

std::string Row::word(std::string_view column) const { return upper(cell(column)); }

std::optional<double> Row::number(std::string_view column) const {
  const std::string_view written = cell(column);
  if (written.empty() || equal_ignoring_case(written, "null")) return std::nullopt;
  const auto plain = plain_number(written);
  if (!plain) refuse(column, "is ambiguous: its comma could group thousands or start the decimals");
  const auto value = settings::parse_number(*plain);
  if (!value || *value < 0 || *value > 1e18) refuse(column, "is not a number from 0 to 1e18");
  return value;
}

std::optional<double> Row::count(std::string_view column) const {
  const std::string_view written = cell(column);
  const std::size_t point = written.find('.');
  if (point > 0 && point <= 3 && written.size() - point == 4 && !written.starts_with('0') &&
      std::ranges::all_of(written.substr(point + 1), is_digit)) {
    refuse(column, "is ambiguous: its point could group thousands or start the decimals");
  }
  return number(column);
}

std::optional<bool> Row::flag(std::string_view column) const {
  const std::string value = word(column);
  if (value.empty()) return std::nullopt;
  if (value == "TRUE" || value == "YES" || value == "Y" || value == "1") return true;
  if (value == "FALSE" || value == "NO" || value == "N" || value == "0") return false;
  refuse(column, "is neither true nor false");
}

std::optional<Time> Row::time(std::string_view column) const {
  const std::string_view written = cell(column);
  if (written.empty() || written == "None") return std::nullopt;
  const auto parsed = calendar::parse_timestamp(written, conventions_);
  if (!parsed) refuse(column, parsed.error() + (parsed.error().contains("ambiguous") ? "; pass --date-order" : ""));
  assumed_a_zone_ = assumed_a_zone_ || !parsed->has_offset;
  return parsed->time;
}

Time Row::required_time(std::string_view column) const {
  const auto value = time(column);
  if (!value) throw BadCell(fmt("{} is empty", column));
  return *value;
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

void Row::refuse(std::string_view column, std::string_view cause) const {
  const std::string value = without_credentials(cell(column));
  std::size_t shown = std::min<std::size_t>(value.size(), 60);
  while (shown > 0 && shown < value.size() && !starts_character(value[shown])) --shown;
  throw BadCell(fmt("{} `{}{}` {}", column, value.substr(0, shown), shown < value.size() ? "..." : "", cause));
}

}  // namespace dtplan::account
