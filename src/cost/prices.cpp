#include "cost/prices.h"

#include <algorithm>
#include <cmath>

#include "knowledge/data.h"
#include "settings/entry.h"

namespace dtplan::cost {
namespace {

PriceList read_price_list() {
  PriceList list;
  for (const settings::Entry& entry : settings::read_toml(knowledge::data_file("prices.toml"), "rules/prices.toml")) {
    const std::string& section = entry.path.front();
    const std::string& key = entry.path.back();
    if (section == "edition") list.date = entry.text();
    if (section == "storage_price") list.storage_price = entry.amount();
    if (section == "credit_price") list.credit_price[key] = entry.amount();
    if (section == "serverless_tasks") list.serverless_task_credits = entry.amount();
    if (key == "free_fraction") list.free_cloud_fraction = entry.amount();
    if (section != "warehouses") continue;
    PriceList::Kind& kind = list.warehouses[entry.path[1]];
    if (key == "smallest") kind.smallest = entry.size();
    if (key == "largest") kind.largest = entry.size();
    if (key == "credits") kind.credits = entry.amount();
    if (key == "credits_on_azure") kind.credits_on_azure = entry.amount();
  }
  return list;
}

}  // namespace

const PriceList& price_list() {
  static const PriceList list = read_price_list();
  return list;
}

std::optional<double> credits_per_hour(std::string_view kind, settings::Size size, std::string_view cloud) {
  const auto found = price_list().warehouses.find(kind);
  if (found == price_list().warehouses.end()) return std::nullopt;
  const PriceList::Kind& rates = found->second;
  if (size < rates.smallest || size > rates.largest) return std::nullopt;
  const double smallest = cloud == "azure" ? rates.credits_on_azure.value_or(rates.credits) : rates.credits;
  return std::ldexp(smallest, static_cast<int>(size) - static_cast<int>(rates.smallest));
}

double billed_cloud_services(double cloud_credits, double warehouse_credits) {
  return std::max(0.0, cloud_credits - price_list().free_cloud_fraction * warehouse_credits);
}

}  // namespace dtplan::cost
