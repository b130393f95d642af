#pragma once

#include "change/fix/steps.h"

namespace dtplan::change {

// The steps that take one table, or all, out of FULL mode. It owns the fixes that the steps point to.
class WayOut {
 public:
  // Throws Error unless `table`, as a user typed it, names one dynamic table.
  WayOut(const analysis::Analysis& analysis, const std::optional<std::string>& table, bool drop_stamps);
  WayOut(const WayOut&) = delete;
  WayOut(WayOut&&) = delete;
  WayOut& operator=(const WayOut&) = delete;
  WayOut& operator=(WayOut&&) = delete;
  ~WayOut() = default;

 private:
  std::optional<std::size_t> table_;
  Fixes fixes_;

 public:
  Unblocking plan;
};

}  // namespace dtplan::change
