#pragma once

#include "cost/range.h"
#include "settings/settings.h"

namespace dtplan::cost {

// Rows rewritten for each row updated or deleted, since Snowflake copies the rest of the row's micro-partition.
inline constexpr double update_amplification = 10;

// How fast a first-generation X-Small works.
struct Rates {
  Rates(const settings::Model& model, End end)
      : read(model.rows_read_per_second.value_or(45e6 * uncertainty(end))),
        written(model.rows_written_per_second.value_or(1.5e6 * uncertainty(end))),
        matched(model.rows_matched_per_second.value_or(0.6e6 * uncertainty(end))),
        startup(model.startup_seconds.value_or(pick(end, 0.3, 0.4, 0.6))) {}

  double read;  // rows a second
  double written;
  double matched;  // rows a second that are matched by key, in a join or a grouping
  double startup;  // seconds for each statement

 private:
  static double uncertainty(End end) { return pick(end, 3.0, 1.0, 1 / 3.0); }
};

inline double compile_seconds(const settings::Model& model, End end, bool is_full) {
  return model.compile_seconds.value_or(is_full ? pick(end, 0.3, 0.5, 0.8) : pick(end, 1.5, 2.0, 2.5));
}

inline double no_data_seconds(End end) { return pick(end, 0.35, 0.5, 0.85); }

inline double cloud_credits_per_tick(const settings::Model& model, End end) {
  return model.cloud_credits_per_tick.value_or(pick(end, 0.00002, 0.0001, 0.0006));
}

}  // namespace dtplan::cost
