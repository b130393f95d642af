#include <algorithm>

#include "account/health/checks.h"
#include "account/sql_text.h"
#include "base/text.h"
#include "cost/range.h"
#include "cost/rounding.h"

namespace dtplan::account {
namespace {

constexpr std::size_t most_named = 5;

// For a source that is dropped or hidden, Snowflake puts a sentence where its name would be.
std::optional<Name> source_of(const Name& name, const Stream& stream) {
  if (stream.table_name.empty() || stream.table_name.starts_with("No privilege")) return std::nullopt;
  const bool as_stored = !stream.table_name.contains('.') && !stream.table_name.contains('"');
  return as_stored ? Name{name.database, name.schema, stream.table_name} : qualified(stream.table_name, name);
}

std::string_view source_keyword(const Stream& stream) {
  for (const std::string_view keyword : {"VIEW", "EXTERNAL TABLE", "STAGE", "DYNAMIC TABLE", "EVENT TABLE"}) {
    if (stream.source_type == keyword) return keyword;
  }
  return "TABLE";
}

Advice stale_advice(const Audit& audit, const Name& name, const Stream& stream) {
  Advice advice = audit.lineage.impact_of(name);
  const auto source = source_of(name, stream);
  std::string mode = stream.mode_is_unread ? " <mode>" : "";
  if (stream.mode == "APPEND_ONLY" || stream.mode == "INSERT_ONLY") mode = fmt(" {} = TRUE", stream.mode);
  advice.command = fmt("CREATE OR REPLACE STREAM {} COPY GRANTS ON {} {}{};", sql_name(name), source_keyword(stream),
                       source ? sql_name(*source) : "<source>", mode);
  advice.caveat = "The changes that were not consumed are lost, so reload the stream's target tables from the source.";
  if (!stream.stale) advice.caveat += " First try to consume it: a read may work for a while after stale_after.";
  return advice;
}

Advice risk_advice(const Audit& audit, const Name& name, const Stream& stream) {
  Advice advice = audit.lineage.impact_of(name);
  const auto source = source_of(name, stream);
  if (const auto readers = audit.lineage.tasks_reading(name); !readers.empty()) {
    advice.command = fmt("EXECUTE {};", audit.lineage.starter_of(readers.front()));
    advice.caveat = "Only DML that commits moves the offset; a SELECT or a failed run does not.";
  } else if (source && source_keyword(stream) == "TABLE") {
    advice.command = fmt("ALTER TABLE {} SET MAX_DATA_EXTENSION_TIME_IN_DAYS = 90;", sql_name(*source));
    advice.caveat =
        "This only delays staleness. The longer history is billed as storage, and the setting has no effect on a "
        "shared table.";
  } else {
    advice.command = fmt("INSERT INTO <target> SELECT <columns> FROM {};", sql_name(name));
    advice.caveat = "This consumes every change in the stream, even those that a WHERE clause leaves out.";
  }
  return advice;
}

void report_stale(const Audit& audit, const Name& name, const Stream& stream) {
  const Advice advice = stale_advice(audit, name, stream);
  const bool overdue = stream.stale_after && *stream.stale_after <= audit.options.now;
  audit.report.stale_streams.push_back({name, stream, advice});
  audit.report.incidents.push_back(
      {.check = Check::stale_streams,
       .name = name,
       .summary =
           fmt("{} is stale{}", name.text(), overdue ? ", since " + calendar::short_text(*stream.stale_after) : ""),
       .error = stream.invalid_reason,
       .advice = advice});
}

void report_risk(const Audit& audit, const Name& name, const Stream& stream) {
  const Advice advice = risk_advice(audit, name, stream);
  const double left = calendar::seconds_between(audit.options.now, *stream.stale_after);
  audit.report.streams_at_risk.push_back({name, stream, advice});
  audit.report.incidents.push_back({.check = Check::streams_at_risk,
                                    .name = name,
                                    .summary = fmt("{} goes stale in {}, at {}", name.text(), cost::rounded_time(left),
                                                   calendar::short_text(*stream.stale_after)),
                                    .advice = advice});
}

void report_unknown(const Audit& audit, Check check, const std::vector<std::string>& names) {
  if (names.empty()) return;
  const auto named = std::span(names).first(std::min(names.size(), most_named));
  const std::string rest = named.size() < names.size() ? fmt(" and {} more", names.size() - named.size()) : "";
  audit.report.not_checked.push_back(
      {check,
       fmt("{}{}: no stale_after, or invalid; the source may be dropped, shared or hidden from this role",
           join(named, ", "), rest),
       true});
}

}  // namespace

void check_streams(const Audit& audit) {
  const Metadata& metadata = audit.metadata;
  const auto no_dates = metadata.obstacle(Kind::streams, {"STALE_AFTER"});
  const bool has_flags = !metadata.obstacle(Kind::streams, {"STALE"});
  if (!audit.begin(Check::stale_streams, has_flags ? std::nullopt : no_dates, {Kind::streams})) {
    audit.begin(Check::streams_at_risk, no_dates, {});
    return;
  }
  audit.begin(Check::streams_at_risk, no_dates, {Kind::streams});

  const Time now = audit.options.now;
  std::vector<std::pair<std::optional<Time>, const Name*>> by_date;
  for (const auto& [name, stream] : metadata.streams) {
    if (!audit.ignores(name)) by_date.emplace_back(stream.stale_after, &name);
  }
  std::ranges::stable_sort(by_date, {}, [](const auto& entry) { return entry.first; });
  std::vector<std::string> unknown;
  for (const auto& [stale_after, name] : by_date) {
    const Stream& stream = metadata.streams.at(*name);
    if (stream.stale || (stale_after && *stale_after <= now)) {
      report_stale(audit, *name, stream);
    } else if (stale_after && *stale_after <= calendar::add_seconds(now, audit.options.stale_within_seconds)) {
      report_risk(audit, *name, stream);
    } else if ((!stale_after && !no_dates) || !stream.invalid_reason.empty()) {
      unknown.push_back(name->text());
    }
  }
  report_unknown(audit, Check::stale_streams, unknown);
}

}  // namespace dtplan::account
