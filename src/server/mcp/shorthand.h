#pragma once

#include "analysis/analysis.h"

namespace dtplan::server::mcp {

struct SpeltOut {
  std::string sql;
  std::vector<std::string> notes;  // what was assumed
};

// Expands an agent's shorthand into a full script. A bare query becomes a dynamic table. In such queries, and in ALTER
// and DROP, a short name like `orders` gets its full name. Throws Error if several objects match it.
SpeltOut spell_out(const analysis::Analysis& base, std::string sql);

}  // namespace dtplan::server::mcp
