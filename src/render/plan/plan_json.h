#pragma once

#include "render/json.h"

namespace dtplan::render {

// The table's entry of dynamic_tables[].
Json table_json(const analysis::Analysis& analysis, std::size_t table);

}  // namespace dtplan::render
