#include "account/alerts/routes.h"

#include "account/health/report.h"
#include "account/live/environment.h"
#include "base/error.h"

namespace dtplan::account {
namespace {

std::set<Destination> destinations_in(const settings::AlertRoute& route) {
  std::set<Destination> destinations = {{route.slack_env, Channel::slack},
                                        {route.pagerduty_env, Channel::pagerduty},
                                        {route.webhook_env, Channel::webhook}};
  std::erase_if(destinations, [](const Destination& destination) { return destination.variable.empty(); });
  return destinations;
}

bool is_unset(const Destination& destination) { return environment_variable(destination.variable).empty(); }

}  // namespace

Routes::Routes(std::vector<settings::AlertRoute> routes) : routes_(std::move(routes)) {
  defaults_ = destinations_in({.slack_env = "SLACK_WEBHOOK_URL",
                               .pagerduty_env = "PAGERDUTY_ROUTING_KEY",
                               .webhook_env = "DTPLAN_WEBHOOK_URL"});
  std::erase_if(defaults_, is_unset);
  all_ = defaults_;
  for (const settings::AlertRoute& route : routes_) {
    const std::set<Destination> destinations = destinations_in(route);
    if (route.match.empty() || destinations.empty()) {
      throw Error(fmt("{}: [alerts.{}] needs `match`, and one of `slack_env`, `pagerduty_env` and `webhook_env`",
                      route.place, route.name));
    }
    for (const Destination& destination : destinations) {
      if (is_unset(destination)) {
        throw Error(fmt("{}: [alerts.{}] names {}, which is not set", route.place, route.name, destination.variable));
      }
      all_.insert(destination);
    }
  }
  if (all_.empty()) {
    throw Error("--notify has nowhere to send to; set SLACK_WEBHOOK_URL, PAGERDUTY_ROUTING_KEY or DTPLAN_WEBHOOK_URL");
  }
}

std::set<Destination> Routes::destinations_of(const Name& name) const {
  if (name.object.empty()) return all_;
  std::set<Destination> chosen;
  std::size_t closest = 1;
  for (const settings::AlertRoute& route : routes_) {
    const std::size_t parts = closest_match(route.match, name);
    if (parts < closest) continue;
    if (parts > closest) chosen.clear();
    closest = parts;
    chosen.merge(destinations_in(route));
  }
  return !chosen.empty() ? chosen : defaults_.empty() ? all_ : defaults_;
}

}  // namespace dtplan::account
