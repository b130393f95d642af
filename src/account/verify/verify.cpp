#include "account/verify/verify.h"

#include <algorithm>
#include <cmath>

#include "account/counterparts.h"
#include "account/health/report.h"
#include "account/observed.h"
#include "account/verify/definition.h"
#include "base/error.h"
#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

using model::Mode;

constexpr double interval_tolerance = 0.1;

Agreement compare_modes(const model::Table& table, std::string_view real_mode) {
  const auto real = model::parse_mode(real_mode);
  // dtplan predicted that Snowflake would reject the table, but the account has it.
  if (table.outcome.verdict == model::Verdict::rejected) return Agreement::wrong;
  const auto predicted = table.outcome.refresh_mode;
  if (table.outcome.verdict == model::Verdict::unknown || !predicted || !real || real == Mode::automatic) {
    return Agreement::unknown;
  }
  // AUTO once resolved to INCREMENTAL, and now resolves to ADAPTIVE.
  const auto alike = [&](Mode mode) {
    return table.declared_mode == Mode::automatic && mode == Mode::incremental ? Mode::adaptive : mode;
  };
  return alike(*predicted) == alike(*real) ? Agreement::right : Agreement::wrong;
}

class Verifier {
 public:
  Verifier(const analysis::Analysis& analysis, const Metadata& metadata) : analysis_(analysis), metadata_(metadata) {
    for (const auto& [name, table] : metadata.dynamic_tables) {
      if (table.shown) counterparts_.add(name);
    }
  }

  Verification run() && {
    for (const std::size_t index : analysis_.listed) {
      if (analysis_.pipeline.tables[index].state != model::State::dropped) find_and_compare(index);
    }
    find_extras();
    compare_credits();
    if (const auto reason = metadata_.obstacle(Kind::dynamic_tables, {"REFRESH_MODE"})) skip("modes: " + *reason);
    if (const auto reason = metadata_.obstacle(Kind::refresh_history)) skip("periods and lags: " + *reason);
    if (uncompared_queries_ > 0) {
      skip(
          fmt("the queries of {}: the export lacks all or part of their `text`, or they hold placeholders that --var "
              "would fill",
              counted(uncompared_queries_, "table")));
    }
    return std::move(result_);
  }

 private:
  void skip(std::string what) { result_.not_compared.push_back(std::move(what)); }

  void find_and_compare(std::size_t index) {
    const model::Table& table = analysis_.pipeline.tables[index];
    const std::vector<Name> candidates = counterparts_.candidates(table.name);
    if (candidates.size() == 1) return compare(index, candidates.front());
    if (candidates.size() > 1 || has_placeholder(table.name.object)) {
      return skip(
          fmt("{}: {}; fill its name in with --var, or with `database` and `schema` under [project]", table.name.text(),
              candidates.empty() ? "its name is not known" : fmt("it could be any of {} tables", candidates.size())));
    }
    if (std::ranges::any_of(metadata_.exports_of(Kind::dynamic_tables), &Export::cut_off)) {
      return skip(fmt("{}: it is not in the export, which may be cut off", table.name.text()));
    }
    result_.drift.push_back({.kind = Drift::Kind::missing, .name = table.name, .span = table.span});
  }

  void compare(std::size_t index, const Name& name) {
    const model::Table& table = analysis_.pipeline.tables[index];
    const DynamicTable& real = metadata_.dynamic_tables.at(name);
    const model::Outcome& outcome = table.outcome;
    const bool has_mode = outcome.refresh_mode && outcome.verdict != model::Verdict::unknown;
    const std::vector<Refresh> ticks = ticks_of(real);
    TableComparison row{
        .name = name,
        .index = index,
        .predicted_mode = upper(has_mode ? to_string(*outcome.refresh_mode) : to_string(outcome.verdict)),
        .real_mode = real.refresh_mode,
        .real_reason = real.refresh_mode_reason,
        .mode = compare_modes(table, real.refresh_mode),
        .real_interval = usual_interval(ticks),
        .real_peak_lag = usual_peak_lag(ticks)};
    const cost::Scenario& expected = analysis_.evaluation.plan.expected;
    if (expected.timings[index].runs) {
      row.predicted_interval = expected.timings[index].rhythm.interval;
      row.predicted_peak_lag = expected.tables[index].peak_lag;
    }
    if (row.predicted_interval && row.real_interval) {
      row.interval_agrees =
          std::abs(*row.predicted_interval - *row.real_interval) <= interval_tolerance * *row.real_interval;
    }
    result_.tables.push_back(std::move(row));

    DefinitionComparison definition = compare_definitions(analysis_.pipeline, table, real);
    if (!definition.query_compared) ++uncompared_queries_;
    if (!definition.differences.empty()) {
      result_.drift.push_back({Drift::Kind::different, name, table.span, std::move(definition.differences)});
    }
  }

