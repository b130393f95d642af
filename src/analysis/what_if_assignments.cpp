#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "analysis/what_if.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/names.h"
#include "settings/keys.h"

namespace dtplan::analysis {
namespace {

using settings::Entry;

// The keys that change a table's SQL definition, and so are not settings.
std::span<const std::string> definition_keys() {
  static const std::vector<std::string> keys = {"lag",       "target_lag", "mode",           "refresh_mode",
                                                "warehouse", "transient",  "retention_days", "state"};
  return keys;
}

std::size_t find_outside_quotes(std::string_view text, char wanted) {
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && text[i] == wanted) return i;
    if (text[i] == quote || (quote == 0 && (text[i] == '"' || text[i] == '\''))) quote = quote == 0 ? text[i] : '\0';
  }
  return std::string_view::npos;
}

// A dotted key as in TOML, where quotes keep a part together.
std::vector<std::string> key_parts(std::string_view key) {
  std::vector<std::string> parts;
  for (std::size_t dot = 0; dot != std::string_view::npos; key.remove_prefix(dot + 1)) {
    dot = find_outside_quotes(key, '.');
    parts.emplace_back(unquoted(key.substr(0, dot)));
  }
  return parts;
}

// Whether the value is a comma-separated list. `1 minute, 30 seconds` is not: SHOW prints one lag that way.
bool is_list(const Entry& entry) {
  const auto duration = parse_duration(entry.value);
  return entry.value.contains(',') && entry.path.front() != "variables" && entry.path.back() != "exclude" &&
         !(duration && duration->documented_spelling);
}

Entry parse_assignment(const std::string& assignment, std::string_view option) {
  const std::size_t equals = end_of_key(assignment);
  if (equals == std::string::npos) {
    throw Error(fmt("--set {}: it takes KEY=VALUE, such as tables.DAILY_SALES.lag=1h or warehouses.ETL_WH.size=MEDIUM",
                    assignment));
  }
  const std::string_view text = assignment;
  Entry entry{.path = key_parts(text.substr(0, equals)),
              .value = std::string(unquoted(text.substr(equals + 1))),
              .place = fmt("{} {}", option, assignment)};
  if (entry.path.size() >= 2 && !std::ranges::contains(settings::section_names(), lower(entry.path.front()))) {
    // With no section, as in SALES.lag or ETL_WH.size, the key tells what kind of object is meant.
    const std::string key = lower(entry.path.back());
    const auto section = std::ranges::contains(definition_keys(), key) ? "tables" : settings::section_with_key(key);
    if (!section.empty()) entry.path.emplace(entry.path.begin(), section);
  }
  entry.path.front() = lower(entry.path.front());
  if (entry.path.front() != "variables") entry.path.back() = lower(entry.path.back());
  if (is_list(entry))
    throw Error(
        fmt("{}: it takes one value, with no comma; to compare several, use --sweep {}", entry.place, assignment));
  return entry;
}

bool changes_what_is_read(const Entry& entry) {
  const std::string& section = entry.path.front();
  return section == "variables" || section == "functions" || section == "rules" ||
         (section == "project" && entry.path.back() != "runs_every");
}

void set_lag(const Entry& entry, model::Table& table) {
  const auto duration = parse_duration(entry.value);
  if (!duration && !entry.is("downstream")) entry.refuse(R"(a duration such as "10 minutes", or DOWNSTREAM)");
  table.lag.kind = duration ? model::Lag::Kind::duration : model::Lag::Kind::downstream;
  table.lag.seconds = duration ? duration->seconds : 0;
  table.lag.written = duration ? format_duration(duration->seconds) : "DOWNSTREAM";
  if (table.state == model::State::manual) table.state = model::State::active;
}

void edit_table(const Entry& entry, model::Table& table, model::Pipeline& pipeline) {
  const std::string& key = entry.path.back();
  if (key.ends_with("lag")) {
    set_lag(entry, table);
  } else if (key.ends_with("mode")) {
    table.declared_mode_written = entry.choice({"AUTO", "INCREMENTAL", "ADAPTIVE", "FULL"});
    table.declared_mode = model::parse_mode(table.declared_mode_written);
  } else if (key == "warehouse") {
    const auto name = parse_name(entry.value);
    if (!name || !name->schema.empty() || has_wildcard(*name)) entry.refuse("the name of a warehouse");
    const auto found = cost::named_by(cost::warehouse_names(pipeline), {*name, entry.place}, {}, true);
    table.warehouse = found.empty() ? pipeline.warehouses.size() : found.front();
    if (found.empty()) pipeline.warehouses.push_back({.name = name->object});
  } else if (key == "transient") {
    table.transient = entry.flag();
  } else if (key == "retention_days") {
    table.retention_days = entry.whole(0, 90);
  } else {
    const std::string state = entry.choice({"active", "suspended", "manual", "dropped"});
    using enum model::State;
    table.state = state == "active" ? active : state == "suspended" ? suspended : state == "manual" ? manual : dropped;
  }
}

