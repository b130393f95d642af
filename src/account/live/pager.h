#pragma once

#include "account/exports/metadata.h"
#include "account/live/queries.h"
#include "account/live/sql_api.h"

namespace dtplan::account {

// Reads one query's rows into a sink, each once, in as many statements as Snowflake's row limits call for.
class Pager {
 public:
  Pager(SqlApi& api, const Query& query, tabular::Sink& sink, const Log& log)
      : api_(api), query_(query), sink_(sink), log_(log) {}

  void read(Time since, Time now);

  std::size_t rows() const { return rows_; }
  bool cut_off() const { return cut_off_; }

 private:
  void show_account();
  void show_database(const std::string& database);
  void show_schema(const Name& schema);
  Result show(std::string_view scope, std::string_view rest = {});
  std::vector<std::string> names_from(const std::string& statement);

  void read_function(Time from, Time to);
  void put_window(const Result& result, Time from, Time to);
  void put(const Result& result, const std::function<bool(tabular::Cells)>& wanted = {});

  SqlApi& api_;
  const Query& query_;
  tabular::Sink& sink_;
  const Log& log_;
  std::vector<std::string> columns_;
  std::size_t rows_ = 0;
  bool cut_off_ = false;
};

}  // namespace dtplan::account
