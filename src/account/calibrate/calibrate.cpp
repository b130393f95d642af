#include "account/calibrate/calibrate.h"

#include <algorithm>
#include <cmath>

#include "account/calibrate/fit.h"
#include "account/counterparts.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/tasks.h"
#include "settings/calibration.h"

namespace dtplan::account {
namespace {

using namespace std::chrono_literals;

constexpr double fitted_share = 0.75;
constexpr double usual_poll_seconds = 15;
constexpr double longest_idle_run_seconds = 60;

// For each of `ours`, the one object in the account that clearly matches it, or null.
template <typename Real>
std::vector<const Real*> counterparts_of(const auto& ours, const std::map<Name, Real>& theirs) {
  Counterparts index;
  for (const auto& [name, object] : theirs) index.add(name);
  std::vector<const Real*> found;
  for (const auto& object : ours) {
    const std::vector<Name> candidates = index.candidates(object.name);
    found.push_back(candidates.size() == 1 ? &theirs.at(candidates.front()) : nullptr);
  }
  return found;
}

// Sums absolute errors, so that over- and underestimates cannot cancel.
struct Miss {
  double missed = 0;
  double total = 0;

  void add(double predicted, double seen, double weight) {
    missed += std::abs(predicted - seen);
    total += weight;
  }
  std::optional<double> share() const { return total > 0 ? std::optional(missed / total) : std::nullopt; }
};

// The whole hours that both `period` and the metering cover.
std::optional<Period> metered_part(std::optional<Period> period, const Metadata& metadata) {
  const auto metered = metered_period(metadata);
  if (!period || !metered) return std::nullopt;
  const auto hour_of = [&](Time time) {
    return metered->from + std::chrono::floor<std::chrono::hours>(time - metered->from);
  };
  // The metering's last hour may be unfinished.
  const Period part{std::max(metered->from, hour_of(period->from + 1h - 1ms)),
                    std::min(metered->to - 1h, hour_of(period->to))};
  return part.to > part.from ? std::optional(part) : std::nullopt;
}

class Calibrator {
 public:
  Calibrator(analysis::Analysis analysis, const Metadata& metadata)
      : analysis_(std::move(analysis)), metadata_(metadata) {
    if (!analysis_.settings.file.empty()) given_ = settings::load_settings(analysis_.settings.file);
    result_.file = (analysis_.settings_folder / settings::calibration_file_name).lexically_normal();
    real_tables_ = counterparts_of(analysis_.pipeline.tables, metadata.dynamic_tables);
  }

  Calibration run() && {
    result_.credits_before = replan();
    const bool is_deployed =
        std::ranges::any_of(real_tables_, [](const DynamicTable* table) { return table != nullptr; });
    if (is_deployed) {
      split_history();
      fit_tables();
    } else if (!real_tables_.empty()) {
      skip(
          "refresh times and idle time: the exports have none of these dynamic tables; calibrate again once they are "
          "deployed");
    }
    fit_sources();
    take_warehouse_settings();
    if (result_.tables.empty() && result_.sources.empty() && result_.warehouses.empty()) {
      throw Error("nothing could be fitted: the exports hold none of the repository's objects; see `dtplan pull`");
    }
    replan();  // fit_idle_times() needs the warehouses' rates from a plan with the settings just taken
    if (is_deployed) fit_idle_times();
    result_.credits_after = replan();
    test_tables();
    test_credits();
    return std::move(result_);
  }

 private:
  void skip(std::string what) { result_.not_fitted.push_back(std::move(what)); }

  cost::Range replan() {
    result_.text = calibration_text(result_);
    analysis_.settings = given_;
    settings::apply_calibration(result_.text, result_.file, analysis_.settings);
    analysis::conclude(analysis_);
    return analysis_.evaluation.plan.totals.credits;
  }

  void split_history() {
    if (const auto reason = metadata_.obstacle(Kind::refresh_history, {"REFRESH_ACTION"})) {
      return skip("refresh times and shares of ticks with data: " + *reason);
    }
    std::optional<Period> whole;
    for (const DynamicTable* table : real_tables_) {
      if (table == nullptr || table->refreshes.empty()) continue;
      extend(whole, table->refreshes.front().data_timestamp, table->refreshes.back().data_timestamp);
    }
    if (!whole) return skip("refresh times: the history has none of these tables");
    const Time split = calendar::add_seconds(whole->from, fitted_share * whole->seconds());
    result_.fitted = {whole->from, split};
    result_.held_out = {split, whole->to};
  }

