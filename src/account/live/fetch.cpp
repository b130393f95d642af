#include "account/live/fetch.h"

#include "account/live/pager.h"
#include "account/live/snapshot_writer.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

void put_note(tabular::Sink& sink, const std::vector<std::string>& columns, const std::vector<std::string>& cells) {
  sink.begin(columns, 0);
  sink.row(cells, 0);
}

// Sends each query's rows to `sink`, followed by a note on how the query went. `failed` may throw to stop the rest.
void fetch(SqlApi& api, bool only_for_health, int hours, Time now, tabular::Sink& sink, const Log& log,
           const std::function<void(const Query&, const std::string&)>& failed) {
  // Cut 7 days by an hour, so that the history functions cover it. The ACCOUNT_USAGE views would need another grant.
  const Time since = now - std::chrono::hours(hours == function_hours + 1 ? function_hours : hours);
  put_note(sink, {"DTPLAN_SNAPSHOT", "TAKEN_AT"}, {std::to_string(snapshot_version), calendar::iso_text(now)});
  for (const Query& query : all_queries()) {
    if (only_for_health && !query.for_health) continue;
    log(fmt("reading {}", title(query.kind)));
    Pager pager(api, query, sink, log);
    std::string error;
    try {
      pager.read(since, now);
      log(fmt("  {}", counted(pager.rows(), "row")));
    } catch (const StatementError& fault) {
      error = fault.what();
      failed(query, fmt("{} could not be read: {}", title(query.kind), error));
    }
    put_note(sink, {"DTPLAN_RESULT", "ROW_TOTAL", "SINCE", "CUT_OFF", "ERROR"},
             {std::string(to_string(query.kind)), std::to_string(pager.rows()), calendar::iso_text(since),
              pager.cut_off() ? "true" : "false", error});
  }
  put_note(sink, {"DTPLAN_END"}, {"true"});
}

}  // namespace

Metadata fetch_for_health(SqlApi& api, const std::string& origin, int hours, const Reading& reading, const Log& log) {
  Collector collector(reading);
  std::vector<std::string> errors;
  collector.open(origin, reading.now);
  fetch(api, true, hours, reading.now, collector, log,
        [&](const Query&, const std::string& e) { errors.push_back(e); });
  collector.close();
  Metadata metadata = std::move(collector).finish();
  metadata.errors.insert(metadata.errors.begin(), errors.begin(), errors.end());
  return metadata;
}

std::filesystem::path pull_snapshot(SqlApi& api, int hours, const std::filesystem::path& folder, const Log& log) {
  const std::filesystem::path file = folder / "snapshot.jsonl";
  SnapshotWriter writer(file);
  fetch(api, false, hours, calendar::now(), writer, log, [&](const Query& query, const std::string& error) {
    if (query.for_health) throw Error(error);
    log(fmt("warning: {}; {} will do without it", error, users_of(query)));
  });
  writer.commit();
  return file;
}

}  // namespace dtplan::account
