#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "account/exports/metadata.h"
#include "account/exports/needs.h"
#include "account/exports/row.h"
#include "calendar/timestamp.h"
#include "tabular/rows.h"

namespace dtplan::account {

inline constexpr int snapshot_version = 1;

struct Reading {
  Time now;
  bool now_is_given = false;  // if so, `now` is when the exports were made; if not, each file's own time is
  calendar::Conventions conventions;
  bool zone_is_given = false;
  Job job = Job::health;
  std::function<bool(const Name&)> ignores;  // ignored tasks, whose failures must not fill the list of newest failures
};

// Gathers the rows of any number of files, or of live queries, into Metadata.
class Collector : public tabular::Sink {
 public:
  explicit Collector(Reading reading) : reading_(std::move(reading)) {}

  void open(std::string origin, Time taken_at);
  void close();
  void warn(std::string message) { metadata_.warnings.push_back(std::move(message)); }
  Metadata finish() &&;

  bool recognises(tabular::Columns columns) const override { return Layout::recognise(columns).has_value(); }
  void begin(tabular::Columns columns, std::size_t line) override;
  void row(tabular::Cells cells, std::size_t line) override;
  void broken(std::size_t line, const std::string& cause) override;

 private:
  void store(const Row& row);
  void report(std::size_t line, const std::vector<CellFault>& faults);
  void store_note(const Row& row);
  void close_pulled_result(const Row& note);
  std::string place(std::size_t line) const;

  // What is known about the file that is being read.
  struct Source {
    std::string origin;
    Time taken_at;
    std::size_t first_export = 0;
    std::size_t broken_rows = 0;
    std::size_t spare_faults = 0;
    bool assumed_a_zone = false;
    bool is_snapshot = false;
    bool ended = false;
  };

  Reading reading_;
  Metadata metadata_;
  Source source_;
  Layout layout_;
};

// Reads a file, or every export in a folder and below it. Throws Error for a path that cannot be read.
Metadata read_exports(const std::filesystem::path& path, const Reading& reading);

}  // namespace dtplan::account
