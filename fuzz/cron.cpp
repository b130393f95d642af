// A task's SCHEDULE, and the times that follow from it.
#include "calendar/schedule.h"
#include "support/target.h"

void dtplan::fuzz::exercise(std::string_view input) {
  using namespace std::chrono;
  const auto schedule = calendar::parse_schedule(input);
  if (!schedule) return require(!schedule.error().message.empty());

  const calendar::Time start = sys_days(2027y / March / 13);
  const auto next = calendar::next_run(*schedule, start);
  require(!next || *next > start);
  require(calendar::runs_per_day(*schedule) >= 0);
  require(calendar::longest_gap_seconds(*schedule) > 0);
}
