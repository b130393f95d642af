#include "account/alerts/notify.h"

#include <algorithm>

#include "account/live/environment.h"
#include "account/live/http.h"

namespace dtplan::account {
namespace {

constexpr int most_resends = 3;

// An incident that is no longer found counts as resolved only if its check had all the data it needs.
class Evidence {
 public:
  explicit Evidence(const Report& report)
      : report_(report), unproven_(report.unproven_tasks.begin(), report.unproven_tasks.end()) {
    for (const Incident& incident : report.incidents) open_.emplace(incident.check, incident.name);
    for (const TroubledStream& stream : report.stale_streams) open_.emplace(Check::streams_at_risk, stream.name);
    for (const SuspendedTask& task : report.suspended_tasks) {
      if (task.by_errors) open_.emplace(Check::missed_runs, task.name);
    }
  }

  bool shows_end_of(const Announcement& incident) const {
    if (open_.contains({incident.check, incident.name})) return false;
    if (incident.check == Check::audit) return true;
    if (incident.check == Check::failed_tasks && unproven_.contains(incident.name)) return false;
    return report_.errors.empty() && std::ranges::contains(report_.checked, incident.check);
  }

 private:
  const Report& report_;
  std::set<Name> unproven_;
  std::set<std::pair<Check, Name>> open_;
};

Notice notice_for(const Destination& destination, const Report& report, const Routes& routes, const Ledger& ledger) {
  Notice notice{.report = report};
  for (const Incident& incident : report.incidents) {
    if (!routes.destinations_of(incident.name).contains(destination)) continue;
    if (ledger.contains({destination.variable, incident.check, incident.name})) {
      ++notice.still_open;
    } else {
      notice.opened.push_back(&incident);
    }
  }
  const Evidence evidence(report);
  for (const auto& [announcement, since] : ledger) {
    if (announcement.destination == destination.variable && evidence.shows_end_of(announcement)) {
      notice.recovered.push_back({announcement.check, announcement.name, since});
    }
  }
  return notice;
}

std::vector<Notice> one_for_each_incident(const Notice& notice) {
  std::vector<Notice> notices;
  notices.reserve(notice.opened.size() + notice.recovered.size());
  for (const Incident* incident : notice.opened) notices.push_back({.report = notice.report, .opened = {incident}});
  for (const Recovery& recovery : notice.recovered)
    notices.push_back({.report = notice.report, .recovered = {recovery}});
  return notices;
}

HttpRequest request_for(const Destination& destination, const Notice& notice, const Composer& composer) {
  const std::string secret = environment_variable(destination.variable);
  if (destination.channel == Channel::slack) return {.url = secret, .body = composer.slack(notice)};
  if (destination.channel == Channel::webhook) return {.url = secret, .body = composer.webhook(notice)};
  const std::string url = environment_variable("PAGERDUTY_EVENTS_URL");
  return {.url = url.empty() ? "https://events.pagerduty.com/v2/enqueue" : url,
          .body = composer.pagerduty(notice, secret)};
}

// Quotes the response body only if it is one word, as Slack's errors are. Other bodies may echo the URL or the key.
std::string refusal(const HttpResponse& response, const HttpRequest& request) {
  const std::string_view word = trim(response.body);
  const bool is_word = !word.empty() && word.size() < 40 && !request.url.contains(word) &&
                       !request.body.contains(word) &&
                       std::ranges::all_of(word, [](char c) { return c == '_' || (c >= 'a' && c <= 'z'); });
  return fmt("it answered with status {}{}", response.status, is_word ? fmt(" ({})", word) : "");
}

std::optional<std::string> post(HttpClient& http, const HttpRequest& request) {
  Backoff backoff;
  for (int attempt = 0;; ++attempt) {
    const HttpOutcome outcome = http.send(request);
    if (outcome && outcome->status / 100 == 2) return std::nullopt;
    if (attempt == most_resends || !is_worth_retrying(outcome)) {
      return outcome ? refusal(*outcome, request) : outcome.error().cause;
    }
    backoff.wait(outcome ? outcome->retry_after_seconds : 0);
  }
}

void record(const Destination& destination, const Notice& notice, Ledger& ledger) {
  for (const Incident* incident : notice.opened) {
    ledger[{destination.variable, incident->check, incident->name}] = notice.report.checked_at;
  }
  for (const Recovery& recovery : notice.recovered) ledger.erase({destination.variable, recovery.check, recovery.name});
}

}  // namespace

std::vector<std::string> notify(const Report& report, const Routes& routes, const Composer& composer, Ledger& ledger) {
  HttpClient http;
  std::vector<std::string> failures;
  for (const Destination& destination : routes.all()) {
    const Notice whole = notice_for(destination, report, routes, ledger);
    if (whole.opened.empty() && whole.recovered.empty()) continue;
    const bool one_by_one = destination.channel == Channel::pagerduty;
    for (const Notice& notice : one_by_one ? one_for_each_incident(whole) : std::vector{whole}) {
      if (const auto cause = post(http, request_for(destination, notice, composer))) {
        failures.push_back(fmt("cannot alert {}: {}", destination.variable, *cause));
        break;
      }
      record(destination, notice, ledger);
    }
  }
  return failures;
}

}  // namespace dtplan::account
