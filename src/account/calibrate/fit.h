#pragma once

#include <span>

#include "account/calibrate/calibrate.h"

namespace dtplan::account {

// Fits to the ticks (scheduled refreshes) before `split`. The later ones are used only to test the fit.
TableFit fit_table(std::span<const Refresh> ticks, Time split);

// `changes_cover` is the period that the DML history covers for this table, if any.
SourceFit fit_source(const Table& table, std::optional<Period> changes_cover);

// For how long a warehouse must stay up after each of `work` to be billed `billed_seconds` in `period`. Null if no
// time up to an hour would do, or if the bill hardly depends on it.
std::optional<double> fit_idle_seconds(std::vector<Period> work, Period period, double billed_seconds);

}  // namespace dtplan::account