  // An account holds other people's tables too, so only the databases of the repository count.
  void find_extras() {
    std::set<Name> defined;
    std::set<std::string> databases;
    std::vector<std::string> open_names;
    for (const model::Table& table : analysis_.pipeline.tables) {
      if (table.state == model::State::dropped) continue;
      const std::vector<Name> candidates = counterparts_.candidates(table.name);
      defined.insert(candidates.begin(), candidates.end());
      databases.insert(candidates.size() == 1 ? candidates.front().database : table.name.database);
      if (has_placeholder(table.name.object)) open_names.push_back(table.name.object);
    }
    std::size_t elsewhere = 0;
    for (const auto& [name, table] : metadata_.dynamic_tables) {
      if (!table.shown || defined.contains(name) || closest_match(analysis_.settings.health.ignore, name) > 0) continue;
      if (!databases.contains(name.database)) {
        ++elsewhere;
      } else if (std::ranges::none_of(open_names, [&](const std::string& open) { return may_be(open, name.object); })) {
        result_.drift.push_back({.kind = Drift::Kind::extra, .name = name});
      }
    }
    if (elsewhere > 0) skip(fmt("{} in databases where the repository has none", counted(elsewhere, "dynamic table")));
  }

  void compare_credits() {
    const auto period = metered_period(metadata_);
    if (!period) return skip("credits: " + metadata_.obstacle(Kind::metering).value_or("the metering is empty"));
    for (std::size_t i = 0; i < analysis_.pipeline.warehouses.size(); ++i) {
      const std::string& name = analysis_.pipeline.warehouses[i].name;
      const cost::WarehousePlan& plan = analysis_.evaluation.plan.warehouses[i];
      if (plan.tables.empty()) continue;
      const auto real = metadata_.warehouses.find(name);
      if (!plan.credits || real == metadata_.warehouses.end() || real->second.credits_by_hour.empty()) {
        skip(fmt("the credits of {}: {}", name,
                 plan.credits ? "it is not in the metering" : "it has no published rate"));
        continue;
      }
      const double metered = metered_credits(real->second, *period) * cost::month / period->seconds();
      const bool in_range = metered >= plan.credits->low * 0.99 && metered <= plan.credits->high * 1.01;
      result_.warehouses.push_back({name, *plan.credits, metered, period->seconds() / 3600, in_range});
    }
  }

  const analysis::Analysis& analysis_;
  const Metadata& metadata_;
  Counterparts counterparts_;
  Verification result_;
  std::size_t uncompared_queries_ = 0;
};

}  // namespace

std::string_view to_string(Agreement agreement) {
  return agreement == Agreement::right ? "right" : agreement == Agreement::wrong ? "wrong" : "unknown";
}

std::string_view to_string(Drift::Kind kind) {
  return kind == Drift::Kind::missing ? "missing" : kind == Drift::Kind::extra ? "extra" : "different";
}

std::size_t Verification::count(Agreement agreement) const {
  return static_cast<std::size_t>(std::ranges::count(tables, agreement, &TableComparison::mode));
}

std::optional<double> Verification::share_right() const {
  const std::size_t judged = tables.size() - count(Agreement::unknown);
  if (judged == 0) return std::nullopt;
  return static_cast<double>(count(Agreement::right)) / static_cast<double>(judged);
}

Verification verify(const analysis::Analysis& analysis, const Metadata& metadata) {
  if (const auto reason = metadata.obstacle(Kind::dynamic_tables)) {
    throw Error(fmt("there is nothing to compare with: {}; see `dtplan pull --print-sql`", *reason));
  }
  if (analysis.listed.empty()) throw Error("there is nothing to verify: no dynamic table was found in the repository");
  return Verifier(analysis, metadata).run();
}

}  // namespace dtplan::account
