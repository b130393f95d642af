#pragma once

#include <span>
#include <string>

#include "account/health/report.h"
#include "account/live/sql_api.h"

namespace dtplan::account {

// Resumes each task that errors suspended and whose last error is listed, by its code or a part of its message. This is
// dtplan's only write to an account. What it did, or could not do, goes into the report.
void resume_tasks(SqlApi& api, std::span<const std::string> transient_errors, Report& report);

}  // namespace dtplan::account
