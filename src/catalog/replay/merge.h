#pragma once

#include "catalog/store.h"

namespace dtplan::catalog {

// Combines the histories, and fills `index` with the final holder of each name. The order of loose files is not known,
// so if several define a name, the last by path wins. An ALTER of an object from another file is assumed to run after
// its CREATE, and a DROP before it.
void merge_histories(Store& store, Index& index);

}  // namespace dtplan::catalog
