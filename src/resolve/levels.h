#pragma once

#include "catalog/catalog.h"

namespace dtplan::resolve {

// The order of binding, indexed by object id. A plain table is at level 0, and a definition is one level above its
// highest source, except in a cycle. Functions and policies come last.
std::vector<std::size_t> binding_levels(const catalog::Catalog& catalog, unsigned jobs);

// The object that this one takes its columns from: a stream's source, or what LIKE or CLONE copies. Null if none.
const catalog::Object* column_donor(const catalog::Catalog& catalog, const catalog::Object& object);

}  // namespace dtplan::resolve
