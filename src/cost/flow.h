#pragma once

#include <span>

#include "cost/range.h"
#include "model/operators.h"
#include "schedule/rhythm.h"
#include "settings/settings.h"

namespace dtplan::cost {

// A source or a table, as its readers see it.
struct Feed {
  double rows = 0;
  double row_bytes = 100;
  double changes_per_second = 0;
  bool append_only = true;
  schedule::Loads loads;
  double largest_source = 0;  // row count of the largest upstream source
};

Feed source_feed(const settings::Source& source, End end, double growth);

struct Work {
  double read = 0;  // rows
  double written = 0;
  double joined = 0;     // the rows read that a join must also match
  double regrouped = 0;  // changed rows that are folded into stored groups
  double ai_calls = 0;
};

// The work and the result of one refresh, which takes in the changes of the last `spacing` seconds.
struct Flow {
  Feed output;  // the caller fills in its loads
  Work full;
  Work incremental;
};

// `inputs` is indexed like Table::inputs. `known` may give the size of the result.
Flow estimate_flow(const model::Operators& operators, std::span<const Feed> inputs, double spacing,
                   const settings::Table& known, double growth);

bool calls_ai(const model::Operators& operators);

// Whether this is a controller table: its query ends in LIMIT 0, and it exists only to refresh others together.
bool is_controller(const model::Operators& operators);

}  // namespace dtplan::cost
