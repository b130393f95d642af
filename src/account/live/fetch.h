#pragma once

#include <filesystem>

#include "account/exports/collector.h"
#include "account/live/sql_api.h"

namespace dtplan::account {

// What `health` needs, with `hours` of history. A statement that fails is one of Metadata::errors. Throws Error when
// the account cannot be reached.
Metadata fetch_for_health(SqlApi& api, const std::string& origin, int hours, const Reading& reading, const Log& log);

// Everything that --from reads, as one file in `folder`. A failure leaves the old file. Returns its path.
// Throws Error when a query fails, but only warns if just `verify` or `calibrate` needs that query.
std::filesystem::path pull_snapshot(SqlApi& api, int hours, const std::filesystem::path& folder, const Log& log);

}  // namespace dtplan::account
