#pragma once

#include <cstdint>
#include <vector>

#include "base/flat_containers.h"

namespace dtplan::model {

// One step of a query, for estimating its work. Projections are free and left out.
struct Operator {
  enum class Kind : std::uint8_t {
    scan,       // reads Table::inputs[input]
    constants,  // VALUES, a generator, or a SELECT with no FROM
    filter,
    inner_join,  // with a condition; a subquery in an expression counts as one too
    outer_join,
    cross_join,  // with no condition in ON or WHERE
    flatten,     // or another table function
    group,       // GROUP BY, PIVOT
    scalar_aggregate,
    distinct,
    window,
    unpartitioned_window,
    top_per_key,  // QUALIFY ROW_NUMBER() OVER (PARTITION BY ...) = 1
    union_all,
    set_difference,  // EXCEPT, INTERSECT
    limit,
  };

  using Children = ShortList<std::uint32_t, 2>;

  Kind kind = Kind::constants;
  Children children;  // indexes of earlier operators; a CTE's may have several parents
  std::uint32_t input = 0;
  double rows = -1;            // for limit: how many it keeps; negative when not known
  std::uint32_t times = 1;     // for filter: how many filters were merged into it
  std::uint32_t ai_calls = 0;  // calls of AI functions per output row
};

// With views expanded, children first and the root last. Empty when the query was not understood.
using Operators = std::vector<Operator>;

}  // namespace dtplan::model
