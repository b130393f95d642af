#pragma once

#include "catalog/catalog.h"
#include "model/pipeline.h"

namespace dtplan::refresh {

// What a dynamic table's header says. Its inputs, operators, obstacles and warehouses are left to the caller.
model::Table describe_table(const catalog::Catalog& catalog, const catalog::Object& object);

// The warehouse that an option such as WAREHOUSE names, in upper case unless it is quoted.
std::optional<std::string> warehouse_name(const catalog::Object& object, const std::string& option);

}  // namespace dtplan::refresh
