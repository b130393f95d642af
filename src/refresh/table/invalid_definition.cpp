#include <algorithm>

#include "base/placeholder.h"
#include "knowledge/options.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

void check_head(const ast::Create& create, Report& report) {
  if (const auto* word = create.temporary()) report.forbidden(word->span, "a dynamic table cannot be temporary");
  if (create.if_not_exists && (create.or_replace || create.or_alter)) {
    report.forbidden(create.if_not_exists,
                     fmt("IF NOT EXISTS cannot go with {}", create.or_alter ? "CREATE OR ALTER" : "OR REPLACE"));
  }
  for (const ast::Key& key : create.properties.keys) {
    if (key.rely) report.forbidden(key.rely, "a RELY constraint can only be added afterwards, with ALTER TABLE");
    if (!key.rely && key.primary)
      report.forbidden(create.properties.column_list, "a PRIMARY KEY can only be added afterwards, with ALTER TABLE",
                       likely);
  }
  if (!create.modifier("ICEBERG")) return;
  if (create.if_not_exists) report.forbidden(create.if_not_exists, "a dynamic Iceberg table takes no IF NOT EXISTS");
  if (create.properties.backfill)
    report.forbidden(create.properties.backfill, "a dynamic Iceberg table cannot be backfilled");
}

void check_option_values(const Table& table, Report& report) {
  const catalog::Object& object = table.object;
  const auto check_choice = [&](const std::string& key) {
    const ast::Option* option = object.option(key);
    const auto accepted = knowledge::choices_of(knowledge::OptionsOf::dynamic_table, key);
    if (!option || has_placeholder(option->value) || std::ranges::contains(accepted, upper(trim(option->value))))
      return;
    report.forbidden(option->span, fmt("{} must be {}", key, join(accepted, " or ")));
  };
  for (const char* key : {"REFRESH_MODE", "INITIALIZE", "SCHEDULER", "CATALOG"}) check_choice(key);

  const ast::Option* lag = object.option("TARGET_LAG");
  if (lag && table.model.lag.kind == model::Lag::Kind::unknown && !has_placeholder(lag->value)) {
    report.forbidden(lag->span, "TARGET_LAG must be DOWNSTREAM or a number of seconds, minutes, hours or days");
  }
}

void check_required_options(const Table& table, Report& report) {
  const catalog::Object& object = table.object;
  const ast::Option* scheduler = object.option("SCHEDULER");
  const ast::Option* lag = object.option("TARGET_LAG");
  const bool disabled = scheduler && equal_ignoring_case(scheduler->value, "DISABLE");
  if (!object.option("WAREHOUSE")) report.forbidden(object.span, "it names no WAREHOUSE");
  if (lag && disabled) report.forbidden(lag->span, "TARGET_LAG cannot go with SCHEDULER = DISABLE");
  if (!lag && !disabled && !(scheduler && has_placeholder(scheduler->value)))
    report.forbidden(object.span, "it has no TARGET_LAG");

  const ast::Properties& properties = object.written->properties;
  const ast::Option* initialize = object.option("INITIALIZE");
  const auto require = std::ranges::find(properties.flags, "REQUIRE", &ast::Identifier::name);
  if (require != properties.flags.end() && (!initialize || equal_ignoring_case(initialize->value, "ON_CREATE"))) {
    report.forbidden(require->span, "REQUIRE USER needs INITIALIZE = ON_SCHEDULE");
  }
  if (properties.start_at && !(properties.backfill && table.model.custom)) {
    report.forbidden(properties.start_at, "START AT needs BACKFILL FROM and REFRESH USING");
  }
}

}  // namespace

void invalid_definition(const Table& table, Report report) {
  const catalog::Object& object = table.object;
  if (const catalog::Object* other = object.clashes_with) {
    const bool replayed = project::is_migration(object.session.script->deployment);
    report.forbidden(
        object.span,
        fmt("its name belongs to the {} created at {}", catalog::to_string(other->kind), dtplan::describe(other->span)),
        replayed ? likely : certain);
  }
  check_head(*object.written, report);
  check_option_values(table, report);
  const bool options_hidden = std::ranges::any_of(
      object.written->properties.flags, [](const ast::Identifier& flag) { return has_placeholder(flag.name); });
  if (!object.unreadable && !options_hidden) check_required_options(table, report);
}

}  // namespace dtplan::refresh
