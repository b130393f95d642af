#include "render/account/health.h"

#include <thread>

#include "account/health/resume.h"
#include "account/live/fetch.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/account_options.h"
#include "os/terminal.h"

namespace dtplan::cli {
namespace {

using account::Report;

constexpr double year_seconds = 366 * 86400.0;

// A bare number is hours, like the lookback.
double seconds_option(const Invocation& invocation, const std::string& name, double least, double otherwise) {
  if (!invocation.has(name)) return otherwise;
  const std::string text = invocation.value(name);
  const auto duration = parse_duration(settings::parse_number(text) ? text + " hours" : text);
  if (!duration || duration->seconds < least || duration->seconds > year_seconds) {
    throw Error(fmt("{} takes a duration such as 90m or 48h, of at most a year, not `{}`", name, text));
  }
  return duration->seconds;
}

void check_usage(const Invocation& invocation) {
  const auto needs = [&](const char* option, const char* other) {
    if (invocation.has(option) && !invocation.has(other)) throw Error(fmt("{} needs {}", option, other));
  };
  if (invocation.has("--from") == invocation.has("--connection")) {
    throw Error("health needs either --from DIR or --connection NAME; `dtplan pull --print-sql` shows what to export");
  }
  needs("--resume-tasks", "--connection");
  needs("--state", "--notify");
}

settings::Health health_settings(const Invocation& invocation) {
  if (invocation.has("--config")) return settings::load_settings(invocation.value("--config")).health;
  auto file = settings::find_settings(".");
  if (!file && invocation.has("--from")) file = settings::find_settings(invocation.value("--from"));
  return file ? settings::load_settings(*file).health : settings::Health();
}

// Runs audits, and remembers between them what it has announced.
class Sentinel {
 public:
  explicit Sentinel(const Invocation& invocation) : invocation_(invocation) {
    read_settings();
    options_.ignore = settings_.ignore;
    options_.lookback_hours =
        whole_option(invocation, "--lookback-hours", 1, 365 * 24,
                     static_cast<int>(settings_.lookback_hours.value_or(options_.lookback_hours)));
    options_.stale_within_seconds = seconds_option(
        invocation, "--stale-within", 0, settings_.stale_within_seconds.value_or(options_.stale_within_seconds));
  }

  bool has_settings() const { return !settings_error_; }

  Exit run_once() {
    account::Reading reading = reading_of(invocation_);
    reading.ignores = [this](const Name& name) { return account::closest_match(options_.ignore, name) > 0; };
    options_.now = reading.now;
    const Report report = audit(reading);
    log_problems(report.warnings, report.errors);
    // Each step runs even if an earlier one failed: a full disk must not silence the alert.
    failures_.clear();
    attempt([&] { show(report); });
    attempt([&] { write_manifest(report); });
    if (routes_) alert(report);
    log_problems({}, failures_);
    if (!failures_.empty() || report.status == account::Status::unknown) return Exit::unable;
    return report.status == account::Status::healthy ? Exit::done : Exit::failing;
  }

 private:
  // Broken settings must not stop the alerts, so the error is sent to the default destinations.
  void read_settings() try {
    settings_ = health_settings(invocation_);
    if (invocation_.has("--resume-tasks") && settings_.transient_errors.empty()) {
      throw Error("--resume-tasks needs `transient_errors` under [health] in dtplan.toml");
    }
    if (invocation_.has("--notify")) routes_.emplace(settings_.routes);
  } catch (const Error& error) {
    if (!invocation_.has("--notify") || !attempt([&] { routes_.emplace(std::vector<settings::AlertRoute>()); })) throw;
    settings_error_ = error.what();
  }

