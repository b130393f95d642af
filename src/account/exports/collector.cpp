#include "account/exports/collector.h"

#include <algorithm>
#include <tuple>

#include "account/exports/store.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

constexpr std::size_t most_errors_per_file = 20;
constexpr std::size_t spreadsheet_rows = 1'048'575;

bool is_row_limit(const Export& result) {
  const bool of_function =
      result.kind == Kind::task_history || result.kind == Kind::refresh_history || result.kind == Kind::table_states;
  return result.rows == 10'000 || result.rows == spreadsheet_rows || (of_function && result.rows == 100);
}

// Sorts by `key`. Among rows with the same key, keeps the one in the worst state. Returns how many were removed.
template <typename Item, typename Key>
std::size_t keep_each_once(std::vector<Item>& items, Key key) {
  std::ranges::sort(
      items, [&](const Item& a, const Item& b) { return key(a) != key(b) ? key(a) < key(b) : a.state > b.state; });
  const auto repeats = std::ranges::unique(items, {}, key);
  const std::size_t count = repeats.size();
  items.erase(repeats.begin(), repeats.end());
  return count;
}

}  // namespace

void Collector::open(std::string origin, Time taken_at) {
  source_ = {.origin = std::move(origin), .taken_at = taken_at, .first_export = metadata_.exports.size()};
  layout_ = {};
}

std::string Collector::place(std::size_t line) const {
  return line == 0 ? source_.origin : fmt("{}:{}", source_.origin, line);
}

void Collector::begin(tabular::Columns columns, std::size_t line) {
  layout_ = Layout::recognise(columns).value();
  if (layout_.kind() == Kind::snapshot_note) return;
  Export result{.kind = layout_.kind(), .origin = source_.origin, .layout = layout_, .taken_at = source_.taken_at};
  if (const auto column = layout_.missing_column()) {
    result.fault = fmt("{}: this export of {} has no column {}", place(line), title(result.kind), *column);
    metadata_.warnings.push_back(result.fault);
  }
  metadata_.exports.push_back(std::move(result));
}

void Collector::row(tabular::Cells cells, std::size_t line) {
  const Row row(layout_, cells, reading_.conventions);
  try {
    store(row);
    report(line, row.faults());
  } catch (const BadCell& fault) {
    report(line, {{.message = fault.what()}});
  }
  source_.assumed_a_zone = source_.assumed_a_zone || row.assumed_a_zone();
}

void Collector::report(std::size_t line, const std::vector<CellFault>& faults) {
  std::vector<std::string> needed;
  for (const CellFault& fault : faults) {
    if (is_needed(reading_.job, layout_.kind(), fault.column)) {
      needed.push_back(fault.message);
    } else if (++source_.spare_faults <= most_errors_per_file) {
      warn(fmt("{}: {}", place(line), fault.message));
    }
  }
  if (!needed.empty()) broken(line, join(needed, "; "));
}

void Collector::broken(std::size_t line, const std::string& cause) {
  ++metadata_.broken_rows[layout_.kind()];
  if (++source_.broken_rows <= most_errors_per_file) metadata_.errors.push_back(fmt("{}: {}", place(line), cause));
}

void Collector::store(const Row& row) {
  if (layout_.kind() != Kind::snapshot_note) {
    ++metadata_.exports.back().rows;
    if (!metadata_.exports.back().fault.empty()) return;
  }
  switch (layout_.kind()) {
    case Kind::task_history: return store_task_run(row, reading_, metadata_);
    case Kind::tasks: return store_task(row, metadata_);
    case Kind::streams: return store_stream(row, metadata_);
    case Kind::dynamic_tables: return store_dynamic_table(row, source_.taken_at, metadata_);
    case Kind::table_states: return store_table_state(row, source_.taken_at, metadata_);
    case Kind::table_graph: return store_table_graph(row, metadata_);
    case Kind::refresh_history: return store_refresh(row, reading_, metadata_);
    case Kind::warehouses: return store_warehouse(row, metadata_);
    case Kind::metering: return store_metering(row, metadata_);
    case Kind::tables: return store_table(row, metadata_);
    case Kind::table_changes: return store_table_change(row, metadata_);
    case Kind::columns: return;
    case Kind::snapshot_note: return store_note(row);
  }
}

