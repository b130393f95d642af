#pragma once

#include <vector>
#include "pipelines/run.h"

namespace dtplan::pipelines {

// The objects that a task, a procedure or a pipe uses. Each list is in order of first use, with no repeats.
struct Accessed {
  std::vector<const Object*> reads;  // tables, stages and the streams that it does not consume; views are expanded
  std::vector<const Object*> consumes;
  std::vector<const Object*> writes;  // tables, and the stages that it unloads to
  std::vector<const Object*> calls;
};

Accessed accessed_by(const Run& run);

}  // namespace dtplan::pipelines
