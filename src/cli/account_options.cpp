#include "cli/account_options.h"

#include "base/error.h"
#include "base/text.h"
#include "settings/units.h"

namespace dtplan::cli {
namespace {

constexpr auto takes_value = Option::Kind::value;

}  // namespace

std::vector<Option> with_export_options(std::vector<Option> own) {
  own.push_back({"--now", takes_value, "Use this as the current time, and as the time of the exports", "TIMESTAMP"});
  own.push_back(
      {"--time-zone", takes_value, "The time zone of exported times that have no offset; UTC by default", "ZONE"});
  own.push_back(
      {"--date-order", takes_value, "How to read a date such as 03/04/2026", "ORDER", {"day-first", "month-first"}});
  return own;
}

account::Reading reading_of(const Invocation& invocation) {
  account::Reading reading{
      .now = calendar::now(), .now_is_given = invocation.has("--now"), .zone_is_given = invocation.has("--time-zone")};
  if (reading.zone_is_given) {
    const auto zone = calendar::Zone::named(invocation.value("--time-zone"));
    if (!zone) throw Error("--time-zone: " + zone.error());
    reading.conventions.zone = *zone;
  }
  if (invocation.has("--date-order")) {
    const bool day_first = lower(invocation.value("--date-order")) == "day-first";
    reading.conventions.order = day_first ? calendar::DateOrder::day_first : calendar::DateOrder::month_first;
  }
  if (reading.now_is_given) {
    const auto now = calendar::parse_timestamp(invocation.value("--now"), reading.conventions);
    if (!now) throw Error(fmt("--now: `{}` {}", invocation.value("--now"), now.error()));
    reading.now = now->time;
  }
  return reading;
}

std::vector<Option> with_connection_options(std::vector<Option> own) {
  own.push_back({"--config-file", takes_value, "Snowflake CLI's config.toml, if it is not in the usual place", "FILE"});
  own.push_back({"--role", takes_value, "Use this role instead of the connection's", "NAME"});
  own.push_back({"--warehouse", takes_value, "Use this warehouse instead of the connection's", "NAME"});
  own.push_back({"--timeout", takes_value, "Give up on a statement after this long; 300 by default", "SECONDS"});
  own.push_back({"--retries", takes_value, "How many times to retry after a temporary error; 6 by default", "N"});
  return own;
}

account::SqlApi connect(const Invocation& invocation, const account::Log& log) {
  account::Patience patience;
  patience.timeout_seconds = whole_option(invocation, "--timeout", 1, 86400, patience.timeout_seconds);
  patience.retries = whole_option(invocation, "--retries", 0, 100, patience.retries);
  const account::ConnectionRequest request{invocation.value("--connection"), invocation.value("--config-file"),
                                           invocation.value("--role"), invocation.value("--warehouse")};
  return {account::find_connection(request, log_line), patience, log};
}

account::Metadata read_whole_exports(const Invocation& invocation, account::Job job) {
  account::Reading reading = reading_of(invocation);
  reading.job = job;
  if (!reading.now_is_given) reading.now = account::Time::max();  // so that the result does not depend on the clock
  account::Metadata metadata = account::read_exports(invocation.value("--from"), reading);
  log_problems(metadata.warnings, {});
  if (!metadata.errors.empty()) throw Error("the exports could not all be read\n" + join(metadata.errors, "\n"));
  return metadata;
}

int whole_option(const Invocation& invocation, const std::string& name, int least, int most, int otherwise) {
  if (!invocation.has(name)) return otherwise;
  const auto number = settings::parse_number(invocation.value(name));
  if (!number || *number < least || *number > most || *number != static_cast<int>(*number)) {
    throw Error(fmt("{} takes a whole number from {} to {}, not `{}`", name, least, most, invocation.value(name)));
  }
  return static_cast<int>(*number);
}

void log_line(std::string_view line) { print_error(render::printable(line) + '\n'); }

void log_problems(const std::vector<std::string>& warnings, const std::vector<std::string>& errors) {
  for (const std::string& warning : warnings) log_line("warning: " + warning);
  for (const std::string& error : errors) log_line("dtplan: " + error);
}

}  // namespace dtplan::cli
