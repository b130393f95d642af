#pragma once

#include "account/health/lineage.h"
#include "account/health/report.h"

namespace dtplan::account {

// What the checks read, and the report that they add to.
struct Audit {
  const Metadata& metadata;
  const AuditOptions& options;
  const Lineage& lineage;
  Report& report;

  bool ignores(const Name& name) const { return closest_match(options.ignore, name) > 0; }

  // Records that the check ran, or why it could not. It is recorded as partial if some rows were unreadable.
  bool begin(Check check, const std::optional<std::string>& obstacle, std::initializer_list<Kind> kinds) const;

  // A task's runs, also when the role may not see the names of its database and schema. Null when there are none.
  const TaskHistory* history_of(const Name& task) const;
};

void check_failed_tasks(const Audit& audit);
void check_suspended_tasks(const Audit& audit);
void check_missed_runs(const Audit& audit);
void check_streams(const Audit& audit);
void check_dynamic_tables(const Audit& audit);

// "100038: Numeric value 'x' is not recognized"
std::string error_text(std::string_view code, std::string_view message);

}  // namespace dtplan::account
