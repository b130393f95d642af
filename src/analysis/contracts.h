#pragma once

#include "analysis/compilation.h"

namespace dtplan::analysis {

// Adds an error for each dbt model whose query breaks its enforced contract, replacing the errors that it causes.
void check_contracts(const Compilation& compilation, std::vector<Finding>& errors);

}  // namespace dtplan::analysis
