#include "cost/warehouse.h"

#include <algorithm>
#include <cmath>

#include "base/placeholder.h"
#include "base/text.h"
#include "cost/prices.h"
#include "knowledge/options.h"

namespace dtplan::cost {
namespace {

using settings::Size;

constexpr const char* first_generation = "STANDARD_GEN_1";
constexpr const char* second_generation = "STANDARD_GEN_2";

std::optional<double> whole_number(std::string_view text, double least, double most) {
  const auto number = settings::parse_number(text);
  return number && *number >= least && *number <= most && *number == std::floor(*number) ? number : std::nullopt;
}

auto one_of(std::vector<std::string> words) {
  return [words = std::move(words)](std::string_view text) -> std::optional<std::string> {
    std::string word = upper(trim(text));
    if (word == "SNOWPARK_OPTIMIZED") word = "SNOWPARK-OPTIMIZED";
    return std::ranges::contains(words, word) ? std::optional(word) : std::nullopt;
  };
}

auto choice_of(std::string_view key) { return one_of(knowledge::choices_of(knowledge::OptionsOf::warehouse, key)); }

// Reads one option at a time: from the SQL if that gives a value, else from the settings.
class Options {
 public:
  Options(const model::Warehouse& defined, const settings::Warehouse& given, std::vector<Finding>& findings)
      : defined_(defined), given_(given), findings_(findings) {}

  // Whether the project's CREATE WAREHOUSE omits the option, so that Snowflake's default applies.
  bool left_out(const std::string& key) const { return defined_.span && !defined_.options.contains(key); }

  template <typename Parse>
  auto read(const std::string& key, std::string_view accepted, const Parse& parse) {
    const auto in_settings = given_.options.find(key);
    auto setting = in_settings == given_.options.end() ? std::nullopt : parse(in_settings->second.value);
    const auto in_sql = defined_.options.find(key);
    if (in_sql == defined_.options.end()) return setting;

    const model::Option& option = in_sql->second;
    const auto value = parse(option.value);
    if (!value && !has_placeholder(option.value) && !option.value.starts_with('$')) {
      // Snowflake keeps adding kinds of warehouse, so an unknown value of these options is only a warning.
      const bool may_be_new = key == "WAREHOUSE_TYPE" || key == "RESOURCE_CONSTRAINT" || key == "GENERATION";
      report("warehouse-option-invalid", may_be_new ? Severity::warning : Severity::error, Confidence::likely,
             option.span, fmt("`{}` is not a {} that dtplan knows; it takes {}", option.value, key, accepted));
    } else if (value && setting && *value != *setting && !in_settings->second.place.empty()) {
      report("warehouse-setting-conflict", Severity::note, Confidence::certain, option.span,
             fmt("{} gives `{}` the {} {}, but the SQL says {}, and dtplan uses the SQL's value",
                 in_settings->second.place, quote_identifier(defined_.name), key, in_settings->second.value,
                 option.value));
    }
    return value ? value : setting;
  }

  int count(const std::string& key, int most, int otherwise) {
    const auto parse = [&](std::string_view text) { return whole_number(text, 1, most); };
    return static_cast<int>(read(key, fmt("a whole number from 1 to {}", most), parse).value_or(otherwise));
  }

 private:
  void report(const char* rule, Severity severity, Confidence confidence, Span span, std::string message) {
    findings_.push_back({.rule = rule,
                         .severity = severity,
                         .confidence = confidence,
                         .message = std::move(message),
                         .object = quote_identifier(defined_.name),
                         .span = span,
                         .statement = cover(defined_.span, span)});
  }

