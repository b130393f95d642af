#pragma once

#include <optional>

namespace dtplan {

// What a repository says about the data in a table, beside its definition.
struct Recorded {
  struct Size {
    double rows = 0;
    std::optional<double> bytes;
    bool of_seed = false;  // measured from a dbt seed's file, not read from dbt's catalog

    bool operator==(const Size&) const = default;
  };

  std::optional<Size> size;
  std::optional<double> fresh_within_seconds;  // by dbt's source freshness
  bool seed = false;
  bool auto_ingest = false;    // a pipe loads each file as it arrives
  bool only_appended = false;  // the pipe's loads are the only changes to its rows
};

}  // namespace dtplan
