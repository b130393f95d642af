#include "account/live/sql_api.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "base/secrets.h"
#include "base/text.h"
#include "calendar/timestamp.h"

namespace dtplan::account {
namespace {

using Json = nlohmann::json;
using Clock = std::chrono::steady_clock;

constexpr std::string_view statements = "/api/v2/statements";
constexpr std::string_view result_too_large = "391908";
constexpr int grace_seconds = 3;  // for Snowflake to report its own time-out first
constexpr double longest_poll_seconds = 5;

std::string random_uuid() {
  std::random_device random;
  return fmt("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xFFFFU, random() & 0xFFFU,
             (random() & 0x3FFFU) | 0x8000U, random() & 0xFFFFU, random());
}

std::string reply_text(const Json& object, const char* key) {
  return object.is_object() && object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

[[noreturn]] void refuse_shape(std::string_view what) {
  throw Error(fmt("Snowflake's answer does not match the SQL API's documentation: {}", what));
}

// The handle is checked because it goes into a URL.
std::string handle_of(const Json& body) {
  const std::string handle = reply_text(body, "statementHandle");
  if (handle.empty() || !std::ranges::all_of(handle, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; })) {
    refuse_shape("it has no valid statementHandle");
  }
  return handle;
}

std::string request_body(const Statement& statement, const Connection& connection, int timeout_seconds) {
  Json body = {{"statement", statement.text},
               {"timeout", timeout_seconds},
               {"parameters", {{"query_tag", "dtplan"}, {"client_result_chunk_size", 48}}}};
  if (!connection.role.empty()) body["role"] = connection.role;
  if (!connection.warehouse.empty()) body["warehouse"] = connection.warehouse;
  for (std::size_t i = 0; i < statement.bindings.size(); ++i) {
    body["bindings"][std::to_string(i + 1)] = {{"type", "TEXT"}, {"value", statement.bindings[i]}};
  }
  return body.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Rows take_rows(Json& body, const Result& result, std::size_t partition) {
  Json& data = body.is_object() ? body["data"] : body;
  if (!data.is_array() || data.size() != result.partition_rows[partition]) {
    refuse_shape(fmt("partition {} does not have the {} rows it should", partition, result.partition_rows[partition]));
  }
  Rows rows;
  rows.reserve(data.size());
  for (Json& row : data) {
    if (!row.is_array() || row.size() != result.columns.size()) refuse_shape("a row does not fit the columns");
    std::vector<std::string>& cells = rows.emplace_back(row.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (row[i].is_null()) continue;
      cells[i] = row[i].is_string() ? std::move(row[i].get_ref<std::string&>()) : row[i].dump();
      if (!result.is_timestamp[i]) continue;
      if (const auto parsed = calendar::parse_timestamp(cells[i])) cells[i] = calendar::iso_text(parsed->time);
    }
    row = nullptr;
  }
  return rows;
}

Result result_of(Json& body) try {
  const Json& description = body.at("resultSetMetaData");
  Result result{.handle = handle_of(body), .row_total = description.at("numRows").get<std::size_t>()};
  for (const Json& column : description.at("rowType")) {
    result.columns.push_back(tabular::column_name(column.at("name").get<std::string>()));
    result.is_timestamp.push_back(lower(reply_text(column, "type")).starts_with("timestamp"));
  }
  std::size_t total = 0;
  for (const Json& partition : description.value("partitionInfo", Json::array())) {
    total += result.partition_rows.emplace_back(partition.at("rowCount").get<std::size_t>());
  }
  if (result.partition_rows.empty()) total = result.partition_rows.emplace_back(result.row_total);
  if (total != result.row_total) refuse_shape("its partitions do not add up to numRows");
  if (total > 0) result.first_partition = take_rows(body, result, 0);
  return result;
} catch (const Json::exception&) {
  refuse_shape("its resultSetMetaData is missing or incomplete");
}

std::string_view advice_for_status(long status, const Connection& connection) {
  if (status == 401 && connection.token_is_password) {
    return "; the SQL API takes no password, so `password` must hold a programmatic access token that is current";
  }
  switch (status) {
    case 401: return "; check the user, the account, this machine's clock, and that the key or token is current";
    case 403: return "; check the account's network policy, and the role";
    case 404: return "; check the connection's account and host";
    default: return "";
  }
}

}  // namespace

struct SqlApi::Answer {
  long status = 0;
  Json body;
};

HttpOutcome SqlApi::send(const std::string& path, const std::string& body) {
  const Connection& c = connection_;
  token_ = c.key ? c.key->token(c.account, c.user, calendar::now()) : c.token;
  HttpRequest request{.url = c.base_url + path,
                      .headers = {"Authorization: Bearer " + c.token_prefix + token_},
                      .body = body,
                      .timeout_seconds = static_cast<double>(patience_.timeout_seconds + grace_seconds)};
  if (!c.token_type.empty()) request.headers.push_back("X-Snowflake-Authorization-Token-Type: " + c.token_type);
  return http_.send(request);
}

// A POST is repeated with its requestId and `retry=true`, so that Snowflake does not run the statement twice.
SqlApi::Answer SqlApi::request(const std::string& path, const std::string& body, bool is_poll) {
  Backoff backoff;
  for (int attempt = 0;; ++attempt) {
    HttpOutcome outcome = send(attempt > 0 && !body.empty() ? path + "&retry=true" : path, body);
    if (outcome && is_poll && outcome->status == 429) return {.status = 202};
    Answer answer;
    if (outcome) answer = {outcome->status, Json::parse(outcome->body, nullptr, false)};
    if (answer.status / 100 == 2 && answer.body.is_discarded()) {
      outcome = std::unexpected(HttpFault{"its answer is cut short, or is not JSON", true});
    }
    if (!is_worth_retrying(outcome) || attempt == patience_.retries) {
      if (outcome) return answer;
      throw Error(fmt("cannot talk to {}: {}", connection_.base_url, outcome.error().cause));
    }
    log_(fmt("  {}; trying again", outcome ? fmt("status {}", outcome->status) : outcome.error().cause));
    backoff.wait(outcome ? outcome->retry_after_seconds : 0);
  }
}

SqlApi::Answer SqlApi::await(Answer answer, const std::string& query) {
  if (answer.status == 202) {
    const std::string path = fmt("{}/{}", statements, handle_of(answer.body));
    const auto deadline = Clock::now() + std::chrono::seconds(patience_.timeout_seconds + grace_seconds);
    log_("  still running");
    for (Backoff backoff(longest_poll_seconds); answer.status == 202; answer = request(path + query, {}, true)) {
      if (Clock::now() > deadline) {
        std::ignore = send(path + "/cancel", "{}");
        refuse({.status = 408});
      }
      backoff.wait();
    }
  }
  if (answer.status != 200) refuse(answer);
  return answer;
}

void SqlApi::refuse(const Answer& answer) const {
  if (answer.status == 408) {
    throw StatementError(fmt("it timed out after {} seconds; raise --timeout", patience_.timeout_seconds));
  }
  std::string message = without_credentials(reply_text(answer.body, "message"));
  if (const std::string code = reply_text(answer.body, "code"); !code.empty()) message += fmt(" ({})", code);
  for (std::size_t at = message.find(token_); at != std::string::npos; at = message.find(token_, at + 3)) {
    message.replace(at, token_.size(), "***");
  }
  if (answer.status == 422) throw StatementError(message.empty() ? "the statement failed" : message);
  throw Error(fmt("{} answered with status {}{}{}{}", connection_.base_url, answer.status, message.empty() ? "" : ": ",
                  message, advice_for_status(answer.status, connection_)));
}

Result SqlApi::run(const Statement& statement) {
  Answer answer = await(request(fmt("{}?requestId={}", statements, random_uuid()),
                                request_body(statement, connection_, patience_.timeout_seconds)));
  if (reply_text(answer.body, "code") == result_too_large) {
    throw StatementError("the result is too large for the SQL API; ask for a shorter history");
  }
  return result_of(answer.body);
}

void SqlApi::read(const Result& result, const std::function<void(tabular::Cells)>& take) {
  for (const auto& row : result.first_partition) take(row);
  for (std::size_t partition = 1; partition < result.partition_rows.size(); ++partition) {
    const std::string query = fmt("?partition={}", partition);
    Answer answer = await(request(fmt("{}/{}{}", statements, result.handle, query), {}), query);
    for (const auto& row : take_rows(answer.body, result, partition)) take(row);
  }
}

}  // namespace dtplan::account
