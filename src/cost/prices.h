#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "settings/units.h"

namespace dtplan::cost {

// The contents of rules/prices.toml.
struct PriceList {
  struct Kind {
    settings::Size smallest = settings::Size::xsmall;
    settings::Size largest = settings::Size::xsmall;
    double credits = 0;
    std::optional<double> credits_on_azure;
  };

  std::string date;
  double storage_price = 0;
  double serverless_task_credits = 0;  // per hour, at the size X-Small
  double free_cloud_fraction = 0;
  std::map<std::string, double, std::less<>> credit_price;  // by edition
  std::map<std::string, Kind, std::less<>> warehouses;      // by RESOURCE_CONSTRAINT
};

const PriceList& price_list();

// For one cluster. Null when Snowflake has no such warehouse.
std::optional<double> credits_per_hour(std::string_view kind, settings::Size size, std::string_view cloud);

// The cloud services credits that are billed: those above a free fraction of the warehouses' credits.
double billed_cloud_services(double cloud_credits, double warehouse_credits);

}  // namespace dtplan::cost
