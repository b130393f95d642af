#pragma once

#include <string>
#include <vector>

#include "account/alerts/ledger.h"
#include "account/alerts/routes.h"

namespace dtplan::account {

struct Recovery {
  Check check = Check::audit;
  Name name;
  Time since;
};

// The alerts to send to one destination.
struct Notice {
  const Report& report;
  std::vector<const Incident*> opened;
  std::vector<Recovery> recovered;
  std::size_t still_open = 0;  // announced before
};

// Writes the bodies of the requests. PagerDuty gets one for each incident.
struct Composer {
  std::string (*slack)(const Notice&);
  std::string (*webhook)(const Notice&);
  std::string (*pagerduty)(const Notice&, const std::string& routing_key);
};

// Sends the incidents that are not in the ledger, and a resolution for those in the ledger that have ended. Only
// successful deliveries change the ledger, so the rest is retried next time. Returns why any delivery failed.
std::vector<std::string> notify(const Report& report, const Routes& routes, const Composer& composer, Ledger& ledger);

}  // namespace dtplan::account
