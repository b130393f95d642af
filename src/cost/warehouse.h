#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/range.h"
#include "model/pipeline.h"
#include "schedule/jobs.h"
#include "settings/settings.h"

namespace dtplan::cost {

// A warehouse, from the SQL and the settings together. An option that neither gives is null, or Snowflake's default if
// the project defines the warehouse.
struct Warehouse {
  enum class Type { standard, snowpark, adaptive };

  std::string name;     // as SQL spells it; empty for the placeholder of tables that name none
  bool assumed = true;  // nothing defines it
  Type type = Type::standard;
  std::optional<settings::Size> known_size;
  std::optional<std::string> known_kind;     // a RESOURCE_CONSTRAINT
  std::optional<double> known_auto_suspend;  // 0 is never
  int min_clusters = 1;
  int max_clusters = 1;
  int concurrency = 8;
  bool economy = false;
  bool always_on = false;
  std::optional<double> own_rate;

  settings::Size size(End end = End::expected) const;
  std::string kind(End end = End::expected) const;
  std::optional<int> generation() const;
  double auto_suspend(End end = End::expected) const;
  bool is_guessed() const { return !known_size || (!known_auto_suspend && !always_on); }

  // Credits an hour for a cluster. Null when Snowflake publishes none.
  std::optional<double> rate(End end, const settings::Account& account) const;
  double speed() const;  // relative to a first-generation X-Small
  double regrouping_speed() const;
  schedule::Capacity capacity(End end, const settings::Model& model) const;
};

// Reports options that cannot be read, and settings that the SQL contradicts.
Warehouse describe_warehouse(const model::Warehouse& defined, const settings::Warehouse& given,
                             std::vector<Finding>& findings);

}  // namespace dtplan::cost
