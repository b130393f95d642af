#include "settings/keys.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/duration.h"
#include "base/error.h"
#include "base/name_matcher.h"
#include "base/text.h"

namespace dtplan::settings {
namespace {

template <typename Section>
struct Key {
  std::string_view name;
  void (*store)(Section&, const Entry&);
};

template <typename Section>
using Keys = std::type_identity_t<std::span<const Key<Section>>>;

template <auto member, auto reader>
constexpr auto into = [](auto& section, const Entry& entry) { section.*member = (entry.*reader)(); };

double load_interval(const Entry& entry) {
  if (entry.is("continuous")) return 0;
  if (entry.is("never")) return std::numeric_limits<double>::infinity();
  if (!parse_duration(entry.value)) entry.refuse(R"(a duration such as "5 minutes", or "continuous" or "never")");
  return entry.interval();
}

// Stores the value as a CREATE WAREHOUSE option. The option has the key's name, unless `option` gives another.
void set_option(Warehouse& warehouse, const Entry& entry, std::string_view value, std::string_view option = {}) {
  warehouse.options[upper(option.empty() ? entry.path.back() : option)] = {std::string(value), entry.place};
}

template <int least, int most>
void set_whole_option(Warehouse& warehouse, const Entry& entry) {
  set_option(warehouse, entry, std::to_string(entry.whole(least, most)));
}

constexpr auto project_keys = std::to_array<Key<Project>>({
    {"exclude", into<&Project::exclude, &Entry::texts>},
    {"columns", [](Project& project, const Entry& entry) { project.columns = {entry.text(), entry.place}; }},
    {"database", into<&Project::database, &Entry::text>},
    {"schema", into<&Project::schema, &Entry::text>},
    {"target", into<&Project::target, &Entry::text>},
    {"runs_every", into<&Project::runs_every_seconds, &Entry::interval>},
    {"full_refresh", into<&Project::full_refresh, &Entry::flag>},
    {"out_of_order", into<&Project::out_of_order, &Entry::flag>},
});

constexpr auto account_keys = std::to_array<Key<Account>>({
    {"edition",
     [](Account& account, const Entry& entry) {
       account.edition = entry.choice({"standard", "enterprise", "business_critical", "vps"});
     }},
    {"cloud", [](Account& account, const Entry& entry) { account.cloud = entry.choice({"aws", "azure", "gcp"}); }},
    {"credit_price", into<&Account::credit_price, &Entry::amount>},
    {"storage_price", into<&Account::storage_price, &Entry::amount>},
});

constexpr auto model_keys = std::to_array<Key<Model>>({
    {"suspend_poll_seconds", into<&Model::suspend_poll_seconds, &Entry::seconds>},
    {"dispatch_seconds", into<&Model::dispatch_seconds, &Entry::seconds>},
    {"compile_seconds", into<&Model::compile_seconds, &Entry::seconds>},
    {"startup_seconds", into<&Model::startup_seconds, &Entry::seconds>},
    {"scale_in_seconds", into<&Model::scale_in_seconds, &Entry::seconds>},
    {"rows_read_per_second", into<&Model::rows_read_per_second, &Entry::positive_amount>},
    {"rows_written_per_second", into<&Model::rows_written_per_second, &Entry::positive_amount>},
    {"rows_matched_per_second", into<&Model::rows_matched_per_second, &Entry::positive_amount>},
    {"cloud_credits_per_tick", into<&Model::cloud_credits_per_tick, &Entry::amount>},
});

constexpr auto warehouse_keys = std::to_array<Key<Warehouse>>({
    {"size", [](Warehouse& warehouse,
                const Entry& entry) { set_option(warehouse, entry, to_string(entry.size()), "WAREHOUSE_SIZE"); }},
    {"generation", set_whole_option<1, 2>},
    {"auto_suspend",
     [](Warehouse& warehouse, const Entry& entry) {
       set_option(warehouse, entry, fmt("{:.0f}", entry.is("never") ? 0 : std::ceil(entry.seconds())));
     }},
    {"type",
     [](Warehouse& warehouse, const Entry& entry) {
       set_option(warehouse, entry, entry.choice({"STANDARD", "SNOWPARK-OPTIMIZED", "ADAPTIVE"}), "WAREHOUSE_TYPE");
     }},
    {"resource_constraint",
     [](Warehouse& warehouse, const Entry& entry) {
       set_option(warehouse, entry,
                  entry.choice({"STANDARD_GEN_1", "STANDARD_GEN_2", "MEMORY_1X", "MEMORY_1X_X86", "MEMORY_16X",
                                "MEMORY_16X_X86", "MEMORY_64X", "MEMORY_64X_X86"}));
     }},
    {"min_cluster_count", set_whole_option<1, 300>},
    {"max_cluster_count", set_whole_option<1, 300>},
    {"scaling_policy", [](Warehouse& warehouse,
                          const Entry& entry) { set_option(warehouse, entry, entry.choice({"STANDARD", "ECONOMY"})); }},
    {"max_concurrency_level", set_whole_option<1, 1000>},
    {"always_on", into<&Warehouse::always_on, &Entry::flag>},
    {"credits_per_hour", into<&Warehouse::credits_per_hour, &Entry::amount>},
});

constexpr auto source_keys = std::to_array<Key<Source>>({
    {"rows", into<&Source::rows, &Entry::amount>},
    {"bytes", into<&Source::bytes, &Entry::bytes>},
    {"loads_every", [](Source& source, const Entry& entry) { source.loads_every_seconds = load_interval(entry); }},
    {"rows_changed_per_day", into<&Source::rows_changed_per_day, &Entry::amount>},
    {"append_only", into<&Source::append_only, &Entry::flag>},
});

constexpr auto table_keys = std::to_array<Key<Table>>({
    {"refresh_seconds", into<&Table::refresh_seconds, &Entry::seconds>},
    {"rows", into<&Table::rows, &Entry::amount>},
    {"bytes", into<&Table::bytes, &Entry::bytes>},
    {"refreshed_every", into<&Table::refreshed_every_seconds, &Entry::interval>},
    {"refresh_seconds_error", into<&Table::refresh_seconds_error, &Entry::amount>},
    {"share_with_data", into<&Table::share_with_data, &Entry::fraction>},
    {"share_with_data_error", into<&Table::share_with_data_error, &Entry::fraction>},
    {"needed_lag", into<&Table::needed_lag_seconds, &Entry::interval>},
    {"ai_credits_per_call", into<&Table::ai_credits_per_call, &Entry::amount>},
    {"ai_tokens_per_call", into<&Table::ai_tokens_per_call, &Entry::amount>},
    {"ai_credits_per_million_tokens", into<&Table::ai_credits_per_million_tokens, &Entry::amount>},
});

constexpr auto task_keys = std::to_array<Key<Task>>({{"run_seconds", into<&Task::run_seconds, &Entry::seconds>}});

constexpr auto budget_keys = std::to_array<Key<Budget>>({
    {"credits_per_month",
     [](Budget& budget, const Entry& entry) {
       budget.credits_per_month = Placed<double>{entry.amount(), entry.place};
     }},
    {"increase_credits_per_month",
     [](Budget& budget, const Entry& entry) {
       budget.increase_credits_per_month = Placed<double>{entry.amount(), entry.place};
     }},
});

template <typename Section>
void store(const Entry& entry, const std::string& key, Section& section, Keys<Section> keys,
           std::span<const std::string> other_keys = {}) {
  const auto found = std::ranges::find(keys, key, &Key<Section>::name);
  if (found != keys.end()) return found->store(section, entry);
  std::vector<std::string> known;
  known.reserve(keys.size());
  for (const auto& candidate : keys) known.emplace_back(candidate.name);
  known.append_range(other_keys);
  entry.refuse_key(key, fmt("in [{}]", entry.path.front()), known);
}

std::string key_in_section(const Entry& entry) { return join(std::span(entry.path).subspan(1), "."); }

std::string written_object(const Entry& entry) {
  const std::size_t keys = entry.kind == Entry::Kind::empty_table ? 0 : 1;
  if (entry.path.size() < 2 + keys) {
    throw Error(fmt(R"({}: `{}` needs the name of an object, as in [{}."NAME"])", entry.place, entry.path.back(),
                    entry.path.front()));
  }
  return join(std::span(entry.path).subspan(1, entry.path.size() - 1 - keys), ".");
}

Placed<Name> object_name(const Entry& entry, std::string_view written) {
  const auto name = parse_name(written);
  if (!name) {
    throw Error(
        fmt("{}: `{}` is not a name; it takes NAME, SCHEMA.NAME or DATABASE.SCHEMA.NAME", entry.place, written));
  }
  return {*name, entry.place};
}

template <typename Section>
void store_for_object(const Entry& entry, Section fresh, std::vector<Section>& sections, Keys<Section> keys,
                      std::span<const std::string> other_keys = {}) {
  bool continues = !sections.empty() && sections.back().name.value == fresh.name.value;
  if constexpr (std::is_same_v<Section, Table>) continues = continues && sections.back().project == fresh.project;
  if (!continues) sections.push_back(std::move(fresh));
  if (entry.kind != Entry::Kind::empty_table) store(entry, entry.path.back(), sections.back(), keys, other_keys);
}

std::optional<Severity> severity(const Entry& entry) {
  const std::string word = entry.choice({"off", "note", "warning", "error"});
  if (word == "off") return std::nullopt;
  return word == "note" ? Severity::note : word == "warning" ? Severity::warning : Severity::error;
}

void check_version(const Entry& entry) {
  if (entry.path.size() > 1 || parse_number(entry.value) != 1) {
    entry.refuse("1, the only version of the format that this dtplan reads");
  }
}

}  // namespace

std::span<const std::string> section_names() {
  static const std::vector<std::string> sections = {"version",    "project", "variables", "account", "model",
                                                    "warehouses", "sources", "tables",    "rules",   "functions",
                                                    "budget",     "health",  "alerts",    "tasks"};
  return sections;
}

std::string_view section_with_key(std::string_view key) {
  if (std::ranges::contains(warehouse_keys, key, &Key<Warehouse>::name)) return "warehouses";
  if (std::ranges::contains(source_keys, key, &Key<Source>::name)) return "sources";
  return std::ranges::contains(table_keys, key, &Key<Table>::name) ? "tables" : "";
}

Table table_named_by(const Entry& entry) {
  const std::string written = written_object(entry);
  const auto [project, name] = split_qualifier(written);
  return {.name = object_name(entry, name), .project = std::string(project)};
}

void apply(const Entry& entry, Settings& settings, std::span<const std::string> other_table_keys) {
  const auto sections = section_names();
  const std::string& section = entry.path.front();
  if (!std::ranges::contains(sections, section)) entry.refuse_key(section, "at the top level", sections);
  if (section == "version") return check_version(entry);
  if (entry.path.size() == 1) {
    if (entry.kind == Entry::Kind::empty_table) return;
    entry.refuse(fmt("keys, under the heading [{}]", section));
  }

  if (section == "health" || section == "alerts") return apply_health(entry, settings.health);
  const std::string key = key_in_section(entry);
  if (section == "project") return store(entry, key, settings.project, project_keys);
  if (section == "account") return store(entry, key, settings.account, account_keys);
  if (section == "model") return store(entry, key, settings.model, model_keys);
  if (section == "budget") return store(entry, key, settings.budget, budget_keys);
  if (section == "tables") {
    return store_for_object(entry, table_named_by(entry), settings.tables, table_keys, other_table_keys);
  }
  if (section == "sources") {
    return store_for_object(entry, {.name = object_name(entry, written_object(entry))}, settings.sources, source_keys);
  }
  if (section == "tasks") {
    return store_for_object(entry, {.name = object_name(entry, written_object(entry))}, settings.tasks, task_keys);
  }
  if (section == "warehouses") {
    return store_for_object(entry, {.name = object_name(entry, written_object(entry))}, settings.warehouses,
                            warehouse_keys);
  }
  if (section == "variables") {
    settings.variables[key] = entry.text();
  } else if (section == "rules") {
    settings.rules[key] = {severity(entry), entry.place};
  } else {
    settings.functions[upper(key)] = {entry.choice({"incremental", "select-only", "filter-only", "full", "forbidden"}),
                                      entry.place};
  }
}

}  // namespace dtplan::settings
