#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

void check_days(const Check& check, const Object& object, const ast::Option& option, Span statement) {
  constexpr int longest_days = 90;
  const auto days = number_in(option);
  if (!days) return;
  const bool is_retention = option.key.ends_with("DATA_RETENTION_TIME_IN_DAYS");
  if (!is_retention && option.key != "MAX_DATA_EXTENSION_TIME_IN_DAYS") return;
  std::string limit;
  if (*days < 0 || *days > longest_days) limit = fmt("it must be from 0 to {}", longest_days);
  if (is_retention && *days > 1) {
    if (check.settings.account.edition == "standard") limit = "Standard Edition allows only 0 or 1";
    if (is_transient(object, check.world)) limit = "what is transient allows only 0 or 1";
    if (object.temporary) limit = "a temporary table allows only 0 or 1";
  }
  if (limit.empty()) return;
  const std::string owner = object.kind == Kind::account ? "the account" : object.quoted();
  check.error(certain, object, option.span, fmt("the {} of {} is {}, but {}", option.key, owner, *days, limit))
      .statement = statement;
}

}  // namespace

void retention_out_of_range(const Check& check) {
  for (const DaysSetting& setting : check.world.days_settings) {
    const Object& object = settled(*setting.object);
    const ast::Option* last = object.options.find(setting.option.key);
    if (!setting.site.applied || (!object.gone && last && last->span == setting.option.span))
      check_days(check, object, setting.option, setting.site.statement);
  }
  check.for_each_act([&](const Run&, const Act& act) {
    if (act.made) {
      for (const auto& [key, option] : act.made->options.all())
        check_days(check, *act.made, option, act.statement->span);
    }
    const auto* alter = std::get_if<ast::Alter>(&act.statement->node);
    const auto* change = alter && !act.targets.empty() ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
    if (!change) return;
    for (const ast::Option& option : change->added.options)
      check_days(check, *act.targets.front().object, option, act.statement->span);
  });
}

}  // namespace dtplan::pipelines
