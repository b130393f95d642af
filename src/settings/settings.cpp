#include "settings/settings.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "settings/keys.h"

namespace dtplan::settings {
namespace {

namespace fs = std::filesystem;

// TOML does not accept a lone CR as a line end.
void end_lines_with_lf(std::string& text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && (i + 1 == text.size() || text[i + 1] != '\n')) text[i] = '\n';
  }
}

// Text pasted from a web page or a chat often has no-break spaces.
std::string without_no_break_spaces(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  std::string plain;
  for (std::size_t found = 0; (found = text.find(no_break_space)) != std::string_view::npos;) {
    plain.append(text.substr(0, found)).append(" ");
    text.remove_prefix(found + no_break_space.size());
  }
  return plain.append(text);
}

}  // namespace

std::optional<fs::path> find_settings(const fs::path& folder) {
  std::error_code ignored;
  fs::path current = fs::absolute(folder.empty() ? "." : folder, ignored).lexically_normal();
  while (true) {
    const fs::path candidate = current / "dtplan.toml";
    if (is_there(candidate)) return candidate.lexically_proximate(fs::current_path());
    if (!current.has_relative_path()) return std::nullopt;
    current = current.parent_path();
  }
}

Settings parse_settings(std::string bytes, const std::string& shown) {
  if (bytes.size() > limits::statement_bytes) {
    throw Error(fmt("{}: a settings file may hold at most {} MB", shown, limits::statement_bytes >> 20U));
  }
  std::string text = without_no_break_spaces(decode_file(std::move(bytes), shown));
  end_lines_with_lf(text);
  std::vector<Entry> entries = read_toml(text, shown);
  // A newer format must be refused for its version, not for its first new key.
  std::ranges::stable_partition(entries, [](const Entry& entry) { return entry.path.front() == "version"; });
  Settings settings;
  for (const Entry& entry : entries) apply(entry, settings);
  return settings;
}

Settings load_settings(const fs::path& file) {
  Settings settings = parse_settings(read_file(file), file.generic_string());
  settings.file = file;
  return settings;
}

}  // namespace dtplan::settings