  void fit_tables() {
    std::vector<double> waits;
    std::vector<double> compiles;
    for (std::size_t i = 0; i < real_tables_.size(); ++i) {
      const model::Table& table = analysis_.pipeline.tables[i];
      if (table.state == model::State::dropped) continue;
      if (real_tables_[i] == nullptr) {
        skip(table.name.text() + ": no table in the exports clearly matches this one");
        continue;
      }
      const std::vector<Refresh> ticks = result_.fitted ? ticks_of(*real_tables_[i]) : std::vector<Refresh>();
      TableFit& fit = result_.tables[table.name] = fit_table(ticks, result_.fitted ? result_.fitted->to : Time());
      fit.rows = real_tables_[i]->rows;
      fit.bytes = real_tables_[i]->bytes;
      if (result_.fitted && !fit.refresh_seconds) {
        skip(fmt("the refresh time of {}: too few timed refreshes with data", table.name.text()));
      }
      for (const Refresh& tick : ticks) {
        if (!result_.fitted->contains(tick.data_timestamp)) break;
        if (tick.wait_seconds >= 0 && analysis_.evaluation.graph.upstream[i].empty())
          waits.push_back(tick.wait_seconds);
        if (tick.compile_seconds >= 0 && tick.has_data) compiles.push_back(tick.compile_seconds);
      }
    }
    if (const auto wait = quantile(std::move(waits), 0.5)) result_.model["dispatch_seconds"] = *wait;
    if (const auto compile = quantile(std::move(compiles), 0.5)) result_.model["compile_seconds"] = *compile;
  }

  void fit_sources() {
    std::optional<Period> changes;
    std::set<Name> schemas;  // an export may cover only some schemas, and says nothing about the others
    for (const auto& [name, table] : metadata_.tables) {
      const auto& hours = table.changes_by_hour;
      if (hours.empty()) continue;
      extend(changes, hours.begin()->first, hours.rbegin()->first + 1h);
      schemas.insert({name.database, name.schema, {}});
    }
    const bool is_whole = std::ranges::none_of(metadata_.exports_of(Kind::table_changes), &Export::cut_off);
    std::set<const Table*> covered;
    for (const auto& [name, table] : metadata_.tables) {
      if (!table.changes_by_hour.empty() || (is_whole && schemas.contains({name.database, name.schema, {}})))
        covered.insert(&table);
    }
    const auto& sources = analysis_.pipeline.sources;
    const auto real = counterparts_of(sources, metadata_.tables);
    const std::vector<bool> used = cost::used_sources(analysis_.pipeline);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (real[i] != nullptr) {
        result_.sources[sources[i].name] = fit_source(*real[i], covered.contains(real[i]) ? changes : std::nullopt);
      } else if (used[i] && !metadata_.tables.empty()) {
        skip(sources[i].name.text() + ": no table in the exports clearly matches this source");
      }
    }
    if (const auto reason = metadata_.obstacle(Kind::table_changes)) skip("how often sources load: " + *reason);
    if (const auto reason = metadata_.obstacle(Kind::tables)) skip("sizes of sources: " + *reason);
  }

  void take_warehouse_settings() {
    for (const model::Warehouse& warehouse : analysis_.pipeline.warehouses) {
      const auto real = metadata_.warehouses.find(warehouse.name);
      if (real == metadata_.warehouses.end()) continue;
      if (!real->second.fault.empty()) {
        throw Error(fmt("the export of the warehouse {} cannot be used: {}", warehouse.name, real->second.fault));
      }
      result_.warehouses[warehouse.name].settings = real->second.settings;
    }
  }

