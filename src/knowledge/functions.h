#pragma once

#include <optional>
#include <string>

namespace dtplan::knowledge {

// The classes of rules/functions.txt, which says what each means.
enum class FunctionClass {
  scalar,
  aggregate,
  window,
  clock,
  random,
  sequence,
  context,
  session,
  unsettled_context,
  volatile_result,
  ai,
  ai_aggregate,
  approximate,
  percentile,
  mode,
  any_value,
  unsettled_aggregate,
  geospatial,
  table,
};

// `name` is in upper case, with any qualifiers: "SNOWFLAKE.CORTEX.SENTIMENT".
std::optional<FunctionClass> built_in_function(const std::string& name);

bool is_aggregate(FunctionClass function);

}  // namespace dtplan::knowledge
