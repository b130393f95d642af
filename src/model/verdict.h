#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"

namespace dtplan::model {

enum class Mode { automatic, incremental, adaptive, custom_incremental, full };
enum class Verdict { incremental, full, rejected, unknown };

std::string_view to_string(Mode mode);  // as SQL spells it
std::string_view to_string(Verdict verdict);
std::optional<Mode> parse_mode(std::string_view text);

// In the order in which reasons are listed.
enum class Obstacle {
  forbidden,  // rejected in any mode
  blocker,    // FULL under AUTO, rejected under INCREMENTAL or ADAPTIVE
  upstream,   // reads a FULL table
  complex,    // FULL under AUTO only
  unknown,    // SQL that could not be read might be any of the above
  doubt,      // probably harmless; lowers the confidence of an incremental verdict
  slow,       // incremental, but each refresh is costly
};

std::string_view to_string(Obstacle obstacle);

// A view or function on the way from a table's definition to an obstacle.
struct Hop {
  std::string name;
  Span reference;
  bool is_function = false;
};

struct Reason {
  std::string rule;
  Obstacle obstacle = Obstacle::blocker;
  Confidence confidence = Confidence::certain;
  std::string message;  // a clause that can follow "because": "EXCEPT cannot be refreshed incrementally"
  Span span;
  std::vector<Hop> via;
  std::string subject;                  // the function or object that Snowflake's own message names
  std::optional<std::size_t> upstream;  // the upstream table that causes it: an index of Pipeline::tables
  bool is_unsettled = false;            // depends on a guessed template or undocumented behaviour, so is never an error
};

struct Outcome {
  Verdict verdict = Verdict::unknown;
  std::optional<Mode> refresh_mode;  // what Snowflake would show
  Confidence confidence = Confidence::unknown;
  std::vector<Reason> reasons;
  bool could_be_incremental = false;  // REFRESH_MODE = ADAPTIVE would be accepted, given the upstream tables' modes
};

}  // namespace dtplan::model
