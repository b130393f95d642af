#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "account/exports/columns.h"

namespace dtplan::account {

inline constexpr std::size_t row_limit = 10'000;   // of SHOW and of the history functions
inline constexpr int function_hours = 7 * 24 - 1;  // how far back those functions see, less a margin

struct Query {
  Kind kind;
  bool for_health = true;        // if false, users_of names the commands that need it
  std::string_view show;         // "TASKS", for a listing that is paged by database and schema
  std::string_view select;       // `{from}` and `{to}` stand for the ends of a window
  std::string_view older;        // for a history function: the view that goes further back
  std::string_view time_column;  // and the column that its window is on
};

const std::vector<Query>& all_queries();
std::string_view users_of(const Query& query);  // the commands that need a query which `health` does not

// `sql` with `{from}` and `{to}` replaced.
std::string with_window(std::string_view sql, std::string_view from, std::string_view to);

// The queries for the last `hours`, and the least grants, to be run by hand.
std::string printed_sql(int hours);

}  // namespace dtplan::account
