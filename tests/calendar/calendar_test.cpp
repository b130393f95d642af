#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <ctime>
#include <random>
#include <set>

#include "base/text.h"
#include "calendar/schedule.h"
#include "calendar/timestamp.h"

using namespace dtplan;
using namespace dtplan::calendar;
using namespace std::chrono_literals;

namespace {

Time at(std::string_view text) { return parse_timestamp(text).value().time; }

std::string read(std::string_view text, const Conventions& conventions = {}) {
  const auto parsed = parse_timestamp(text, conventions);
  return parsed ? iso_text(parsed->time) : parsed.error();
}

Schedule cron(std::string_view fields) { return parse_schedule(fmt("USING CRON {}", fields)).value(); }

std::string next(std::string_view fields, std::string_view after) {
  return iso_text(next_run(cron(fields), at(after)).value());
}

}  // namespace

TEST_CASE("a time that an offset pushes past the year 9999 is its last moment") {
  CHECK(iso_text(parse_timestamp("9999-12-31 23:59:59 -0800").value().time) == "9999-12-31T23:59:59.999Z");
}

TEST_CASE("every way of writing one moment reads the same") {
  for (const char* text :
       {"2026-12-25 04:00:00.000 Z", "2026-12-24 20:00:00.000 -0800", "2026-12-24T21:00:00-07:00", "2026-12-25 04:00",
        "2026-12-25 09:30:00+05:30", "2026-12-25 05:00:00+01", "2026/12/25 4:00 UTC", "1798171200.000000000",
        "1798171200.000000000 1500", "1798171200000000000", "1798171200000", "12/25/2026 4:00:00 AM", "25/12/26 04:00",
        "25.12.2026 04:00", "25-Dec-2026 04:00", "December 25, 2026, 4:00\u202Fam"}) {
    CAPTURE(text);
    CHECK(read(text) == "2026-12-25T04:00:00Z");
  }
  CHECK(read("2026-08-31T23:39:10.764000-07:00") == "2026-09-01T06:39:10.764Z");
  CHECK(read("12/25/2026 12:05 AM") == "2026-12-25T00:05:00Z");
}

TEST_CASE("what a timestamp leaves open is never guessed") {
  CHECK(read("03/04/2026 10:00").contains("ambiguous"));
  CHECK(read("03/04/2026 10:00", {.order = DateOrder::day_first}) == "2026-04-03T10:00:00Z");
  CHECK(read("03/04/2026 10:00", {.order = DateOrder::month_first}) == "2026-03-04T10:00:00Z");
  CHECK(read("2026-07-01 10:00", {.zone = Zone::named("Europe/Paris").value()}) == "2026-07-01T08:00:00Z");
  for (const char* text : {"", "13:20.2", "46381.25", "2026-02-30 10:00", "2026-12-25 25:00", "2026-12-25 10:00 PST"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_timestamp(text));
  }
}

TEST_CASE("schedules are accepted and refused as by Snowflake") {
  CHECK(parse_schedule("10 S")->interval_seconds == 10);
  CHECK(parse_schedule("45 m")->interval_seconds == 2700);
  CHECK(parse_schedule("192 HOURS")->interval_seconds == 691200);
  for (const char* text : {"9 SECONDS", "11521 MINUTES", "1 DAY", "0 SECONDS", "5M", "1 MINS", "1 HR", " 5 M", "5  M",
                           "1.5 HOURS", "99999999999999999999 H", ""}) {
    CAPTURE(text);
    CHECK(parse_schedule(text).error().refused);
  }
  for (const char* fields : {"0 0 ? * * UTC", "*/0 * * * * UTC", "10-5 * * * * UTC", "0 0 L-3 * * UTC",
                             "0 0 15W * * UTC", "0 0 * * 1#2 UTC", "0 0 * * 7 UTC", "60 * * * * UTC", "0 0 0 * * * UTC",
                             "0 0 * * *", "0 0 * * * +01:00", "0 0 * * * PST", "0 0 31 2 * UTC", "0, 0 * * * UTC"}) {
    CAPTURE(fields);
    CHECK(parse_schedule(fmt("USING CRON {}", fields)).error().refused);
  }
  CHECK_FALSE(parse_schedule("USING CRON 0 0 * * L UTC").error().refused);
}

