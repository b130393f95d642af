#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/files.h"
#include "calendar/zone_rules.h"

using namespace dtplan;
using namespace dtplan::calendar;
using namespace std::chrono;

namespace {

const std::filesystem::path database = DTPLAN_ZONEINFO;

void use_in_libc(const std::string& zone) {
  ::setenv("TZ", zone.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): there is one thread
  ::tzset();
}

seconds offset_by_libc(Time time) {
  const std::time_t count = floor<seconds>(time).time_since_epoch().count();
  std::tm local{};
  ::localtime_r(&count, &local);
  return seconds(local.tm_gmtoff);
}

// The first time at which the two differ, from both ends of each stretch and every 50 days between.
std::string first_difference(const auto& zone, year from, year to) {
  for (Time time = sys_days(from / 1 / 2); time < sys_days(to / 1 / 1);) {
    const Zone::Stretch stretch = zone.stretch_at(time);
    const Time next = std::min<Time>(stretch.end, time + days(50));
    if (next <= time || offset_by_libc(time) != stretch.offset || offset_by_libc(next - 1ms) != stretch.offset)
      return iso_text(time);
    time = next;
  }
  return "";
}

// A zone with no listed changes.
std::optional<ZoneRules> with_last_line(std::string_view line) {
  const std::string utc = read_file(database / "Etc/UTC");
  return ZoneRules::read(utc.substr(0, utc.rfind("UTC0")).append(line).append("\n"));
}

}  // namespace

TEST_CASE("every zone has the offsets that the C library reads from its file") {
  std::size_t zones = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(database)) {
    const std::string name = file.path().lexically_relative(database);
    if (name.front() < 'A' || name.front() > 'Z' || !file.is_regular_file()) continue;
    if (!read_file(file).starts_with("TZif")) continue;
    CAPTURE(name);
    use_in_libc(":" + file.path().string());
    CHECK(first_difference(Zone::named(name).value(), 1960y, 2060y).empty());
    ++zones;
  }
  CHECK(zones > 500);
}

TEST_CASE("yearly changes may count days in any of the three ways") {
  for (const char* line : {"AAA3BBB,J59/1,J60/23", "AAA-3:30BBB,59/0,300/24", "<-02>2<-01>,M10.5.0/-1,M2.5.3/50"}) {
    CAPTURE(line);
    use_in_libc(line);
    CHECK(first_difference(with_last_line(line).value(), 2020y, 2040y).empty());
  }
  const auto always_summer = with_last_line("EST5EDT,0/0,J365/25").value();
  for (Time time = sys_days(2027y / 12 / 30); time < sys_days(2028y / 1 / 3); time += 30min)
    CHECK(always_summer.stretch_at(time).offset == -4h);
}

TEST_CASE("a local time that is skipped or repeated has an earliest moment") {
  const Zone zone = Zone::named("america/los_angeles").value();
  CHECK(iso_text(zone.earliest(local_days(2027y / 3 / 14) + 150min)) == "2027-03-14T10:00:00Z");
  CHECK(iso_text(zone.earliest(local_days(2027y / 11 / 7) + 90min)) == "2027-11-07T08:30:00Z");
  CHECK(iso_text(zone.earliest(local_days(2027y / 11 / 7) + 2h)) == "2027-11-07T10:00:00Z");
  CHECK(iso_text(zone.earliest(local_days(9999y / 1 / 2))) == "9999-01-02T08:00:00Z");
}

TEST_CASE("a zone's file that is cut short or has a wrong rule is refused") {
  const std::string whole = read_file(database / "Europe/Berlin");
  for (std::size_t size = 0; size <= whole.rfind("\nCET"); ++size) REQUIRE(!ZoneRules::read(whole.substr(0, size)));
  for (const char* line : {"CET", "CET-1CEST", "CET-1CEST,M13.5.0,M10.5.0", "CET-1CEST,M3.5.0", "<+01"})
    CHECK(!with_last_line(line));
}
