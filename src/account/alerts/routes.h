#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/name.h"
#include "settings/health.h"

namespace dtplan::account {

enum class Channel { slack, pagerduty, webhook };

struct Destination {
  std::string variable;  // holds its URL or routing key, and is how it is named in every output
  Channel channel = Channel::slack;

  auto operator<=>(const Destination&) const = default;
};

// Who hears of what.
class Routes {
 public:
  // Throws Error for a route that is incomplete, a variable that is not set, or nowhere at all to send to.
  explicit Routes(std::vector<settings::AlertRoute> routes);

  // Those of the routes that fit the name most closely, or else the default ones. Where there is no default, and for
  // the audit's own failure (an empty name), everyone hears.
  std::set<Destination> destinations_of(const Name& name) const;

  const std::set<Destination>& all() const { return all_; }

 private:
  std::vector<settings::AlertRoute> routes_;
  std::set<Destination> defaults_;
  std::set<Destination> all_;
};

}  // namespace dtplan::account