TEST_CASE("cron fields mean what Snowflake documents") {
  CHECK(next("0 0 1 4/3 * UTC", "2026-10-02") == "2027-04-01T00:00:00Z");
  CHECK(next("0 6 L * * UTC", "2028-02-01") == "2028-02-29T06:00:00Z");
  CHECK(next("0 6 * * 5L UTC", "2026-12-01") == "2026-12-25T06:00:00Z");
  CHECK(next("0 6 20 * mon UTC", "2026-12-15") == "2026-12-20T06:00:00Z");
  CHECK(next("0 6 20 * mon UTC", "2026-12-20 06:00") == "2026-12-21T06:00:00Z");
  CHECK(next("0 1 * * * America/Los_Angeles", "2026-11-01 08:00Z") == "2026-11-01T09:00:00Z");
  CHECK(next("0 2 * * * America/Los_Angeles", "2026-03-07 10:00Z") == "2026-03-09T09:00:00Z");
}

TEST_CASE("a schedule's rate, longest gap and exposure to daylight saving") {
  CHECK(runs_per_day(cron("*/5 * * * * UTC")) == 288);
  CHECK(runs_per_day(cron("0 0 1 * * UTC")) == 48.0 / 1461);
  CHECK(runs_per_day(*parse_schedule("2 HOURS")) == 12);
  CHECK(longest_gap_seconds(cron("* * * * * Europe/Paris")) == 60);
  CHECK(longest_gap_seconds(cron("0 1,23 * * * UTC")) == 22 * 3600);
  CHECK(longest_gap_seconds(cron("0 9-17 * * MON-FRI UTC")) == 64 * 3600);
  CHECK(longest_gap_seconds(cron("15 6 L * * UTC")) == 31 * 86400);
  CHECK(longest_gap_seconds(cron("0 0 29 2 * UTC")) == 1461 * 86400);
  CHECK(longest_gap_seconds(cron("0 9 * * * America/New_York")) == 25 * 3600);
  CHECK(longest_gap_seconds(cron("30 2 * * * America/New_York")) == 47 * 3600);
  CHECK(observes_daylight_saving(*Zone::named("Europe/Dublin")));
  CHECK(observes_daylight_saving(*Zone::named("US/Pacific")));
  CHECK_FALSE(observes_daylight_saving(*Zone::named("Asia/Kolkata")));
  CHECK(covers_changing_hours(*cron("0 */2 * * * UTC").cron));
  CHECK_FALSE(covers_changing_hours(*cron("2 * * * * UTC").cron));
  CHECK_FALSE(covers_changing_hours(*cron("2 0,3 * * * UTC").cron));
}

// The C library converts each minute by a POSIX rule, which shares nothing with the zone code under test.
TEST_CASE("seeded schedules fire at the minutes that the C library says, across changes of the clock") {
  struct Change {
    const char* zone;
    const char* rule;
    const char* day_before;
  };
  std::mt19937 random(7);
  const auto some = [&](unsigned count, unsigned bound) {
    std::set<int> values;
    while (values.size() < count) values.insert(static_cast<int>(random() % bound));
    return values;
  };
  const auto listed = [](const std::set<int>& values) {
    std::string text;
    for (const int value : values) text += fmt("{}{}", text.empty() ? "" : ",", value);
    return text;
  };
  for (const Change& change : {Change{"America/Los_Angeles", "PST8PDT,M3.2.0,M11.1.0", "2027-03-13"},
                               Change{"America/Los_Angeles", "PST8PDT,M3.2.0,M11.1.0", "2027-11-06"},
                               Change{"Europe/Berlin", "CET-1CEST,M3.5.0,M10.5.0/3", "2027-03-27"},
                               Change{"Europe/Berlin", "CET-1CEST,M3.5.0,M10.5.0/3", "2027-10-30"},
                               Change{"Australia/Lord_Howe", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", "2027-04-02"},
                               Change{"Australia/Lord_Howe", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", "2027-10-01"}}) {
    ::setenv("TZ", change.rule, 1);
    ::tzset();
    for (int trial = 0; trial < 20; ++trial) {
      const auto minutes = some(3, 60);
      const auto hours = some(2, 5);
      const std::string fields = fmt("{} {} * * * {}", listed(minutes), listed(hours), change.zone);
      CAPTURE(fields, change.day_before);
      const Schedule schedule = cron(fields);
      const Time start = at(change.day_before);
      Time previous = start;
      for (Time time = start + 1min; time < start + 72h; time += 1min) {
        const std::time_t seconds = time.time_since_epoch() / 1s;
        std::tm local{};
        ::localtime_r(&seconds, &local);
        if (!minutes.contains(local.tm_min) || !hours.contains(local.tm_hour)) continue;
        REQUIRE(iso_text(next_run(schedule, previous).value()) == iso_text(time));
        previous = time;
      }
      CHECK(previous > start);
    }
  }
}
