#pragma once

#include "cost/plan.h"

namespace dtplan::cost {

// Why a table's refreshes or a task's runs are not in the bill. Empty if they are in it.
struct LeftOut {
  std::string_view why;  // such as "a script drops it"
  Span at;               // the statement that causes it
  bool is_idle = false;  // it is known to cost nothing; otherwise its cost is not known

  explicit operator bool() const { return !why.empty(); }
  std::string_view file() const { return at ? std::string_view(at.file->path()) : std::string_view(); }
  std::string text() const;
};

LeftOut table_left_out(const Problem& problem, const Scenario& scenario, std::size_t index);
LeftOut task_left_out(const Problem& problem, const Scenario& scenario, std::size_t index);

// Adds one caveat for each reason that tables or tasks are left out, naming the files that cause it.
void list_left_out(const Problem& problem, const Plan& plan, std::vector<Assumption>& list);

}  // namespace dtplan::cost