  const model::Warehouse& defined_;
  const settings::Warehouse& given_;
  std::vector<Finding>& findings_;
};

void read_kind(Options& options, const model::Warehouse& defined, Warehouse& warehouse) {
  const auto type =
      options.read("WAREHOUSE_TYPE", "STANDARD, 'SNOWPARK-OPTIMIZED' or ADAPTIVE", choice_of("WAREHOUSE_TYPE"));
  std::vector<std::string> kinds;
  for (const auto& [kind, rates] : price_list().warehouses) kinds.push_back(kind);
  warehouse.known_kind = options.read("RESOURCE_CONSTRAINT", join(kinds, ", "), one_of(kinds));
  const auto generation = options.read("GENERATION", "'1' or '2'", choice_of("GENERATION"));

  if (type == "ADAPTIVE") {
    warehouse.type = Warehouse::Type::adaptive;
  } else if (type == "SNOWPARK-OPTIMIZED" || warehouse.known_kind.value_or("").starts_with("MEMORY")) {
    warehouse.type = Warehouse::Type::snowpark;
    warehouse.known_kind = warehouse.known_kind.value_or("MEMORY_16X");
  } else if (generation && !(warehouse.known_kind && defined.options.contains("RESOURCE_CONSTRAINT"))) {
    warehouse.known_kind = "STANDARD_GEN_" + *generation;
  }
}

}  // namespace

Size Warehouse::size(End end) const {
  const Size smallest = price_list().warehouses.at(known_kind.value_or(first_generation)).smallest;
  const Size usual = type == Type::snowpark ? std::max(smallest, Size::medium) : Size::xsmall;
  return known_size.value_or(pick(end, smallest, usual, std::max(usual, Size::medium)));
}

std::string Warehouse::kind(End end) const {
  const bool has_second = size(end) <= price_list().warehouses.at(second_generation).largest;
  return known_kind.value_or(end != End::low && has_second ? second_generation : first_generation);
}

std::optional<int> Warehouse::generation() const {
  if (type != Type::standard) return std::nullopt;
  return kind() == first_generation ? 1 : 2;
}

double Warehouse::auto_suspend(End end) const {
  return known_auto_suspend.value_or(end == End::low ? 60 : schedule::default_auto_suspend);
}

std::optional<double> Warehouse::rate(End end, const settings::Account& account) const {
  if (name.empty() || type == Type::adaptive) return std::nullopt;
  return own_rate ? own_rate : credits_per_hour(kind(end), size(end), account.cloud.value_or("aws"));
}

// The same in every scenario: guessing that a warehouse is cheaper does not also make it slower.
double Warehouse::speed() const {
  constexpr double second_generation_gain = 1.35;
  return std::ldexp(generation() == 1 || type == Type::snowpark ? 1 : second_generation_gain, static_cast<int>(size()));
}

// Grouping gains little from a larger warehouse: in the only published benchmark, each size was a fifth faster.
double Warehouse::regrouping_speed() const {
  constexpr double gain_of_a_size = 1.2;
  return speed() * std::pow(gain_of_a_size / 2, static_cast<int>(size()));
}

schedule::Capacity Warehouse::capacity(End end, const settings::Model& model) const {
  constexpr int unlimited = 1'000'000;
  constexpr double economy_backlog = 360;
  if (name.empty() || type == Type::adaptive) return {.concurrency = unlimited};
  const double poll = model.suspend_poll_seconds.value_or(pick(end, 0.0, 15.0, 30.0));
  const double linger = auto_suspend(end) == 0 ? schedule::never : auto_suspend(end) + poll;
  return {.concurrency = concurrency,
          .min_clusters = min_clusters,
          .max_clusters = max_clusters,
          .scale_out_wait = economy ? economy_backlog : 0,
          .scale_in = std::min(linger, model.scale_in_seconds.value_or(pick(end, 60.0, 120.0, 360.0))),
          .linger = linger,
          .always_on = always_on};
}

Warehouse describe_warehouse(const model::Warehouse& defined, const settings::Warehouse& given,
                             std::vector<Finding>& findings) {
  Options options(defined, given, findings);
  Warehouse warehouse{.name = quote_identifier(defined.name),
                      .assumed = !defined.span && defined.options.empty() && given.options.empty(),
                      .always_on = given.always_on.value_or(false),
                      .own_rate = given.credits_per_hour};
  read_kind(options, defined, warehouse);

  warehouse.known_size = options.read("WAREHOUSE_SIZE", settings::accepted_sizes, settings::parse_size);
  if (options.left_out("WAREHOUSE_SIZE")) warehouse.known_size = warehouse.size();
  warehouse.known_auto_suspend = options.read(
      "AUTO_SUSPEND", "a number of seconds, or NULL",
      [](std::string_view text) { return equal_ignoring_case(text, "NULL") ? 0.0 : whole_number(text, 0, 1e10); });
  if (options.left_out("AUTO_SUSPEND")) warehouse.known_auto_suspend = warehouse.auto_suspend();

  warehouse.min_clusters = options.count("MIN_CLUSTER_COUNT", 300, 1);
  warehouse.max_clusters = std::max(warehouse.min_clusters, options.count("MAX_CLUSTER_COUNT", 300, 1));
  warehouse.concurrency = options.count("MAX_CONCURRENCY_LEVEL", 1000, warehouse.concurrency);
  warehouse.economy = options.read("SCALING_POLICY", "STANDARD or ECONOMY", choice_of("SCALING_POLICY")) == "ECONOMY";
  return warehouse;
}

}  // namespace dtplan::cost
