#include "account/health/resume.h"

#include <algorithm>

#include "account/sql_text.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

// Drops leading zeros, since one source of task history gives the error code as a number and the other as text.
std::string_view without_zeros(std::string_view code) {
  return code.substr(std::min(code.find_first_not_of('0'), code.size()));
}

bool is_listed(const Failure& failure, std::string_view listed) {
  if (!std::ranges::all_of(listed, is_digit)) return lower(failure.error_message).contains(lower(listed));
  return !failure.error_code.empty() && without_zeros(failure.error_code) == without_zeros(listed);
}

}  // namespace

void resume_tasks(SqlApi& api, std::span<const std::string> transient_errors, Report& report) {
  for (Incident& incident : report.incidents) {
    if (incident.check != Check::suspended_tasks) continue;
    SuspendedTask& task = *std::ranges::lower_bound(report.suspended_tasks, incident.name, {}, &SuspendedTask::name);
    const auto matches = [&](const std::string& listed) { return is_listed(*task.failure, listed); };
    if (!task.failure || std::ranges::none_of(transient_errors, matches)) continue;
    try {
      api.run({.text = fmt("ALTER TASK {} RESUME", sql_name(task.name))});
      task.resumed = true;
      incident.summary += "; dtplan resumed it, since the error is listed as transient";
      incident.advice.command = incident.advice.caveat = "";
    } catch (const Error& error) {
      incident.summary += "; dtplan could not resume it";
      report.errors.push_back(fmt("cannot resume {}: {}", task.name.text(), error.what()));
    }
  }
}

}  // namespace dtplan::account
