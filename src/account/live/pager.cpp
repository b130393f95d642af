#include "account/live/pager.h"

#include "account/sql_text.h"
#include "base/text.h"
#include "calendar/timestamp.h"

namespace dtplan::account {
namespace {

using namespace std::chrono_literals;

// Snowflake does not document whether a time range includes its ends, so a wider one is fetched and trimmed here.
Statement windowed(std::string_view sql, Time from, Time to) {
  Statement statement{.text = with_window(sql, "TO_TIMESTAMP_LTZ(?)", "TO_TIMESTAMP_LTZ(?)")};
  if (sql.contains("{from}")) statement.bindings.push_back(calendar::iso_text(from - 1ms));
  if (sql.contains("{to}")) statement.bindings.push_back(calendar::iso_text(to));
  return statement;
}

std::size_t column_of(const Result& result, std::string_view name) {
  const auto index = tabular::find_column(result.columns, name);
  if (!index) throw StatementError(fmt("its result has no column {}", name));
  return *index;
}

}  // namespace

void Pager::read(Time since, Time now) {
  if (!query_.show.empty()) return show_account();
  if (query_.older.empty()) return put(api_.run(windowed(query_.select, since, now)));
  const Time reach = std::max(since, now - std::chrono::hours(function_hours));
  if (since < reach) put_window(api_.run(windowed(query_.older, since, reach)), since, reach);
  read_function(reach, now + 1ms);
}

Result Pager::show(std::string_view scope, std::string_view rest) {
  return api_.run({.text = fmt("SHOW {} IN {} LIMIT {}{}", query_.show, scope, row_limit, rest)});
}

std::vector<std::string> Pager::names_from(const std::string& statement) {
  const Result result = api_.run({.text = fmt("{} LIMIT {}", statement, row_limit)});
  cut_off_ = cut_off_ || result.row_total >= row_limit;
  const std::size_t name = column_of(result, "NAME");
  std::vector<std::string> names;
  api_.read(result, [&](tabular::Cells cells) { names.push_back(cells[name]); });
  return names;
}

// A listing that hits the row limit is split by database, then by schema. Only then is it paged with SHOW ... FROM,
// which continues after a name, and names are unique only within a schema.
void Pager::show_account() {
  if (const Result all = show("ACCOUNT"); all.row_total < row_limit) return put(all);
  for (const std::string& database : names_from("SHOW DATABASES")) show_database(database);
}

void Pager::show_database(const std::string& database) {
  const std::string scope = "DATABASE " + sql_name({.object = database});
  if (const Result all = show(scope); all.row_total < row_limit) return put(all);
  for (const std::string& schema : names_from("SHOW SCHEMAS IN " + scope)) {
    show_schema({.schema = database, .object = schema});
  }
}

void Pager::show_schema(const Name& schema) {
  for (std::string last;;) {
    const std::string after = last;
    const Result page = show("SCHEMA " + sql_name(schema), after.empty() ? "" : " FROM " + sql_string(after));
    const std::size_t name = column_of(page, "NAME");
    put(page, [&](tabular::Cells cells) { return (last = cells[name]) != after; });
    if (page.row_total < row_limit) return;
    if (last == after) throw StatementError("its pages do not advance");
  }
}

// The history functions cannot be paged, so a time window that hits the row limit is read again in two halves.
void Pager::read_function(Time from, Time to) {
  const Result result = api_.run(windowed(query_.select, from, to));
  if (result.row_total >= row_limit && to - from > 1ms) {
    const Time middle = from + (to - from) / 2;
    read_function(from, middle);
    log_(fmt("  {} so far, up to {}", counted(rows_, "row"), calendar::short_text(middle)));
    return read_function(middle, to);
  }
  cut_off_ = cut_off_ || result.row_total >= row_limit;
  put_window(result, from, to);
}

void Pager::put_window(const Result& result, Time from, Time to) {
  if (result.row_total == 0) return;
  const std::size_t column = column_of(result, query_.time_column);
  put(result, [&](tabular::Cells cells) {
    const auto parsed = calendar::parse_timestamp(cells[column]);
    return !parsed || (parsed->time >= from && parsed->time < to);  // the sink reports one that cannot be read
  });
}

void Pager::put(const Result& result, const std::function<bool(tabular::Cells)>& wanted) {
  if (result.row_total == 0) return;
  if (result.columns != columns_) {
    const auto layout = Layout::recognise(result.columns);
    if (!layout || layout->kind() != query_.kind) throw StatementError("its columns are not the documented ones");
    sink_.begin(columns_ = result.columns, 0);
  }
  api_.read(result, [&](tabular::Cells cells) {
    if (wanted && !wanted(cells)) return;
    ++rows_;
    sink_.row(cells, 0);
  });
}

}  // namespace dtplan::account
