#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "calendar/time.h"

namespace dtplan::calendar {

enum class DateOrder { unknown, day_first, month_first };

// What to assume when a timestamp does not give its zone, or the order of day and month.
struct Conventions {
  Zone zone;  // of a time with no offset
  DateOrder order = DateOrder::unknown;
};

struct Timestamp {
  Time time;
  bool has_offset = true;  // else Conventions::zone was used
};

// Reads ISO 8601, Snowflake's printed form (`2026-08-02 05:13:20.174 -0800`), the SQL API's epoch forms, and what a
// spreadsheet makes of them (`8/25/2026 5:13 PM`, `25.08.2026 17:13`, `25-Aug-2026`). It never guesses: the error, a
// clause that follows the value, says so when day and month could be either way round.
std::expected<Timestamp, std::string> parse_timestamp(std::string_view text, const Conventions& conventions = {});

}  // namespace dtplan::calendar
