#include "account/exports/store.h"
#include "base/text.h"
#include "settings/units.h"

namespace dtplan::account {
namespace {

std::string generation(const Row& row) {
  const std::string constraint = row.word("RESOURCE_CONSTRAINT");
  if (constraint.starts_with("STANDARD_GEN_")) return constraint.substr(constraint.size() - 1);
  return row.text("GENERATION");
}

}  // namespace

void store_warehouse(const Row& row, Metadata& metadata) {
  std::map<std::string, std::string> settings;
  if (!row.cell("SIZE").empty()) {
    const auto size = settings::parse_size(row.cell("SIZE"));
    if (!size) row.refuse("SIZE", "is not the size of a warehouse");
    settings["size"] = to_string(*size);
  }
  if (const std::string number = generation(row); number == "1" || number == "2") settings["generation"] = number;
  if (const std::string type = row.word("TYPE"); type == "SNOWPARK-OPTIMIZED" || type == "ADAPTIVE") {
    settings["type"] = type;
  }
  if (row.word("RESOURCE_CONSTRAINT").starts_with("MEMORY_")) {
    settings["resource_constraint"] = row.word("RESOURCE_CONSTRAINT");
  }
  if (row.has("AUTO_SUSPEND")) settings["auto_suspend"] = fmt("{:.0f}", row.count("AUTO_SUSPEND").value_or(0));
  if (row.number("MAX_CLUSTER_COUNT") > 1) {
    settings["min_cluster_count"] = fmt("{:.0f}", row.number("MIN_CLUSTER_COUNT").value_or(1));
    settings["max_cluster_count"] = fmt("{:.0f}", *row.number("MAX_CLUSTER_COUNT"));
    if (row.word("SCALING_POLICY") == "ECONOMY") settings["scaling_policy"] = "ECONOMY";
  }
  metadata.warehouses[row.name().object].settings = std::move(settings);
}

void store_metering(const Row& row, Metadata& metadata) {
  const Time hour = row.required_time("START_TIME");
  const auto credits = row.number("CREDITS_USED_COMPUTE");
  if (!credits) throw BadCell("CREDITS_USED_COMPUTE is empty");
  metadata.warehouses[row.text("WAREHOUSE_NAME")].credits_by_hour[hour] = *credits;
}

void store_table(const Row& row, Metadata& metadata) {
  if (row.time("DELETED")) return;
  const auto rows = row.count("ROW_COUNT");
  const auto bytes = row.count("BYTES");
  Table& table = metadata.tables[row.name()];
  table.rows = rows;
  table.bytes = bytes;
}

void store_table_change(const Row& row, Metadata& metadata) {
  const Time hour = row.required_time("START_TIME");
  const double added = row.count("ROWS_ADDED").value_or(0);
  const double others = row.count("ROWS_REMOVED").value_or(0) + row.count("ROWS_UPDATED").value_or(0);
  metadata.tables[row.name()].changes_by_hour[hour] = {.rows = added + others, .only_adds = others == 0};
}

}  // namespace dtplan::account
