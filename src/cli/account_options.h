#pragma once

#include <string_view>
#include <vector>

#include "account/exports/collector.h"
#include "account/live/sql_api.h"
#include "cli/command.h"

// The options that the commands which read an account share.
namespace dtplan::cli {

// `own`, followed by --now, --time-zone and --date-order.
std::vector<Option> with_export_options(std::vector<Option> own);
account::Reading reading_of(const Invocation& invocation);

// `own`, followed by the options that adjust a connection.
std::vector<Option> with_connection_options(std::vector<Option> own);
account::SqlApi connect(const Invocation& invocation, const account::Log& log);

// Reads the exports under --from. Throws Error if a cell that `job` needs cannot be read.
account::Metadata read_whole_exports(const Invocation& invocation, account::Job job);

// The value of a numeric option, or `otherwise`. Throws Error.
int whole_option(const Invocation& invocation, const std::string& name, int least, int most, int otherwise);

void log_line(std::string_view line);
void log_problems(const std::vector<std::string>& warnings, const std::vector<std::string>& errors);

}  // namespace dtplan::cli
