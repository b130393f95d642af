#pragma once

#include "pipelines/run.h"

namespace dtplan::pipelines {

// What a statement does to the rows of its targets, in the terms that decide its cost.
enum class Handling {
  nothing,
  appends,
  changes,
  rewrites,
  empties,  // removes every row but keeps the table, as TRUNCATE does
  drops,
  clones,
  swaps,
  renames,
};

Handling handling_of(const Step& step);

// DDL, SHOW, and a SELECT of constants or of system functions run in cloud services alone.
bool needs_warehouse(const Step& step);

// Whether the step calls a Cortex AI function, directly or in a view that it reads.
bool calls_ai(const Step& step);

// Whether the step creates a dynamic table or a materialized view, which runs its whole query.
bool builds_derived_table(const Step& step);

}  // namespace dtplan::pipelines
