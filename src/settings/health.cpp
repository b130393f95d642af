#include "settings/health.h"

#include <algorithm>

#include "base/error.h"
#include "base/name.h"
#include "base/text.h"
#include "settings/entry.h"

namespace dtplan::settings {
namespace {

std::vector<NamePrefix> prefixes(const Entry& entry) {
  std::vector<NamePrefix> result;
  for (const std::string& written : entry.texts()) {
    NamePrefix parts = split_name(written);
    if (parts.size() > 1 && parts.back() == "*") parts.pop_back();
    if (parts.empty() || parts.size() > 3 || std::ranges::contains(parts, "")) {
      entry.refuse("a list of names, each DATABASE, DATABASE.SCHEMA or DATABASE.SCHEMA.NAME");
    }
    result.push_back(std::move(parts));
  }
  return result;
}

// The message does not repeat the value, which may be the secret itself.
std::string variable_name(const Entry& entry) {
  const auto is_name_character = [](char c) { return (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_'; };
  if (entry.value.empty() || is_digit(entry.value.front()) || !std::ranges::all_of(entry.value, is_name_character)) {
    throw Error(fmt("{}: `{}` takes the upper-case name of an environment variable, never the secret itself",
                    entry.place, entry.path.back()));
  }
  return entry.value;
}

void apply_to_health(const Entry& entry, Health& health) {
  static const std::vector<std::string> keys = {"lookback_hours", "stale_within", "ignore", "transient_errors"};
  const std::string key = join(std::span(entry.path).subspan(1), ".");
  if (key == "lookback_hours") {
    health.lookback_hours = entry.whole(1, 365 * 24);
  } else if (key == "stale_within") {
    health.stale_within_seconds = entry.interval();
  } else if (key == "ignore") {
    health.ignore = prefixes(entry);
  } else if (key == "transient_errors") {
    health.transient_errors = entry.texts();
    if (std::ranges::any_of(health.transient_errors, [](const std::string& text) { return trim(text).empty(); })) {
      entry.refuse("error codes or parts of messages, none of them empty");
    }
  } else {
    entry.refuse_key(key, "in [health]", keys);
  }
}

void apply_to_route(const Entry& entry, std::vector<AlertRoute>& routes) {
  static const std::vector<std::string> keys = {"match", "slack_env", "pagerduty_env", "webhook_env"};
  if (entry.path.size() == 2 && entry.kind == Entry::Kind::empty_table) return;
  if (entry.path.size() != 3) {
    throw Error(fmt("{}: `{}` belongs under a route, as in [alerts.finance]", entry.place, entry.path.back()));
  }
  auto route = std::ranges::find(routes, entry.path[1], &AlertRoute::name);
  if (route == routes.end()) route = routes.insert(route, {.name = entry.path[1], .place = entry.place});
  const std::string& key = entry.path[2];
  if (key == "match") {
    route->match = prefixes(entry);
  } else if (key == "slack_env") {
    route->slack_env = variable_name(entry);
  } else if (key == "pagerduty_env") {
    route->pagerduty_env = variable_name(entry);
  } else if (key == "webhook_env") {
    route->webhook_env = variable_name(entry);
  } else {
    entry.refuse_key(key, "in [alerts]", keys);
  }
}

}  // namespace

void apply_health(const Entry& entry, Health& health) {
  if (entry.path.size() == 1) {
    if (entry.kind != Entry::Kind::empty_table) entry.refuse(fmt("keys, under the heading [{}]", entry.path.front()));
  } else if (entry.path.front() == "health") {
    apply_to_health(entry, health);
  } else {
    apply_to_route(entry, health.routes);
  }
}

}  // namespace dtplan::settings
