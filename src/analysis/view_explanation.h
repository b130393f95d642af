#pragma once

#include "analysis/analysis.h"
#include "catalog/object.h"

namespace dtplan::analysis {

struct ViewExplanation {
  const catalog::Object& view;
  std::vector<Name> reads;                      // directly, or in a function that it calls
  std::vector<const catalog::Object*> readers;  // likewise
  std::vector<std::size_t> tables;              // the dynamic tables that read it, through other views too
  std::vector<model::Reason> obstacles;         // what every dynamic table that reads it inherits
};

ViewExplanation explain_view(const Analysis& analysis, const catalog::Object& view);

}  // namespace dtplan::analysis
