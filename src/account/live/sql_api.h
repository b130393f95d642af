#pragma once

#include <functional>
#include <string>
#include <vector>

#include "account/live/connection.h"
#include "account/live/http.h"
#include "base/error.h"
#include "tabular/rows.h"

namespace dtplan::account {

// Snowflake was reached, and one statement failed or timed out. Others may still work.
class StatementError : public Error {
 public:
  using Error::Error;
};

struct Statement {
  std::string text;
  std::vector<std::string> bindings;  // for each `?`, as text
};

struct Patience {
  int timeout_seconds = 300;  // for each statement
  int retries = 6;            // for each request
};

using Rows = std::vector<std::vector<std::string>>;

// A finished statement. Timestamps in its rows are ISO 8601 text.
struct Result {
  std::string handle;
  std::vector<std::string> columns;
  std::vector<bool> is_timestamp;
  std::size_t row_total = 0;
  std::vector<std::size_t> partition_rows;
  Rows first_partition;
};

// A client of Snowflake's SQL API, version 2. It throws StatementError, or Error when the API itself fails.
class SqlApi {
 public:
  SqlApi(Connection connection, Patience patience, Log log)
      : connection_(std::move(connection)), patience_(patience), log_(std::move(log)) {}

  Result run(const Statement& statement);

  // Every row of every partition, each exactly once.
  void read(const Result& result, const std::function<void(tabular::Cells)>& take);

 private:
  struct Answer;

  Answer request(const std::string& path, const std::string& body, bool is_poll = false);
  Answer await(Answer answer, const std::string& query = {});
  HttpOutcome send(const std::string& path, const std::string& body);
  [[noreturn]] void refuse(const Answer& answer) const;

  Connection connection_;
  Patience patience_;
  Log log_;
  HttpClient http_;
  std::string token_;  // the last one sent
};

}  // namespace dtplan::account
