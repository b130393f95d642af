#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

void check_days(const Check& check, const Object& object, const ast::Option& option, Span statement) {
  constexpr int longest_days = 90;
  const auto days = sql::number_in(option);
  if (!days) return;
  const bool is_retention = option.key.ends_with("DATA_RETENTION_TIME_IN_DAYS");
  if (!is_retention && option.key != "MAX_DATA_EXTENSION_TIME_IN_DAYS") return;
  std::string limit;
  if (*days < 0 || *days > longest_days) limit = fmt("it must be from 0 to {}", longest_days);
  if (is_retention && *days > 1) {
    if (check.settings.account.edition == "standard") limit = "Standard Edition allows only 0 or 1";
    if (check.catalog.is_transient(object)) limit = "a transient object allows only 0 or 1";
    if (object.is_temporary()) limit = "a temporary table allows only 0 or 1";
  }
  if (limit.empty()) return;
  const std::string owner = object.kind == Kind::account ? "the account" : object.quoted();
  check.error(certain, object, option.span, fmt("the {} of {} is {}, but {}", option.key, owner, *days, limit))
      .statement = statement;
}

}  // namespace

void retention_out_of_range(const Check& check) {
  for (const Action& action : check.catalog.actions()) {
    for (const ast::Option& option : action.options()) {
      if (!option.key.ends_with("_TIME_IN_DAYS")) continue;
      const Object& object = referent_of(*action.object);
      const ast::Option* last = object.option(option.key);
      if (!action.position.applied || (!object.dropped && last && last->span == option.span))
        check_days(check, object, action.session.evaluated(option), action.statement->span);
    }
  }
  check.for_each_step([&](const Run&, const Step& step) {
    if (step.made) {
      for (const auto& [key, option] : step.made->options) check_days(check, *step.made, option, step.statement->span);
    }
    const auto* alter = step.statement->as<ast::Alter>();
    const auto* change = alter && !step.targets.empty() ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
    if (!change) return;
    for (const ast::Option& option : change->added.options)
      check_days(check, *step.targets.front().object, option, step.statement->span);
  });
}

}  // namespace dtplan::pipelines
