#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Query results as Snowflake's clients and spreadsheets save them, read a row at a time.
namespace dtplan::tabular {

// Upper case, with underscores for spaces.
using Columns = std::span<const std::string>;

// One for each column. NULL is empty, and an object or an array is its JSON text.
using Cells = std::span<const std::string>;

// A file may hold several results, and other text before and between them.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual bool recognises(Columns columns) const = 0;  // whether these cells are a header, not a title or data
  virtual void begin(Columns columns, std::size_t line) = 0;
  virtual void row(Cells cells, std::size_t line) = 0;
  virtual void broken(std::size_t line, const std::string& cause) = 0;
  virtual bool satisfied() const { return false; }  // ends the reading early
};

// Reads CSV (with commas, semicolons, tabs or bars), JSON or JSON Lines. Returns whether the file held a result that
// the sink recognised. Throws Error when the file cannot be read.
bool read_rows(const std::filesystem::path& file, Sink& sink);

std::string column_name(std::string_view written);
std::optional<std::size_t> find_column(Columns columns, std::string_view name);

}  // namespace dtplan::tabular
