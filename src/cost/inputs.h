#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cost/warehouse.h"

namespace dtplan::cost {

// The settings for each table. Most tables have none, and share one empty section.
class TableSettings {
 public:
  TableSettings() = default;
  explicit TableSettings(std::size_t tables) : places_(tables) {}

  const settings::Table& operator[](std::size_t table) const { return sections_[places_[table]]; }
  settings::Table& edit(std::size_t table);
  bool has_measured_refresh() const;

 private:
  std::vector<std::uint32_t> places_;
  std::vector<settings::Table> sections_ = std::vector<settings::Table>(1);
};

// The settings, matched to a pipeline's objects and indexed like them.
struct Inputs {
  std::vector<settings::Source> sources;
  TableSettings tables;
  std::vector<settings::Task> tasks;
  std::vector<Warehouse> warehouses;  // the last is a placeholder for tables that name no warehouse
  settings::Account account;
  settings::Model model;
  std::optional<double> runs_every;
  double growth = 1;  // multiplies every size and volume of change

  std::size_t warehouse_of(const model::Table& table) const { return table.warehouse.value_or(warehouses.size() - 1); }
  std::size_t build_warehouse_of(const model::Table& table) const;
  double credit_price() const;
  double storage_price() const;
};

// Throws Error for a setting that matches no object, or several. Sources with no known load frequency get
// `unknown_cadence`.
Inputs match_settings(const model::Pipeline& pipeline, const settings::Settings& settings,
                      std::vector<Finding>& findings, std::optional<double> unknown_cadence = {});

// How often an orchestrator refreshes each table.
std::vector<std::optional<double>> cadences(const model::Pipeline& pipeline, const Inputs& inputs);

}  // namespace dtplan::cost
