#include "account/live/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

#include "account/live/environment.h"
#include "account/live/shared_library.h"
#include "base/error.h"

namespace dtplan::account {
namespace {

constexpr std::size_t largest_body = std::size_t{512} << 20U;
constexpr long connect_seconds = 20;
constexpr long silent_seconds = 90;  // the SQL API answers within 45

struct Curl {
  SharedLibrary library{"DTPLAN_LIBCURL",
                        {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"},
                        "live access and alerts need libcurl; install it (libcurl4 on Debian and Ubuntu)"};
  DTPLAN_LOAD(curl_easy_init);
  DTPLAN_LOAD(curl_easy_cleanup);
  DTPLAN_LOAD(curl_easy_reset);
  DTPLAN_LOAD(curl_easy_setopt);
  DTPLAN_LOAD(curl_easy_getinfo);
  DTPLAN_LOAD(curl_easy_perform);
  DTPLAN_LOAD(curl_easy_strerror);
  DTPLAN_LOAD(curl_slist_append);
  DTPLAN_LOAD(curl_slist_free_all);
};

const Curl& curl() {
  static const Curl loaded;
  return loaded;
}

template <typename Value>
void set(void* handle, CURLoption option, Value value) {
  (curl().curl_easy_setopt)(handle, option, value);
}

// The file of trusted certificates that the user chose. When there is none, libcurl uses the system's.
std::string chosen_certificates() {
  for (const char* variable : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
    if (std::string file = environment_variable(variable); !file.empty()) return file;
  }
  return {};
}

void set_route(void* handle, const std::string& url) {
  set(handle, CURLOPT_URL, url.c_str());
  if (const std::string file = chosen_certificates(); !file.empty()) set(handle, CURLOPT_CAINFO, file.c_str());
  // libcurl reads the other proxy variables itself, but ignores HTTP_PROXY in capitals.
  const std::string proxy = environment_variable("HTTP_PROXY");
  if (url.starts_with("http:") && !proxy.empty()) set(handle, CURLOPT_PROXY, proxy.c_str());
}

std::size_t append_to_body(const char* data, std::size_t, std::size_t bytes, void* body) {
  auto& text = *static_cast<std::string*>(body);
  if (text.size() + bytes > largest_body) return 0;
  text.append(data, bytes);
  return bytes;
}

HttpFault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
      return {
          "its TLS certificate is not trusted, or is for another host; for a private certificate authority, set "
          "SSL_CERT_FILE"};
    case CURLE_SSL_CACERT_BADFILE: {
      const std::string file = chosen_certificates();
      return {file.empty()
                  ? "the system's trusted certificates cannot be read; install ca-certificates, or set SSL_CERT_FILE"
                  : fmt("the certificates in {} cannot be read", file)};
    }
    case CURLE_WRITE_ERROR: return {"its answer is longer than the limit of 512 MB"};
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL: return {"its address is not a valid URL"};
    case CURLE_OPERATION_TIMEDOUT: return {"it timed out", true};
    default: return {curl().curl_easy_strerror(code), true};
  }
}

}  // namespace

HttpClient::HttpClient() : handle_(curl().curl_easy_init(), curl().curl_easy_cleanup) {
  if (!handle_) throw Error("libcurl could not start");
}

HttpOutcome HttpClient::send(const HttpRequest& request) {
  if (!request.url.starts_with("https://") && !request.url.starts_with("http://")) {
    return std::unexpected(HttpFault{"its address does not start with https://"});
  }
  curl_slist* list = nullptr;
  for (const char* header : {"Content-Type: application/json", "Accept: application/json", "Expect:"}) {
    list = curl().curl_slist_append(list, header);
  }
  for (const std::string& header : request.headers) list = curl().curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(list, curl().curl_slist_free_all);

  HttpResponse response;
  void* handle = handle_.get();
  curl().curl_easy_reset(handle);
  set_route(handle, request.url);
  set(handle, CURLOPT_HTTPHEADER, headers.get());
  set(handle, CURLOPT_USERAGENT, DTPLAN_USER_AGENT);
  set(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
  set(handle, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout_seconds * 1000));
  set(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(handle, CURLOPT_LOW_SPEED_TIME, silent_seconds);
  set(handle, CURLOPT_WRITEFUNCTION, &append_to_body);
  set(handle, CURLOPT_WRITEDATA, &response.body);
  if (!request.body.empty()) {
    set(handle, CURLOPT_POSTFIELDS, request.body.c_str());
    // When a reused connection drops, libcurl sends the request again by itself, and a statement would run twice.
    set(handle, CURLOPT_FRESH_CONNECT, 1L);
  }

  if (const CURLcode code = curl().curl_easy_perform(handle); code != CURLE_OK) return std::unexpected(fault_of(code));
  curl_off_t retry_after = 0;
  (curl().curl_easy_getinfo)(handle, CURLINFO_RESPONSE_CODE, &response.status);
  (curl().curl_easy_getinfo)(handle, CURLINFO_RETRY_AFTER, &retry_after);
  response.retry_after_seconds = static_cast<double>(retry_after);
  return response;
}

void Backoff::wait(double at_least_seconds) {
  std::random_device random;
  const double jittered = next_seconds_ * std::uniform_real_distribution(0.5, 1.0)(random);
  const double seconds = std::min(std::max(jittered, at_least_seconds), longest_seconds_);
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  next_seconds_ = std::min(next_seconds_ * 2, longest_seconds_);
}

}  // namespace dtplan::account
