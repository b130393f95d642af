#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What goes into the library and what comes out. The fields mean what those of `dtplan plan --format json` do.
// Later releases may add members, and never rename or remove one.
namespace dtplan::api {

struct Options {
  std::vector<std::string> paths;  // files or folders; the working directory when empty
  std::string config;              // the settings file; the nearest dtplan.toml when empty
  std::map<std::string, std::string> variables;
  std::string target;
  unsigned jobs = 0;  // one for each core
};

enum class Verdict { incremental, full, rejected, unknown };
enum class Confidence { certain, likely, unknown };
enum class Severity { error, warning, note };

// Lines and columns start at 1 and count characters; `end_column` is one past the last.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  int end_line = 0;
  int end_column = 0;
};

struct Range {
  double low = 0;
  double expected = 0;
  double high = 0;
};

struct Reason {
  std::string rule;
  std::string message;
  std::optional<Place> place;
  std::vector<std::string> via;
};

struct DynamicTable {
  std::string project;
  std::string name;
  std::optional<Place> place;
  Verdict verdict = Verdict::unknown;
  std::optional<std::string> refresh_mode;
  Confidence confidence = Confidence::unknown;
  std::vector<Reason> reasons;
  std::optional<double> effective_lag_seconds;
  std::optional<Range> credits_per_month;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::warning;
  Confidence confidence = Confidence::unknown;
  std::string message;
  std::string help;
  std::string object;
  std::optional<Place> place;
};

struct Plan {
  std::vector<DynamicTable> dynamic_tables;
  std::vector<Finding> findings;
  Range credits_per_month;
  std::size_t failed_statements = 0;  // that matter, and were not understood
};

}  // namespace dtplan::api
