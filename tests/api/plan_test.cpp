#include <catch2/catch_test_macros.hpp>

#include "dtplan/dtplan.h"

namespace dtplan::api {

TEST_CASE("the library gives every verdict, with places, lags and findings") {
  const Plan result =
      plan({.paths = {DTPLAN_SOURCE_DIR "/tests/api/verdicts.sql"}, .variables = {{"lag", "10 minutes"}}});
  const auto& tables = result.dynamic_tables;
  REQUIRE(tables.size() == 4);

  CHECK(tables[0].verdict == Verdict::incremental);
  CHECK(tables[0].refresh_mode == "ADAPTIVE");
  CHECK(tables[0].confidence == Confidence::certain);
  CHECK(tables[0].effective_lag_seconds == 600);
  CHECK(tables[0].credits_per_month->expected > 0);
  CHECK(tables[1].verdict == Verdict::full);
  CHECK(tables[1].confidence == Confidence::likely);
  CHECK(tables[1].reasons.at(0).rule == "complex-query");
  CHECK(tables[1].reasons.at(0).place->line == 2);
  CHECK(tables[2].verdict == Verdict::rejected);
  CHECK(tables[3].verdict == Verdict::unknown);
  CHECK(tables[3].confidence == Confidence::unknown);
  CHECK(result.failed_statements == 1);

  std::map<std::string, Severity> severities;
  for (const Finding& finding : result.findings) severities[finding.rule] = finding.severity;
  CHECK(severities.at("sampling") == Severity::error);
  CHECK(severities.at("complex-query") == Severity::warning);
}

TEST_CASE("the library throws its own error for a missing path") {
  CHECK_THROWS_AS(plan({.paths = {"no/such/folder"}}), Error);
}

}  // namespace dtplan::api