  std::map<std::string, std::vector<Period>> work_by_warehouse() const {
    std::map<const DynamicTable*, std::string> planned;
    for (std::size_t i = 0; i < real_tables_.size(); ++i) {
      const auto index = analysis_.pipeline.tables[i].warehouse;
      if (index) planned[real_tables_[i]] = analysis_.pipeline.warehouses[*index].name;
    }
    std::map<std::string, std::vector<Period>> work;
    for (const auto& [name, table] : metadata_.dynamic_tables) {
      std::vector<Period>& periods = work[table.warehouse.empty() ? planned[&table] : table.warehouse];
      for (const Refresh& refresh : table.refreshes) {
        if (!refresh.has_data || refresh.warehouse_seconds <= 0) continue;
        periods.push_back({calendar::add_seconds(refresh.end, -refresh.warehouse_seconds), refresh.end});
      }
    }
    return work;
  }

  // The refreshes are replayed through the billing rules, to find the idle time that gives the metered credits.
  void fit_idle_times() {
    const auto period = metered_part(result_.fitted, metadata_);
    if (!period)
      return skip("idle time: the warehouse metering history does not cover the period of the refresh history");
    auto work = work_by_warehouse();
    std::vector<double> polls;
    for (std::size_t i = 0; i < analysis_.pipeline.warehouses.size(); ++i) {
      const std::string& name = analysis_.pipeline.warehouses[i].name;
      const cost::Warehouse& known = analysis_.evaluation.inputs.warehouses[i];
      const auto rate = known.rate(cost::End::expected, given_.account);
      if (!result_.warehouses.contains(name) || work[name].empty()) continue;
      WarehouseFit& fit = result_.warehouses.at(name);
      const double credits = metered_credits(metadata_.warehouses.at(name), *period);
      if (rate && known.known_size && known.max_clusters == 1) {
        fit.idle_seconds = fit_idle_seconds(std::move(work[name]), *period, credits / *rate * 3600);
      }
      const double poll = fit.idle_seconds.value_or(0) - known.known_auto_suspend.value_or(0);
      if (!fit.idle_seconds) {
        skip(fmt("the idle time of {}: it almost never suspends, or its size is not known", name));
      } else if (!known.known_auto_suspend) {
        fit.settings["auto_suspend"] = fmt("{:.0f}", std::max(1.0, *fit.idle_seconds - usual_poll_seconds));
      } else if (poll >= 0 && poll <= longest_idle_run_seconds) {
        polls.push_back(poll);
      } else {
        skip(fmt("the idle time of {}: refreshes do not explain its bill; does other work run on it?", name));
      }
    }
    if (const auto poll = quantile(std::move(polls), 0.5)) result_.model["suspend_poll_seconds"] = *poll;
  }

  void test_tables() {
    Miss seconds;
    Miss share;
    for (const auto& [name, fit] : result_.tables) {
      if (const auto& time = fit.refresh_seconds; time && time->held_out) {
        const auto weight = static_cast<double>(time->held_out_samples);
        seconds.add(weight * time->value, weight * *time->held_out, weight * *time->held_out);
      }
      if (const auto& part = fit.share_with_data; part && part->held_out) share.add(part->value, *part->held_out, 1);
    }
    result_.refresh_seconds_error = seconds.share();
    result_.share_with_data_error = share.share();
  }

  void test_credits() {
    const auto period = metered_part(result_.held_out, metadata_);
    Miss credits;
    for (std::size_t i = 0; period && i < analysis_.pipeline.warehouses.size(); ++i) {
      const std::string& name = analysis_.pipeline.warehouses[i].name;
      const cost::WarehousePlan& plan = analysis_.evaluation.plan.warehouses[i];
      if (!plan.credits || plan.tables.empty() || !result_.warehouses.contains(name)) continue;
      if (metadata_.warehouses.at(name).credits_by_hour.empty()) continue;
      WarehouseFit& fit = result_.warehouses.at(name);
      fit.predicted_credits = plan.credits->expected * period->seconds() / cost::month;
      fit.metered_credits = metered_credits(metadata_.warehouses.at(name), *period);
      credits.add(*fit.predicted_credits, *fit.metered_credits, *fit.metered_credits);
    }
    result_.credits_error = credits.share();
  }

  analysis::Analysis analysis_;
  const Metadata& metadata_;
  settings::Settings given_;                      // the user's settings, with no calibration applied
  std::vector<const DynamicTable*> real_tables_;  // indexed like Pipeline::tables
  Calibration result_;
};

}  // namespace

Calibration calibrate(const analysis::Analysis& analysis, const Metadata& metadata) {
  return Calibrator(analysis, metadata).run();
}

}  // namespace dtplan::account
