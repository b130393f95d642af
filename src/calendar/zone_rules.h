#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "calendar/time.h"

namespace dtplan::calendar {

// One zone's offsets from UTC, read from a file of the tz database. RFC 9636 describes the format.
class ZoneRules {
 public:
  static std::optional<ZoneRules> read(std::string_view bytes);  // null if they are not such a file

  // Its end is Time::max() if the offset never changes again.
  Zone::Stretch stretch_at(Time time) const;

  // A change that comes each year.
  struct Yearly {
    enum class Form { weekday_of_month, day_without_leap, day_from_zero };

    Form form = Form::weekday_of_month;
    unsigned month = 0;
    unsigned week = 0;  // 5 is the last
    unsigned day = 0;
    std::chrono::seconds time{};    // from that day's midnight in UTC
    std::chrono::seconds offset{};  // from then on
  };

 private:
  struct Change {
    Time time;
    std::chrono::seconds offset{};  // from then on
  };

  std::vector<Change> changes_;  // the first is at Time::min()
  std::vector<Yearly> yearly_;   // after the last of those: none, or the start and the end of daylight saving
};

}  // namespace dtplan::calendar
