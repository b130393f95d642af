#pragma once

#include <expected>
#include <memory>
#include <string>
#include <vector>

namespace dtplan::account {

struct HttpRequest {
  std::string url;
  std::vector<std::string> headers;
  std::string body;  // JSON to POST; a GET has none
  double timeout_seconds = 30;
};

struct HttpResponse {
  long status = 0;
  std::string body;
  double retry_after_seconds = 0;

  bool may_pass() const { return status == 429 || status == 500 || (status >= 502 && status <= 504); }
};

// No whole response came. The cause never holds the URL, which may be a secret.
struct HttpFault {
  std::string cause;
  bool may_pass = false;
};

using HttpOutcome = std::expected<HttpResponse, HttpFault>;

// Keeps connections open between requests. It verifies TLS against the system's trust store, inflates gzip, goes
// through the environment's proxy, and follows no redirect.
class HttpClient {
 public:
  HttpClient();  // throws Error when the system has no libcurl

  HttpOutcome send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// Each wait is twice the last, with jitter so that many clients do not retry at the same moment.
class Backoff {
 public:
  explicit Backoff(double longest_seconds = 30) : longest_seconds_(longest_seconds) {}

  void wait(double at_least_seconds = 0);

 private:
  double longest_seconds_;
  double next_seconds_ = 0.25;
};

inline bool is_worth_retrying(const HttpOutcome& outcome) {
  return outcome ? outcome->may_pass() : outcome.error().may_pass;
}

}  // namespace dtplan::account
