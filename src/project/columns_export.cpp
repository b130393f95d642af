#include "project/columns_export.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "project/account_export.h"
#include "project/file_tree.h"
#include "tabular/numbers.h"
#include "tabular/rows.h"

namespace dtplan::project {
namespace {

namespace fs = std::filesystem;

// Snowsight, drivers and spreadsheets cut results off at these row counts, so such an export may be incomplete.
constexpr std::array<std::size_t, 3> row_limits = {1000, 10'000, 1'048'575};

bool lists_columns(tabular::Columns columns) {
  return tabular::find_column(columns, "COLUMN_NAME") && tabular::find_column(columns, "TABLE_NAME");
}

struct Listed {
  std::multimap<std::uint32_t, Outside::Column> by_position;
  bool may_be_cut = false;
};
using Listing = std::map<Name, Listed>;

class ColumnsProbe : public tabular::Sink {
 public:
  bool recognises(tabular::Columns columns) const override { return lists_columns(columns) || is_any_result(columns); }
  void begin(tabular::Columns columns, std::size_t) override { found = found.value_or(lists_columns(columns)); }
  void row(tabular::Cells, std::size_t) override {}
  void broken(std::size_t, const std::string&) override {}
  bool satisfied() const override { return found.has_value(); }

  std::optional<bool> found;
};

class ColumnsReader : public tabular::Sink {
 public:
  ColumnsReader(std::string shown, Listing& listing) : shown_(std::move(shown)), listing_(listing) {}

  bool recognises(tabular::Columns columns) const override { return lists_columns(columns) || is_any_result(columns); }

  void begin(tabular::Columns columns, std::size_t line) override {
    is_snapshot_ = is_snapshot_ || tabular::find_column(columns, "DTPLAN_SNAPSHOT");
    has_ended_ = has_ended_ || tabular::find_column(columns, "DTPLAN_END");
    header_.clear();
    if (!lists_columns(columns)) return;
    header_.assign_range(columns);
    for (const std::string_view needed : {"TABLE_CATALOG", "TABLE_SCHEMA", "ORDINAL_POSITION"}) {
      if (!tabular::find_column(columns, needed)) broken(line, fmt("this export of COLUMNS has no column {}", needed));
    }
  }

  void row(tabular::Cells cells, std::size_t line) override {
    if (header_.empty()) return;
    cells_ = cells;
    line_ = line;
    ++rows_;
    if (!trim(cell("DELETED")).empty()) return;
    const Name name{required("TABLE_CATALOG"), required("TABLE_SCHEMA"), required("TABLE_NAME")};
    const auto position = whole("ORDINAL_POSITION");
    if (!position) return broken(line, "ORDINAL_POSITION is empty");
    Outside::Column column{.name = required("COLUMN_NAME"),
                           .type = upper(trim(cell("DATA_TYPE"))),
                           .nullable = !equal_ignoring_case(trim(cell("IS_NULLABLE")), "NO")};
    const auto scale = whole("NUMERIC_SCALE");
    column.size = column.type == "NUMBER" && scale ? whole("NUMERIC_PRECISION") : whole("CHARACTER_MAXIMUM_LENGTH");
    column.scale = scale.value_or(0);
    Listed& table = listing_[name];
    if (tables_.empty() || tables_.back() != &table) tables_.push_back(&table);
    const auto [first, last] = table.by_position.equal_range(*position);
    if (std::none_of(first, last, [&](const auto& known) { return known.second == column; }))
      table.by_position.emplace(*position, std::move(column));
  }

  void broken(std::size_t line, const std::string& cause) override {
    if (!header_.empty() || is_snapshot_ || rows_ == 0) throw Error(fmt("{}:{}: {}", shown_, line, cause));
  }

  std::size_t finish() {
    if (is_snapshot_ && !has_ended_) throw Error(fmt("{}: the snapshot is cut short; pull it again", shown_));
    for (Listed* table : tables_) table->may_be_cut |= !is_snapshot_ && std::ranges::contains(row_limits, rows_);
    return rows_;
  }

 private:
  std::string_view cell(std::string_view column) const {
    const auto index = tabular::find_column(header_, column);
    return index ? std::string_view(cells_[*index]) : std::string_view();
  }

  std::string required(std::string_view column) {
    if (trim(cell(column)).empty()) broken(line_, fmt("{} is empty", column));
    return std::string(trim(cell(column)));
  }

  std::optional<std::uint32_t> whole(std::string_view column) {
    const std::string_view text = trim(cell(column));
    if (text.empty()) return std::nullopt;
    const auto number = tabular::parse_count(text);
    if (!number || *number < 0 || *number > 1e9)
      broken(line_, fmt("{} is not a whole number: {}", column, text.substr(0, 40)));
    return static_cast<std::uint32_t>(number.value_or(0));
  }

  std::string shown_;
  Listing& listing_;
  std::vector<std::string> header_;  // empty while the file's current result does not list columns
  tabular::Cells cells_;
  std::size_t line_ = 0;
  std::size_t rows_ = 0;
  std::vector<Listed*> tables_;
  bool is_snapshot_ = false;
  bool has_ended_ = false;
};

// A gap in the positions means that rows are missing. A repeated position means that two tables share the name.
Outside::Table table_of(const Listed& listed) {
  Outside::Table table{.complete = !listed.may_be_cut};
  for (const auto& [position, column] : listed.by_position) {
    if (listed.by_position.count(position) > 1 ||
        std::ranges::contains(table.columns, column.name, &Outside::Column::name))
      return {.complete = false};
    table.columns.push_back(column);
    table.complete &= position == table.columns.size();
  }
  return table;
}

std::vector<fs::path> exports_at(const fs::path& path) {
  if (disk()->kind(path) != FileTree::Kind::directory) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : disk()->list(path)) {
    if (entry.kind != FileTree::Kind::file) continue;
    if (entry.name == "snapshot.jsonl" || is_columns_export(path / entry.name)) files.push_back(path / entry.name);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool is_columns_export(const fs::path& file) {
  ColumnsProbe probe;
  if (has_export_extension(file)) tabular::read_rows(file, probe);
  return probe.found.value_or(false);
}

void read_columns_exports(const std::vector<fs::path>& paths, Outside& outside) {
  Listing listing;
  for (const fs::path& path : paths) {
    std::size_t rows = 0;
    for (const fs::path& file : exports_at(path)) {
      ColumnsReader reader(file.lexically_normal().generic_string(), listing);
      tabular::read_rows(file, reader);
      rows += reader.finish();
    }
    if (rows == 0) {
      throw Error(
          fmt("{} holds no rows of COLUMNS; `dtplan pull` saves them, and `dtplan pull --print-sql` shows the query",
              path.lexically_normal().generic_string()));
    }
  }
  for (const auto& [name, listed] : listing) outside.tables[name] = table_of(listed);
}

}  // namespace dtplan::project
