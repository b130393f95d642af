#pragma once

#include "pipelines/streams.h"

namespace dtplan::pipelines {

struct ReachedClause {
  const ast::MergeClause* clause = nullptr;
  Confidence confidence = Confidence::certain;
};

// A stream shows an update as a DELETE of the old row and an INSERT of the new one. This finds the WHEN MATCHED clause
// that the old row reaches, if any.
std::optional<ReachedClause> clause_reached_by_old_rows(const Step& merge, const Access& stream);

}  // namespace dtplan::pipelines
