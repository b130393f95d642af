#pragma once

#include "knowledge/functions.h"

namespace dtplan::knowledge {

// Whether a call runs an AI model: those that count tokens or split text do not. `name` is the function's name as it is
// called, in upper case.
inline bool runs_a_model(FunctionClass function, std::string_view name) {
  return (function == FunctionClass::ai || function == FunctionClass::ai_aggregate) && !name.contains("COUNT_TOKENS") &&
         !name.contains("SPLIT_TEXT");
}

}  // namespace dtplan::knowledge
