#pragma once

#include "catalog/catalog.h"
#include "model/pipeline.h"

namespace dtplan::analysis {

// Marks the tables that an unreadable definition may read. Only its words are known, so it may mark too many.
void mark_unread_consumers(const catalog::Catalog& catalog, model::Pipeline& pipeline);

}  // namespace dtplan::analysis
