#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/history_keeper.h"
#include "project/files/paths.h"

// Follows schemachange's deploy.py and session/Script.py.
namespace dtplan::change {
namespace {

// schemachange raises an error for a name like `V1_x.sql`, which has one underscore where it needs two.
bool lacks_second_underscore(std::string_view path) {
  const std::string name = lower(project::name_of(path));
  const bool is_sql = name.ends_with(".sql") || name.ends_with(".sql.jinja");
  return is_sql && ((name.starts_with('v') && name.contains('_')) || name.starts_with("r_") || name.starts_with("a_"));
}

// schemachange only logs that an applied script has changed, and does not notice a removed one.
bool schemachange_stops_at(Irregularity irregularity, const project::Migration& migration) {
  if (irregularity == Irregularity::misnamed) return lacks_second_underscore(migration.path);
  // It identifies a script by name, so a renamed script counts as a new one that is out of order.
  return (irregularity == Irregularity::late || irregularity == Irregularity::renamed) &&
         migration.rules->raises_on_ignored;
}

}  // namespace

const HistoryKeeper schemachange_keeper{.name = "schemachange",
                                        .source = "https://github.com/Snowflake-Labs/schemachange",
                                        .same_checksum = same_but_for_line_ends,
                                        .stops_at = schemachange_stops_at,
                                        .to_allow_late = "set `out-of-order` in schemachange's settings"};

}  // namespace dtplan::change
