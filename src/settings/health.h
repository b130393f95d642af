#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dtplan::settings {

struct Entry;

// The leading parts of objects' names, in stored form: a database, a schema in it, or one object.
using NamePrefix = std::vector<std::string>;

// Where alerts go. Each destination is the name of an environment variable, so that the file holds no secret.
struct AlertRoute {
  std::string name;
  std::string place;
  std::vector<NamePrefix> match;
  std::string slack_env;
  std::string pagerduty_env;
  std::string webhook_env;
};

// The sections [health] and [alerts.NAME].
struct Health {
  std::optional<double> lookback_hours;
  std::optional<double> stale_within_seconds;
  std::vector<NamePrefix> ignore;
  std::vector<std::string> transient_errors;  // error codes, or parts of messages
  std::vector<AlertRoute> routes;
};

// Throws Error for an unknown key or a wrong value.
void apply_health(const Entry& entry, Health& health);

}  // namespace dtplan::settings
