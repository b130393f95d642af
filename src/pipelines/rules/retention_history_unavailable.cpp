#include <charconv>
#include <cmath>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

std::optional<double> constant_value(const ast::Expression& expression) {
  using enum ast::Operation::Kind;
  if (const auto* literal = expression.as<ast::Literal>()) {
    double value = 0;
    const char* end = literal->value.data() + literal->value.size();
    const auto [stop, error] = std::from_chars(literal->value.data(), end, value);
    return stop == end && error == std::errc{} ? std::optional(value) : std::nullopt;
  }
  const auto* operation = expression.as<ast::Operation>();
  if (!operation || (operation->kind != minus && operation->kind != sum && operation->kind != product))
    return std::nullopt;
  std::optional<double> total = constant_value(operation->operands.front());
  for (std::size_t i = 1; total && i < operation->operands.size(); ++i) {
    const auto next = constant_value(operation->operands[i]);
    const char sign = operation->kind == sum ? '+' : operation->spelling[i - 1];
    if (!next || (*next == 0 && sign != '+' && sign != '*')) return std::nullopt;
    total = sign == '+'   ? *total + *next
            : sign == '*' ? *total * *next
            : sign == '/' ? *total / *next
                          : std::fmod(*total, *next);
  }
  return total && operation->kind == minus ? -*total : total;
}

void check_offset(const Check& check, const Object& about, const Object& table, const ast::Moment* moment,
                  const Site* site, Confidence match) {
  const auto offset = moment && moment->key == "OFFSET" ? constant_value(moment->value) : std::nullopt;
  if (!offset || (!table.is_table() && table.kind < Kind::schema)) return;
  const Days kept =
      table.defined || table.options.find("DATA_RETENTION_TIME_IN_DAYS") ? retention_of(table, check.world) : Days{90};
  const bool set_later = site && kept.set_at.file == site->statement.file && kept.set_at.begin > site->statement.begin;
  if (!kept.known || set_later || -*offset <= kept.days * seconds_per_day) return;
  Finding& finding = check.error(
      std::max({match, kept.confidence(), certain_if(!table.contested)}), about, moment->span,
      fmt("this reaches {} back, but {} keeps {}{} of history", describe_days(-*offset / seconds_per_day),
          table.quoted(), table.defined ? "" : "at most ", counted(static_cast<std::size_t>(kept.days), "day")));
  if (site) finding.statement = site->statement;
}

void check_undrop(const Check& check, const Move& move) {
  if (move.kind != Move::Kind::undrop || !move.site.ordered || move.site.applied || (!move.other && !move.no_retention))
    return;
  const Object& object = move.other ? *move.other : *move.object;
  Finding& finding = check.error(certain, object, move.span,
                                 fmt("{} cannot be restored: {}", object.quoted(),
                                     move.other ? "its name is taken" : "it was dropped with a retention of 0 days"));
  finding.trail.push_back(move.other ? Label{move.other->span, "has the name"}
                                     : Label{move.no_retention, "keeps no history"});
  finding.statement = move.site.statement;
}

}  // namespace

void retention_history_unavailable(const Check& check) {
  check.for_each_act([&](const Run& run, const Act& act) {
    for (const Touch& read : act.reads) {
      if (read.moment)
        check_offset(check, act.within ? *act.within : *read.object, definition_of(*read.object, check.world),
                     read.moment, act.within ? nullptr : run.site, read.match);
    }
  });
  for (const Object& object : check.world.objects) {
    if (!object.create || !object.source || object.local || object.site.applied) continue;
    check_offset(check, object, settled(*object.source->object), object.create->moment.get(), &object.site,
                 object.source->match);
  }
  for (const Move& move : check.world.moves) check_undrop(check, move);
}

}  // namespace dtplan::pipelines
