#include "optimize/statements.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::optimize {
namespace {

using Kind = Edit::Kind;
using model::Table;

std::string text_between(const Table& table, std::uint32_t begin, std::uint32_t end) {
  return std::string(Span{table.statement.file, begin, end}.text());
}

// What stands before the name, such as CREATE OR REPLACE DYNAMIC TABLE. Empty when a tool generates the statement, or
// when running it again would undo an ALTER.
std::string header_of(const Table& table) {
  if (!table.statement || !table.statement.contains(table.span) || table.managed_by_dbt || table.altered) return {};
  const std::string header = upper(text_between(table, table.statement.begin, table.span.begin));
  return header.starts_with("CREATE") && (!table.mode_span || table.statement.contains(table.mode_span)) ? header : "";
}

// ALTER cannot change a mode or transience, so this is the user's own definition with those two changed.
std::string redefinition(const Table& table, std::optional<model::Mode> mode, bool transient) {
  const std::string header = header_of(table);
  const std::string option = mode ? fmt("REFRESH_MODE = {}", to_string(*mode)) : "";
  const Span place =
      table.mode_span ? table.mode_span : Span{table.lag.span.file, table.lag.span.end, table.lag.span.end};
  if (header.empty() || (mode && !table.statement.contains(place))) {
    std::string note = fmt("{}: define {} with {}{}{}", dtplan::describe(table.span), table.name.text(), option,
                           mode && transient ? " and " : "", transient ? "TRANSIENT" : "");
    std::ranges::replace_if(note, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return "-- " + note;
  }
  std::string body = mode ? text_between(table, table.span.end, place.begin) + (table.mode_span ? "" : " ") + option +
                                text_between(table, place.end, table.statement.end)
                          : text_between(table, table.span.end, table.statement.end);
  if (!trim(body).ends_with(';')) body += ';';
  return fmt("CREATE OR REPLACE {}DYNAMIC {}TABLE {}{}", transient || header.contains("TRANSIENT") ? "TRANSIENT " : "",
             table.iceberg ? "ICEBERG " : "", table.name.text(), body);
}

}  // namespace

bool can_be_transient(const Table& table) { return !table.transient && !table.iceberg; }

std::string statement_for(const model::Pipeline& pipeline, const Edit& edit) {
  const std::string value = value_text(edit, pipeline);
  if (edit.is_of_warehouse()) {
    return fmt("ALTER WAREHOUSE {} SET {} = {};", quote_identifier(pipeline.warehouses[edit.object].name),
               option_of(edit), value);
  }
  const Table& table = pipeline.tables[edit.object];
  if (edit.kind == Kind::transient) return redefinition(table, std::nullopt, true);
  if (edit.kind == Kind::mode) return redefinition(table, static_cast<model::Mode>(edit.value), false);
  const bool is_lag = edit.kind == Kind::lag;
  return fmt("ALTER DYNAMIC TABLE {} SET {} = {};", table.name.text(), is_lag ? "TARGET_LAG" : "WAREHOUSE",
             is_lag && edit.value > 0 ? "'" + value + "'" : value);
}

// Definitions come first, from the top of the graph down, since each would undo an ALTER of its table.
std::vector<std::string> script_for(const Current& current, std::span<const Change> changes) {
  struct Redefined {
    bool replaced = false;
    std::optional<model::Mode> mode;
    bool transient = false;
  };
  std::vector<Redefined> tables(current.pipeline.tables.size());
  std::vector<std::string> alterations;
  for (const Change& change : changes) {
    for (const std::size_t table : change.also_incremental) tables[table] = {true, model::Mode::automatic};
    for (const Edit& edit : change.edits) {
      if (edit.kind != Kind::mode && edit.kind != Kind::transient) {
        alterations.push_back(statement_for(current.pipeline, edit));
        continue;
      }
      Redefined& table = tables[edit.object];
      table.replaced = true;
      if (edit.kind == Kind::mode) table.mode = static_cast<model::Mode>(edit.value);
      if (edit.kind == Kind::transient) table.transient = true;
    }
  }
  std::vector<std::string> script;
  for (const std::size_t index : current.evaluation.graph.order) {
    const Redefined& table = tables[index];
    if (table.replaced) script.push_back(redefinition(current.pipeline.tables[index], table.mode, table.transient));
  }
  script.append_range(alterations);
  return script;
}

}  // namespace dtplan::optimize
