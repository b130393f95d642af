#include "tabular/rows.h"

#include <algorithm>

#include "base/text.h"
#include "tabular/formats.h"

namespace dtplan::tabular {
namespace {

constexpr std::size_t most_title_lines = 200;

bool starts_json(std::string_view text) {
  const std::size_t opening = text.find_first_not_of(" \t");
  const std::size_t content = text.find_first_not_of("[{ \t\n");
  if (opening == std::string_view::npos || (text[opening] != '[' && text[opening] != '{')) return false;
  return content == std::string_view::npos || text[content] == '"' || text[content] == ']';
}

bool is_table_border(std::string_view line) {
  return line.starts_with("+--") || line.starts_with("┏━") || line.starts_with("╭─");
}

}  // namespace

std::string column_name(std::string_view written) {
  std::string name = upper(trim(written));
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::optional<std::size_t> find_column(Columns columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

bool is_client_chatter(std::string_view line) {
  return line.starts_with("* SnowSQL *") || line.starts_with("Type SQL statements") || line == "Goodbye!" ||
         (!line.empty() && is_digit(line.front()) && line.substr(0, 32).contains(" Row(s) produced"));
}

bool read_rows(const std::filesystem::path& file, Sink& sink) {
  TextStream stream(file);
  bool recognised = false;
  bool drawn = false;
  while (!stream.ahead().empty() && !sink.satisfied() && (recognised || stream.line() <= most_title_lines)) {
    if (starts_json(stream.ahead(longest_header))) return read_json(stream, sink) || recognised;
    const std::string_view line = stream.line_ahead(longest_header);
    drawn = drawn || is_table_border(line);
    const auto separator = header_separator(line, sink);
    if (!separator) {
      stream.skip_line();
    } else if (drawn) {
      sink.broken(stream.line(),
                  "a table drawn for the screen wraps and cuts its cells; export it with `snow sql --format csv` or "
                  "`snowsql -o output_format=csv`");
      return true;
    } else {
      read_delimited(stream, *separator, sink);
      recognised = true;
    }
  }
  return recognised;
}

}  // namespace dtplan::tabular
