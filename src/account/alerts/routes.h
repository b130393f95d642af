#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/name.h"
#include "settings/health.h"

namespace dtplan::account {

enum class Channel { slack, pagerduty, webhook };

struct Destination {
  std::string variable;  // the environment variable with its URL or routing key; output shows only this name
  Channel channel = Channel::slack;

  auto operator<=>(const Destination&) const = default;
};

// Decides which destinations get the alerts for an object.
class Routes {
 public:
  // Throws Error for a route that is incomplete, a variable that is not set, or nowhere at all to send to.
  explicit Routes(std::vector<settings::AlertRoute> routes);

  // The destinations of the routes that match the name most closely, or else the default ones. If there is no default,
  // or the audit itself failed (an empty name), all destinations.
  std::set<Destination> destinations_of(const Name& name) const;

  const std::set<Destination>& all() const { return all_; }

 private:
  std::vector<settings::AlertRoute> routes_;
  std::set<Destination> defaults_;
  std::set<Destination> all_;
};

}  // namespace dtplan::account
