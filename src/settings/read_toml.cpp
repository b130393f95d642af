#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "settings/entry.h"
#include "settings/toml_library.h"

namespace dtplan::settings {
namespace {

static_assert(TOML_MAX_NESTED_VALUES == limits::nesting);

using PlacedEntries = std::vector<std::pair<toml::source_position, Entry>>;

// toml++ has undefined behaviour when it tests whether a letter such as é is a space, but not for private-use
// characters. So such letters are moved to Unicode's last, private-use plane before parsing, and moved back after.
constexpr char32_t last_plane = 0x100000;

std::string with_plane_swapped(std::string_view text, char32_t from) {
  using boost::locale::conv::utf_to_utf;
  std::u32string characters = utf_to_utf<char32_t>(std::string(text));
  for (char32_t& character : characters) {
    if (character > from + 0xA0 && character < from + 0xFEFF) character ^= last_plane;
  }
  return utf_to_utf<char>(characters);
}

std::string disguised(std::string_view text) { return with_plane_swapped(text, 0); }
std::string restored(std::string_view text) { return with_plane_swapped(text, last_plane); }

std::optional<std::string> scalar_text(const toml::node& node) {
  if (const auto* string = node.as_string()) return restored(string->get());
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt("{}", number->get());
  if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  if (const auto* date = node.as_date()) {
    return fmt("{:04}-{:02}-{:02}", date->get().year, date->get().month, date->get().day);
  }
  return std::nullopt;
}

void read_value(const toml::node& node, Entry& entry) {
  entry.kind = node.is_table() ? Entry::Kind::empty_table : Entry::Kind::other;
  if (auto text = scalar_text(node)) {
    entry.kind = Entry::Kind::scalar;
    entry.value = std::move(*text);
  } else if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) {
      if (!item.is_string()) return;
      entry.items.push_back(restored(item.as_string()->get()));
    }
    entry.kind = Entry::Kind::list;
  }
}

void flatten(const toml::table& table, const std::vector<std::string>& path, const std::string& shown,
             PlacedEntries& entries) {
  for (const auto& [key, node] : table) {
    Entry entry{.path = path, .place = fmt("{}:{}", shown, key.source().begin.line)};
    entry.path.push_back(restored(key.str()));
    if (const auto* inner = node.as_table(); inner && !inner->empty()) {
      flatten(*inner, entry.path, shown, entries);
    } else {
      read_value(node, entry);
      entries.emplace_back(key.source().begin, std::move(entry));
    }
  }
}

// toml++ does not limit the depth of a dotted key (a.b.c...), and it frees tables recursively. A very deep key could
// overflow the stack, so it is refused before parsing.
std::optional<TomlFault> find_deep_key(std::string_view text) {
  std::size_t number = 0;
  std::ptrdiff_t in_open_tables = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).starts_with('#')) continue;
    const auto dots = std::ranges::count(line.substr(0, line.contains('{') ? line.size() : line.rfind('=')), '.');
    if (line.contains('{') && line.contains('[') && dots > 20) in_open_tables += dots;
    if (dots > limits::nesting || in_open_tables > 20 * limits::nesting)
      return TomlFault{number, 1, fmt("A key has more than the limit of {} parts", limits::nesting)};
  }
  return std::nullopt;
}

}  // namespace

std::expected<std::vector<Entry>, TomlFault> parse_toml(std::string_view text, const std::string& shown) {
  if (auto fault = find_deep_key(text)) return std::unexpected(std::move(*fault));
  PlacedEntries placed;
  try {
    flatten(toml::parse(disguised(text)), {}, shown, placed);
  } catch (const toml::parse_error& error) {
    const toml::source_position& place = error.source().begin;
    return std::unexpected(TomlFault{place.line, place.column, restored(error.description())});
  }
  std::ranges::stable_sort(placed, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Entry> entries;
  entries.reserve(placed.size());
  for (auto& [position, entry] : placed) entries.push_back(std::move(entry));
  return entries;
}

std::vector<Entry> read_toml(std::string_view text, const std::string& shown) {
  auto entries = parse_toml(text, shown);
  if (entries) return std::move(*entries);
  const auto& [line, column, cause] = entries.error();
  throw Error(fmt("{}:{}:{}: this is not valid TOML. {}", shown, line, column, cause));
}

}  // namespace dtplan::settings
