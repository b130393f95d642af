#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "knowledge/types.h"

namespace dtplan::knowledge {

// The classes of rules/functions.txt, which says what each means.
enum class FunctionClass : std::uint8_t {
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

// Some of a call's arguments, counted from 0.
struct Positions {
  std::uint32_t bits = 0;  // bit 31 also covers every later argument

  bool contains(std::size_t position) const { return ((bits >> (position < 31 ? position : 31)) & 1U) != 0; }
};

// One line of rules/functions.txt, which explains each field.
struct Function {
  enum class Result : std::uint8_t { fixed, same, family, common, textual, numeric, sum, average, shifted, decode };

  std::string_view name;  // the first of its synonyms
  FunctionClass function_class = FunctionClass::scalar;
  std::uint32_t fewest_arguments = 0;
  std::optional<std::uint32_t> most_arguments;
  Result result = Result::fixed;
  Type type;              // of a fixed result
  Positions result_from;  // the arguments that decide the type of any other result
  Positions date_part;
  Positions temporal;
  Positions condition;
  bool needs_order = false;
  bool refuses_order = false;
  bool never_null = false;
  bool format_needs_text = false;
};

// `name` is in upper case, with any qualifiers: "SNOWFLAKE.CORTEX.SENTIMENT". Null when there is none.
const Function* built_in_function(std::string_view name);

std::span<const std::string> built_in_names();

bool is_aggregate(FunctionClass function);

}  // namespace dtplan::knowledge
