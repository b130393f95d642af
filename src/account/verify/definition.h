#pragma once

#include <string>
#include <vector>

#include "account/exports/metadata.h"
#include "model/pipeline.h"

namespace dtplan::account {

struct DefinitionComparison {
  std::vector<std::string> differences;
  bool query_compared = false;  // false if the query has a placeholder, or the export lacks all or part of it
};

// Compares the target lag, the warehouse and the query. Spacing, comments, letter case and how fully a name is
// qualified make no difference.
DefinitionComparison compare_definitions(const model::Pipeline& pipeline, const model::Table& table,
                                         const DynamicTable& real);

}  // namespace dtplan::account