// The objects that an assignment applies to: every match of a pattern, or the one object that it names.
std::vector<std::size_t> assigned_objects(const NameMatcher& names, const Entry& entry) {
  const settings::Table named = settings::table_named_by(entry);
  std::vector<std::size_t> found = cost::named_by(names, named.name, named.project);
  if (!has_wildcard(named.name.value)) found.resize(1);
  return found;
}

// In dtplan.toml a warehouse setting only fills a gap in the SQL, but with --set it overrides the SQL.
void overrule_sql(const Entry& entry, Analysis& analysis) {
  settings::Settings alone;
  settings::apply(entry, alone);
  const settings::Warehouse& given = alone.warehouses.front();
  for (const std::size_t index : assigned_objects(cost::warehouse_names(analysis.pipeline), entry)) {
    model::Warehouse& warehouse = analysis.pipeline.warehouses[index];
    for (const auto& [key, option] : given.options) {
      if (key == "GENERATION" || key == "WAREHOUSE_TYPE") warehouse.options.erase("RESOURCE_CONSTRAINT");
      if (key == "RESOURCE_CONSTRAINT") warehouse.options.erase("GENERATION");
      warehouse.options[key].value = option.value;
    }
    // Keeps a more specific setting from being reported as contradicting the SQL.
    analysis.settings.warehouses.push_back(
        {.name = {{.object = warehouse.name}, entry.place}, .options = given.options});
  }
}

Closeness closeness_of(const Entry& entry) {
  const bool names_object = entry.path.front() == "tables" || entry.path.front() == "warehouses";
  const settings::Table named =
      names_object && entry.path.size() > 2 ? settings::table_named_by(entry) : settings::Table();
  return {named.name.value, named.project};
}

}  // namespace

std::size_t end_of_key(std::string_view assignment) { return find_outside_quotes(assignment, '='); }

Analysis assigned(const Analysis& deployed, std::span<const std::string> assignments, std::string_view option) {
  std::vector<Entry> entries;
  const Request& request = deployed.compilation->request;
  Request changed_request = request;
  for (const std::string& assignment : assignments) {
    Entry entry = parse_assignment(assignment, option);
    (changes_what_is_read(entry) ? changed_request.overrides : entries).push_back(std::move(entry));
  }
  if (!changed_request.overrides.empty() && std::ranges::contains(request.input.paths, "-")) {
    throw Error(fmt("{}: dtplan must read the SQL again for this, and cannot reread standard input; save it to a file",
                    changed_request.overrides.front().place));
  }
  const bool reads_again = changed_request.overrides.size() > request.overrides.size();
  Analysis after = reads_again ? analyze(changed_request, &deployed)
                               : Analysis{.compilation = deployed.compilation,
                                          .settings_folder = deployed.settings_folder,
                                          .settings = deployed.settings,
                                          .projects = deployed.projects,
                                          .pipeline = deployed.pipeline,
                                          .listed = deployed.listed,
                                          .coverage = deployed.coverage,
                                          .unbound = deployed.unbound};
  after.settings.tables = anchored_settings(deployed).tables;

  std::ranges::stable_sort(entries, {}, closeness_of);
  // Tables first, since one may be moved to a new warehouse that another assignment describes.
  const auto others = std::ranges::stable_partition(entries, [](const Entry& entry) {
    return entry.path.front() == "tables" && std::ranges::contains(definition_keys(), entry.path.back());
  });
  for (const Entry& entry : std::span(entries.begin(), others.begin())) {
    for (const std::size_t index : assigned_objects(cost::table_names(after.pipeline), entry))
      edit_table(entry, after.pipeline.tables[index], after.pipeline);
  }
  for (const Entry& entry : std::span(entries.begin(), others.begin())) {
    if (entry.path.back() != "retention_days") continue;
    for (const std::size_t index : assigned_objects(cost::table_names(after.pipeline), entry)) {
      model::Table& table = after.pipeline.tables[index];
      if (!table.transient || table.retention_days <= 1) continue;
      if (!has_wildcard(settings::table_named_by(entry).name.value))
        throw Error(fmt("{}: `{}` is transient, so it allows only 0 or 1", entry.place, table.name.text()));
      table.retention_days = 1;  // as when a transient table inherits a longer one
    }
  }
  for (const Entry& entry : others) {
    settings::apply(entry, after.settings, definition_keys());
    if (entry.path.front() == "warehouses") overrule_sql(entry, after);
  }
  return after;
}

Analysis with_assignments(const Analysis& deployed, std::span<const std::string> assignments) {
  Analysis after = assigned(deployed, assignments, "--set");
  conclude(after);
  return after;
}

}  // namespace dtplan::analysis
