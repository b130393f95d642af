#pragma once

#include <array>

namespace dtplan::sql {

// The functions that standard SQL writes without brackets. A quoted name is a column.
inline constexpr std::array bare_functions = {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP",
                                              "CURRENT_USER", "LOCALTIME",    "LOCALTIMESTAMP"};

}  // namespace dtplan::sql
