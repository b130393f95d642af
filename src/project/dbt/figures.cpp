#include "project/dbt/figures.h"

#include <algorithm>

#include "base/duration.h"
#include "base/encoding.h"
#include "base/limits.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "settings/units.h"

namespace dtplan::project::dbt {
namespace {

// Counts the records after the header, ignoring blank lines and line ends within quotes.
double count_records(std::string_view text, char delimiter) {
  double records = 0;
  bool quoted = false;
  char last = '\n';
  bool cell_is_quoted = false;
  for (const char c : text) {
    const bool starts_line = !quoted && (last == '\n' || last == '\r');
    if (starts_line && c != '\n' && c != '\r') ++records;
    if (starts_line || (!quoted && last == delimiter)) cell_is_quoted = c == '"';
    if (c == '"' && cell_is_quoted) quoted = !quoted;
    last = c;
  }
  return std::max(0.0, records - 1);
}

std::optional<Recorded::Size> seed_size(const Project& project, const Model& seed) {
  const auto package = std::ranges::find(project.packages, seed.package, &Package::name);
  if (package == project.packages.end()) return std::nullopt;
  const std::string path = resolve(package->root, seed.path);
  auto bytes =
      project.workspace.is_file(path) ? project.workspace.tree().read(path, limits::statement_bytes) : std::nullopt;
  if (!bytes) return std::nullopt;
  const std::string text = decode_text(std::move(*bytes));
  if (text.starts_with("version https://git-lfs")) return std::nullopt;
  const std::string delimiter = seed.setting("delimiter") ? seed.text("delimiter") : ",";
  const double rows = count_records(text, delimiter.empty() ? ',' : delimiter.front());
  if (rows == 0) return std::nullopt;
  // Line ends are not counted, so that LF and CRLF checkouts give the same size.
  const auto stored = std::ranges::count_if(text, [](char c) { return c != '\r' && c != '\n'; });
  return Recorded::Size{rows, static_cast<double>(stored), true};
}

std::optional<double> statistic(const Node& entry, std::string_view id) {
  const Node& stat = entry["stats"][id];
  const auto value = settings::parse_number(stat["value"].text);
  const bool counts = (!stat["include"] || stat["include"].is_true()) && value > 0 && value <= 1e18;
  return counts ? value : std::nullopt;
}

// Null if the entry names another table, as in a catalog written for another target. Also null for a table with no
// rows, which probably has not been loaded yet.
std::optional<Recorded::Size> catalog_size(const Node* entry, const Relation& relation) {
  if (entry == nullptr) return std::nullopt;
  const auto agrees = [&](std::string_view key, const std::string& part) {
    return part.empty() || has_placeholder(part) || equal_ignoring_case(unquoted(part), (*entry)["metadata"][key].text);
  };
  const auto rows = statistic(*entry, "row_count");
  if (!rows || !agrees("database", relation.database) || !agrees("schema", relation.schema) ||
      !agrees("name", relation.identifier)) {
    return std::nullopt;
  }
  return Recorded::Size{*rows, statistic(*entry, "bytes")};
}

void record_sources(const Project& project, const Node& catalog) {
  std::map<std::pair<std::string, std::string>, const Node*> entries;
  for (const Node& entry : catalog["sources"].children) {
    const auto id = split(entry.key, '.');  // source.PACKAGE.SOURCE.TABLE
    if (id.size() == 4) entries[{std::string(id[2]), std::string(id[3])}] = &entry;
  }
  for (const auto& [key, relation] : project.sources) {
    const auto name = parse_name(relation.sql());
    if (!name) continue;
    Recorded& recorded = project.workspace.recorded(*name);
    if (!recorded.size) recorded.size = catalog_size(entries[key], relation);
    const auto freshness = project.freshness.find(key);
    if (freshness == project.freshness.end()) continue;
    for (const auto& limit : {freshness->second.warn_after, freshness->second.error_after}) {
      if (limit) recorded.fresh_within_seconds = std::min(*limit, recorded.fresh_within_seconds.value_or(*limit));
    }
  }
}

void record_models(const Project& project, const Node& catalog) {
  std::unordered_map<std::string, const Node*> entries;
  for (const Node& entry : catalog["nodes"].children) entries[entry.key] = &entry;
  for (const Model& model : project.models) {
    const bool is_seed = model.resource_type == "seed";
    if ((!is_seed && !catalog) || !model.flag("enabled", true)) continue;
    const auto name = parse_name(model.relation.sql());
    if (!name) continue;
    const std::string id = fmt("{}.{}.{}{}{}", model.resource_type, model.package, model.name,
                               model.version.empty() ? "" : ".v", model.version);
    auto size = is_seed ? seed_size(project, model) : std::nullopt;
    if (!size) size = catalog_size(entries[id], model.relation);
    Recorded& recorded = project.workspace.recorded(*name);
    if (size) recorded.size = size;
    recorded.seed = recorded.seed || is_seed;
  }
}

}  // namespace

void apply_freshness(const Node& level, const std::function<std::string(const Node&)>& text_of, Freshness& freshness) {
  for (const Node& given : level.children) {
    if (given.key != "freshness" && given.key != "+freshness") continue;
    if (!given) freshness = {};
    for (const Node& limit : given.children) {
      if (limit.key != "warn_after" && limit.key != "error_after") continue;
      const auto duration = parse_duration(fmt("{} {}", text_of(limit["count"]), text_of(limit["period"])));
      (limit.key == "warn_after" ? freshness.warn_after : freshness.error_after) =
          duration && duration->seconds >= 1 ? std::optional(duration->seconds) : std::nullopt;
    }
  }
}

void record_figures(const Project& project, const Node& catalog) {
  record_sources(project, catalog);
  record_models(project, catalog);
}

}  // namespace dtplan::project::dbt
