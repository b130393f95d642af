#include <algorithm>
#include <expected>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "tabular/formats.h"

namespace dtplan::tabular {
namespace {

// The text of the object that the stream is at. Finding its end first means that only one row is ever parsed at a time.
std::expected<std::string, std::string> take_object(TextStream& stream) {
  std::string object;
  int depth = 0;
  bool in_string = false;
  bool escaped = false;
  for (std::string_view text = stream.ahead(); !text.empty(); text = stream.ahead()) {
    std::size_t length = 0;
    do {
      const char c = text[length++];
      if (in_string) {
        in_string = escaped || c != '"';
        escaped = !escaped && c == '\\';
      } else if (c == '"') {
        in_string = true;
      } else if (c == '{' || c == '[') {
        if (++depth > limits::nesting) return std::unexpected("the row is nested past the limit of 500 levels");
      } else if (c == '}' || c == ']') {
        --depth;
      }
    } while (depth > 0 && length < text.size());
    object.append(text, 0, length);
    stream.skip(length);
    if (depth == 0) return object;
    if (object.size() > limits::statement_bytes) return std::unexpected("the row is longer than the limit of 16 MB");
  }
  return std::unexpected("the file ends inside this row; it may be cut short");
}

class JsonRows {
 public:
  explicit JsonRows(Sink& sink) : sink_(sink) {}

  bool recognised() const { return recognised_; }
  void end_result() { columns_.clear(); }

  // Faults are reported only if the file is a known export. Until a row shows that it is, they are held back.
  void broken(std::size_t line, const std::string& cause) {
    if (recognised_) return sink_.broken(line, cause);
    if (early_faults_.size() < 100) early_faults_.emplace_back(line, cause);
  }

  void add(const std::string& text, std::size_t line) {
    const auto object = nlohmann::json::parse(text, nullptr, false);
    if (object.is_discarded()) return broken(line, "the row is not valid JSON");
    if (columns_.empty() || !fill_cells(object)) {
      if (!begin_result(object, line)) return broken(line, "the row's keys are not those of a known export");
      fill_cells(object);
    }
    sink_.row(cells_, line);
  }

 private:
  // False when the object has a key that is not one of the current columns. A column that it leaves out is NULL.
  bool fill_cells(const nlohmann::json& object) {
    cells_.assign(columns_.size(), {});
    std::size_t expected = 0;
    for (const auto& [key, value] : object.items()) {
      const bool in_order = expected < columns_.size() && equal_ignoring_case(key, columns_[expected]);
      const auto column = in_order ? expected : find_column(columns_, column_name(key));
      if (!column) return false;
      if (!value.is_null()) cells_[*column] = value.is_string() ? value.get<std::string>() : value.dump();
      expected = *column + 1;
    }
    return true;
  }

  bool begin_result(const nlohmann::json& object, std::size_t line) {
    std::vector<std::string> columns;
    for (const auto& item : object.items()) columns.push_back(column_name(item.key()));
    if (!sink_.recognises(columns)) return false;
    columns_ = std::move(columns);
    recognised_ = true;
    sink_.begin(columns_, line);
    for (const auto& [fault_line, cause] : early_faults_) sink_.broken(fault_line, cause);
    early_faults_.clear();
    return true;
  }

  Sink& sink_;
  std::vector<std::string> columns_;
  std::vector<std::string> cells_;
  std::vector<std::pair<std::size_t, std::string>> early_faults_;
  bool recognised_ = false;
};

}  // namespace

bool read_json(TextStream& stream, Sink& sink) {
  JsonRows rows(sink);
  int open_lists = 0;
  for (std::string_view text = stream.ahead(); !text.empty() && !sink.satisfied(); text = stream.ahead()) {
    const char c = text.front();
    const std::size_t line = stream.line();
    if (c == '{') {
      const auto object = take_object(stream);
      if (!object) {
        rows.broken(line, object.error());
        return rows.recognised();
      }
      rows.add(*object, line);
    } else if (c == '[' || c == ']') {
      open_lists += c == '[' ? 1 : -1;
      rows.end_result();
      stream.skip(1);
    } else if (c == ',' || is_space(c)) {
      stream.skip(1);
    } else {
      if (!is_client_chatter(stream.line_ahead(longest_header))) rows.broken(line, "this is not a JSON object");
      stream.skip_line();
    }
  }
  if (open_lists > 0 && !sink.satisfied()) rows.broken(stream.line(), "the list is never closed; it may be cut short");
  return rows.recognised();
}

}  // namespace dtplan::tabular
