#pragma once

#include "cost/range.h"
#include "render/json.h"

namespace dtplan::render {

inline Json range_json(const cost::Range& range) {
  return {{"low", range.low}, {"expected", range.expected}, {"high", range.high}};
}

}  // namespace dtplan::render