void Collector::store_note(const Row& row) {
  if (row.has("DTPLAN_SNAPSHOT")) {
    if (row.number("DTPLAN_SNAPSHOT") != snapshot_version) {
      throw Error(fmt("{} is a snapshot of version {}, and this dtplan reads version {}; upgrade it, or pull again",
                      source_.origin, row.cell("DTPLAN_SNAPSHOT"), snapshot_version));
    }
    source_.is_snapshot = true;
    source_.taken_at = std::min(reading_.now, row.required_time("TAKEN_AT"));
  } else if (row.has("DTPLAN_RESULT")) {
    close_pulled_result(row);
  } else {
    source_.ended = true;
  }
}

// In a snapshot, a note row follows each result. An empty or failed result has only its note.
void Collector::close_pulled_result(const Row& note) {
  const auto kind = parse_kind(note.cell("DTPLAN_RESULT"));
  if (!kind) note.refuse("DTPLAN_RESULT", "is not a result that this dtplan knows");
  auto& exports = metadata_.exports;
  if (exports.size() == source_.first_export) {
    exports.push_back({.kind = *kind, .origin = source_.origin, .taken_at = source_.taken_at});
  }
  std::size_t rows = 0;
  for (Export& result : std::span(exports).subspan(std::exchange(source_.first_export, exports.size()))) {
    rows += result.rows;
    result.pulled = true;
    result.since = note.time("SINCE");
    result.cut_off = note.flag("CUT_OFF").value_or(false);
    if (!note.cell("ERROR").empty()) result.fault = fmt("{} could not be read: {}", title(*kind), note.cell("ERROR"));
  }
  if (exports.back().cut_off) warn(fmt("{}: {} has more rows than can be paged", source_.origin, title(*kind)));
  if (note.count("ROW_TOTAL") != static_cast<double>(rows)) {
    note.refuse("ROW_TOTAL", fmt("does not match the number of rows found for {}, which is {}", title(*kind), rows));
  }
}

void Collector::close() {
  for (Export& result : std::span(metadata_.exports).subspan(source_.first_export)) {
    result.cut_off = is_row_limit(result);
    if (!result.cut_off) continue;
    warn(
        fmt("{} has exactly {} rows of {}, so it may be cut off at a row limit; raise RESULT_LIMIT, or export it in "
            "parts",
            source_.origin, result.rows, title(result.kind)));
  }
  if (source_.is_snapshot && !source_.ended) broken(0, "the snapshot is cut short; pull it again");
  if (source_.broken_rows > most_errors_per_file) {
    metadata_.errors.push_back(fmt("{}: {} more could not be read", source_.origin,
                                   counted(source_.broken_rows - most_errors_per_file, "row")));
  }
  if (source_.spare_faults > most_errors_per_file) {
    warn(fmt("{}: {} more could not be read", source_.origin,
             counted(source_.spare_faults - most_errors_per_file, "cell")));
  }
  if (source_.assumed_a_zone && !reading_.zone_is_given) {
    warn(fmt("{} has times with no offset, which were read as UTC; pass --time-zone if they are not", source_.origin));
  }
}

Metadata Collector::finish() && {
  std::size_t repeats = 0;
  for (auto& [name, history] : metadata_.task_history) {
    repeats +=
        keep_each_once(history.runs, [](const TaskRun& r) { return std::tuple(r.scheduled, r.attempt, r.query); });
  }
  for (auto& [name, table] : metadata_.dynamic_tables) {
    repeats += keep_each_once(table.refreshes, [](const Refresh& r) { return std::pair(r.data_timestamp, r.end); });
  }
  if (repeats > 0) warn(fmt("{} of history repeated other rows; each was counted once", counted(repeats, "row")));
  return std::move(metadata_);
}

}  // namespace dtplan::account
