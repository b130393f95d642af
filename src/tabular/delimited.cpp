#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "tabular/formats.h"

namespace dtplan::tabular {
namespace {

std::vector<std::string> header_columns(std::string_view line, char separator) {
  std::vector<std::string> columns;
  for (std::string_view cell : split(line, separator)) {
    cell = trim(cell);
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
    columns.push_back(column_name(cell));
  }
  return columns;
}

// Splits the text into records, keeping the cells' memory from one to the next.
class Records {
 public:
  Records(TextStream& stream, char separator) : stream_(stream), separator_(separator) {}

  // Reads the next record. Returns what is wrong with it, or null if nothing is.
  std::optional<std::string> read() {
    count_ = 0;
    bytes_ = 0;
    while (true) {
      if (count_ == cells_.size()) cells_.emplace_back();
      std::string& cell = cells_[count_++];
      cell.clear();
      const bool closed = read_cell(cell);
      if (++bytes_ > limits::statement_bytes || count_ > longest_header) {
        stream_.skip_line();
        return "the row is longer than the limit of 16 MB; is a closing quote missing?";
      }
      if (!closed) return "a quoted cell is never closed; the file may be cut short";
      const std::string_view rest = stream_.ahead();
      if (rest.empty()) return std::nullopt;
      const bool ends_record = rest.front() == '\n';
      stream_.skip(1);
      if (ends_record) return std::nullopt;
    }
  }

  std::span<std::string> cells() { return std::span(cells_).first(count_); }

 private:
  bool read_cell(std::string& cell) {
    const std::string_view start = stream_.ahead(2);
    if (start.starts_with(" \"")) stream_.skip(1);
    if (stream_.ahead().starts_with('"')) {
      if (!read_quoted(cell)) return false;
    } else if (separator_ == '\t' && (start.starts_with("{\n") || start.starts_with("[\n"))) {
      read_pasted_json(cell);
    }
    append_until(cell, [this](char c) { return c == separator_ || c == '\n'; });
    return true;
  }

  bool read_quoted(std::string& cell) {
    stream_.skip(1);
    while (append_until(cell, [](char c) { return c == '"'; })) {
      const bool doubled = stream_.ahead(2).starts_with("\"\"");
      stream_.skip(doubled ? 2 : 1);
      if (!doubled) return true;
      cell += '"';
      ++bytes_;
    }
    return false;
  }

  // Rows copied from Snowsight have their objects on several lines, with no quotes around them.
  void read_pasted_json(std::string& cell) {
    append_until(cell, [previous = '\0'](char c) mutable {
      return std::exchange(previous, c) == '\n' && (c == '}' || c == ']');
    });
  }

  template <typename Stops>
  bool append_until(std::string& cell, Stops stops) {
    for (std::string_view text = stream_.ahead(); !text.empty(); text = stream_.ahead()) {
      std::size_t length = 0;
      while (length < text.size() && !stops(text[length])) ++length;
      cell.append(text, 0, length);
      stream_.skip(length);
      bytes_ += length;
      if (bytes_ > limits::statement_bytes) return false;
      if (length < text.size()) return true;
    }
    return false;
  }

  TextStream& stream_;
  char separator_;
  std::vector<std::string> cells_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

// A quick test that rules out most data rows. Every header that dtplan reads has a column that ends in NAME, and none
// that starts with a digit. The second test matters for rows of COLUMNS, which have column names as their data.
bool may_be_header(Cells cells) {
  const auto is_number = [](std::string_view cell) { return !trim(cell).empty() && is_digit(trim(cell).front()); };
  return std::ranges::none_of(cells, is_number) && std::ranges::any_of(cells, [](std::string_view cell) {
           return cell.size() >= 4 && equal_ignoring_case(cell.substr(cell.size() - 4), "NAME");
         });
}

std::vector<std::string> as_columns(Cells cells) {
  std::vector<std::string> columns;
  for (const std::string& cell : cells) columns.push_back(column_name(cell));
  while (!columns.empty() && columns.back().empty()) columns.pop_back();
  return columns;
}

}  // namespace

std::optional<char> header_separator(std::string_view line, const Sink& sink) {
  for (const char separator : {',', '\t', ';', '|'}) {
    if (line.contains(separator) && sink.recognises(header_columns(line, separator))) return separator;
  }
  return std::nullopt;
}

void read_delimited(TextStream& stream, char separator, Sink& sink) {
  Records records(stream, separator);
  std::vector<std::string> columns;
  while (!stream.ahead().empty() && !sink.satisfied()) {
    const std::size_t line = stream.line();
    if (const auto fault = records.read()) {
      sink.broken(line, *fault);
      if (columns.empty()) return;
      continue;
    }
    const std::span<std::string> cells = records.cells();
    const bool one_cell = std::ranges::all_of(cells.subspan(1), is_blank);
    if (one_cell && (is_blank(cells.front()) || is_client_chatter(cells.front()))) continue;
    if ((columns.empty() || may_be_header(cells)) && sink.recognises(as_columns(cells))) {
      columns = as_columns(cells);
      sink.begin(columns, line);
    } else if (columns.empty()) {
      return sink.broken(line, "the header has a quote that does not close where its cell ends");
    } else if (cells.size() < columns.size() || !std::ranges::all_of(cells.subspan(columns.size()), is_blank)) {
      sink.broken(line, fmt("the row has {}, and the header has {}", counted(cells.size(), "cell"), columns.size()));
    } else {
      for (std::string& cell : cells) {
        if (cell == "NULL" || cell == "null" || cell == "\\N") cell.clear();
      }
      sink.row(cells.first(columns.size()), line);
    }
  }
}

}  // namespace dtplan::tabular
