#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "cost/flow.h"
#include "cost/prices.h"
#include "cost/rounding.h"
#include "schedule/meter.h"
#include "schedule/simulate.h"

// The worked examples of docs/cost-model.md that settings cannot express. The others are in tests/cli/test_cost.py.
namespace dtplan::cost {
namespace {

using Catch::Approx;
using settings::Size;
using Kind = model::Operator::Kind;

double rate(Size size) { return *credits_per_hour("STANDARD_GEN_1", size, "aws"); }

// For one cluster that suspends the moment it is idle.
double credits(Size size, std::initializer_list<std::pair<double, double>> stretches) {
  std::vector<schedule::Use> uses;
  for (const auto& [start, end] : stretches) uses.push_back({start, end, end - start});
  return schedule::read_meter(uses, 1, day, 0).billed * 24 * rate(size);
}

TEST_CASE("example 1: running time is billed by the second, after a minute") {
  const std::vector<std::pair<double, double>> runs = {
      {30, 0.267}, {61, 0.271}, {120, 0.533}, {600, 2.667}, {3600, 16}};
  for (const auto& [seconds, billed] : runs)
    CHECK(credits(Size::xlarge, {{0, seconds}}) == Approx(billed).margin(5e-4));
  CHECK(schedule::billed_seconds(60.2) == 61);
}

TEST_CASE("example 2: each start, and each added capacity, costs a minute") {
  CHECK(credits(Size::xsmall, {{0, 10}, {30, 40}}) == Approx(120.0 / 3600));
  CHECK(credits(Size::medium, {{0, 1}}) - credits(Size::small, {{0, 1}}) == Approx(2.0 / 60));
}

TEST_CASE("example 3: a tenth of each day's warehouse credits covers cloud services") {
  CHECK(100 + billed_cloud_services(20, 100) == Approx(110));
  CHECK(120 + billed_cloud_services(10, 120) == Approx(120));
  CHECK(80 + billed_cloud_services(5, 80) == Approx(80));
  CHECK(100 + billed_cloud_services(13, 100) == Approx(103));
}

TEST_CASE("example 4: each cluster is billed for its own time") {
  const auto medium_clusters = [](std::initializer_list<double> hours, int min_clusters) {
    std::vector<schedule::Job> jobs;
    for (const double length : hours) {
      jobs.push_back({.rhythm = {.interval = day}, .execution = length * 3600});
      jobs.back().rhythm.loads.add(0);
    }
    const std::vector<schedule::Capacity> warehouse = {
        {.concurrency = 1, .min_clusters = min_clusters, .max_clusters = 3}};
    return schedule::simulate(jobs, warehouse).warehouses[0].billed * 24 * rate(Size::medium);
  };
  CHECK(medium_clusters({2}, 3) == Approx(24));
  CHECK(medium_clusters({2, 1, 0.5}, 1) == Approx(14));
  CHECK(medium_clusters({3, 1.5, 0.5}, 1) == Approx(20));
  // A resize doubles the rate, so the three hours are a Medium warehouse and then a Large one.
  CHECK(medium_clusters({1.5, 0.5}, 1) +
            medium_clusters({1.5, 1.5, 0.25}, 1) * rate(Size::large) / rate(Size::medium) ==
        Approx(34));
}

TEST_CASE("example 7: the peak lag is the period, the wait and the duration") {
  std::vector<schedule::Job> jobs = {
      {.rhythm = {.interval = schedule::period_below(60)}, .dispatch = 1.374, .execution = 0.368}};
  jobs[0].rhythm.loads.add(0);
  const auto simulation = schedule::simulate(jobs, std::vector<schedule::Capacity>(1));
  CHECK(simulation.jobs[0].peak_lag == Approx(49.742));
  CHECK(simulation.warehouses[0].busy_stretches.at(0).end == Approx(1.742));
}

TEST_CASE("rates follow the kind, the size and the cloud") {
  CHECK(credits_per_hour("STANDARD_GEN_1", Size::x6large, "gcp") == 512);
  CHECK(*credits_per_hour("STANDARD_GEN_2", Size::x4large, "aws") == Approx(172.8));
  CHECK(credits_per_hour("STANDARD_GEN_2", Size::medium, "azure") == 5);
  CHECK(credits_per_hour("MEMORY_16X", Size::x6large, "aws") == 768);
  CHECK(credits_per_hour("MEMORY_64X_X86", Size::xlarge, "aws") == 32);
  CHECK_FALSE(credits_per_hour("STANDARD_GEN_2", Size::x5large, "aws"));
  CHECK_FALSE(credits_per_hour("MEMORY_16X", Size::small, "aws"));
}

TEST_CASE("people get two significant digits and no cents") {
  const std::vector<std::pair<double, std::string>> figures = {
      {0, "0"},      {0.004, "<0.01"}, {0.426, "0.43"},        {9.96, "10"},
      {18.75, "19"}, {972, "970"},     {1234567, "1,200,000"}, {-22.3, "-22"}};
  for (const auto& [value, text] : figures) CHECK(rounded(value) == text);
  CHECK(rounded_money(2.6) == "$3");
  CHECK(rounded_money(2916) == "$2,900");
  CHECK(rounded_bytes(2260 * gigabyte) == "2.2 TB");
  CHECK(rounded_time(384) == "6.4 min");
}

TEST_CASE("an incremental refresh works on what changed, operator by operator") {
  const Feed facts = source_feed(
      {.rows = 1e9, .loads_every_seconds = 0, .rows_changed_per_day = 86400, .append_only = true}, End::expected, 1);
  const Feed lookup = source_feed({.rows = 5000, .loads_every_seconds = schedule::never}, End::expected, 1);
  const auto flow = [&](const model::Operators& operators) {
    return estimate_flow(operators, std::vector{facts, lookup}, 1000, {}, 1);
  };
  const Flow copy = flow({{Kind::scan}});
  CHECK(copy.full.written == 1e9);
  CHECK(copy.incremental.read == Approx(1000));
  CHECK(copy.incremental.written == Approx(1000));

  const Flow joined = flow({{Kind::scan}, {.kind = Kind::scan, .input = 1}, {Kind::inner_join, {0, 1}}});
  CHECK(joined.incremental.read == Approx(1000 + 5000));
  CHECK(flow({{Kind::scan}, {Kind::scalar_aggregate, {0}}}).incremental.read >= 1e9);
  CHECK(flow({{Kind::scan}, {Kind::window, {0}}}).incremental.read == Approx(1000 + 100 * 1000));

  const Flow controller = flow({{Kind::scan},
                                {.kind = Kind::scan, .input = 1},
                                {Kind::cross_join, {0, 1}},
                                {.kind = Kind::limit, .children = {2}, .rows = 0}});
  CHECK(controller.full.read == 0);
}

}  // namespace
}  // namespace dtplan::cost