  Report audit(const account::Reading& reading) const try {
    if (settings_error_) throw Error(*settings_error_);
    if (invocation_.has("--from")) {
      return account::audit(account::read_exports(invocation_.value("--from"), reading), options_);
    }
    // Progress is left out of log files, so that a healthy run adds only one line.
    const bool shows_progress = invocation_.style.verbose || os::is_terminal(stderr);
    const account::Log log = shows_progress ? account::Log(log_line) : [](std::string_view) {};
    account::SqlApi api = connect(invocation_, log);
    const std::string origin = "connection " + invocation_.value("--connection");
    Report report = account::audit(fetch_for_health(api, origin, options_.lookback_hours, reading, log), options_);
    if (invocation_.has("--resume-tasks")) resume_tasks(api, settings_.transient_errors, report);
    return report;
  } catch (const Error& error) {
    return failed_audit(error.what(), options_);
  }

  void show(const Report& report) const {
    if (invocation_.format == "json") {
      print(render::health_json(report));
    } else if (invocation_.format == "slack") {
      account::Notice notice{.report = report};
      for (const account::Incident& incident : report.incidents) notice.opened.push_back(&incident);
      print(render::slack_card(notice));
    } else {
      print(render::health_page(report, render::markup_for(invocation_.format), invocation_.style));
    }
  }

  void write_manifest(const Report& report) const {
    if (invocation_.has("--json-out"))
      write_file_atomically(invocation_.value("--json-out"), render::health_json(report));
  }

  // A state file that cannot be read is left alone, and at worst an incident is announced again.
  void alert(const Report& report) {
    const std::string file = invocation_.value("--state");
    const bool keeps_file = !file.empty() && attempt([&] { ledger_ = account::load_ledger(file); });
    attempt([&] {
      const account::Composer composer{render::slack_card, render::webhook_json, render::pagerduty_event};
      failures_.append_range(notify(report, *routes_, composer, ledger_));
    });
    if (keeps_file) attempt([&] { save_ledger(file, ledger_); });
  }

  bool attempt(const std::function<void()>& step) try {
    step();
    return true;
  } catch (const Error& error) {
    failures_.emplace_back(error.what());
    return false;
  }

  const Invocation& invocation_;
  settings::Health settings_;
  std::optional<std::string> settings_error_;
  account::AuditOptions options_;
  std::optional<account::Routes> routes_;
  account::Ledger ledger_;
  std::vector<std::string> failures_;
};

Exit run_health(const Invocation& invocation) {
  check_usage(invocation);
  const std::chrono::duration<double> every(seconds_option(invocation, "--every", 1, 0));
  Sentinel sentinel(invocation);
  while (true) {
    const auto start = std::chrono::steady_clock::now();
    const Exit exit = sentinel.run_once();
    if (!invocation.has("--every") || !sentinel.has_settings()) return exit;
    std::this_thread::sleep_until(start + every);
  }
}

}  // namespace

Command health_command() {
  constexpr auto value = Option::Kind::value;
  constexpr auto flag = Option::Kind::flag;
  return {.name = "health",
          .summary = "Find failed tasks, stale streams and late dynamic tables in an account",
          .examples =
              "dtplan health --from exports\n"
              "dtplan health --connection prod --notify --state health-state.json --every 1h",
          .formats = {"text", "json", "markdown", "slack"},
          .takes_paths = false,
          .options = with_connection_options(with_export_options(
              {{"--from", value, "A folder of exports, or one file", "DIR"},
               {"--connection", value, "Read the account through this Snowflake CLI connection", "NAME"},
               {"--lookback-hours", value, "How far back to look for failures; 24 by default", "N"},
               {"--stale-within", value, "Report streams that go stale within this time; 48h by default", "DURATION"},
               {"--json-out", value, "Also write the JSON to this file", "FILE"},
               {"--notify", flag, "Send incidents to Slack, PagerDuty or a webhook"},
               {"--state", value, "Remember incidents in this file, so that each is sent once, and its recovery too",
                "FILE"},
               {"--resume-tasks", flag, "Resume tasks suspended by errors that the settings list as transient"},
               {"--every", value, "Keep running, at this interval", "DURATION"}})),
          .run = run_health};
}

}  // namespace dtplan::cli
