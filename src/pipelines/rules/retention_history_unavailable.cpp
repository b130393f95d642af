#include <cmath>

#include "base/decimal.h"
#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

constexpr int longest_retention_days = 90;

std::optional<double> constant_value(const ast::Expression& expression) {
  using enum ast::Operation::Kind;
  if (const auto* literal = expression.as<ast::Literal>()) {
    double value = 0;
    const char* end = literal->value.data() + literal->value.size();
    const auto [stop, error] = read_double(literal->value, value);
    return stop == end && error == std::errc{} ? std::optional(value) : std::nullopt;
  }
  const auto* operation = expression.as<ast::Operation>();
  if (!operation || (operation->kind != minus && operation->kind != sum && operation->kind != product))
    return std::nullopt;
  std::optional<double> total = constant_value(operation->operands.front());
  for (std::size_t i = 1; total && i < operation->operands.size(); ++i) {
    const auto next = constant_value(operation->operands[i]);
    using enum ast::Operation::Arithmetic;
    const auto link = operation->arithmetic[i - 1];
    if (!next || (*next == 0 && link >= divide)) return std::nullopt;
    total = link == add        ? *total + *next
            : link == subtract ? *total - *next
            : link == multiply ? *total * *next
            : link == divide   ? *total / *next
                               : std::fmod(*total, *next);
  }
  return total && operation->kind == minus ? -*total : total;
}

void check_offset(const Check& check, const Object& about, const Object& table, const ast::Moment* moment,
                  Span statement, Confidence match) {
  const auto offset = moment && moment->key == "OFFSET" ? constant_value(moment->value) : std::nullopt;
  if (!offset || (!table.is_table() && table.kind < Kind::database)) return;
  const Days kept = table.defined || table.option("DATA_RETENTION_TIME_IN_DAYS")
                        ? check.catalog.hierarchy().retention_of(table)
                        : Days{longest_retention_days};
  const bool set_later = statement && kept.set_at.file == statement.file && kept.set_at.begin > statement.begin;
  if (!kept.known || set_later || -*offset <= kept.days * seconds_per_day) return;
  // If the project does not set the retention, the account's default may be longer, so this is only a warning.
  const bool is_settled =
      (kept.confidence() == certain || -*offset > longest_retention_days * seconds_per_day) && !table.contested;
  Finding& finding = check.error_if(
      is_settled, match, about, moment->span,
      fmt("this reaches {} back, but {} keeps {}{} of history", describe_days(-*offset / seconds_per_day),
          table.quoted(), table.defined ? "" : "at most ", counted(static_cast<std::size_t>(kept.days), "day")));
  if (statement) finding.statement = statement;
}

void check_undrop(const Check& check, const Action& move) {
  if (move.verb != Action::Verb::undrop || !move.position.ordered || move.position.applied ||
      (!move.other && !move.no_retention))
    return;
  const Object& object = move.other ? *move.other : *move.object;
  Finding& finding = check.error(certain, object, move.place(),
                                 fmt("{} cannot be restored: {}", object.quoted(),
                                     move.other ? "its name is taken" : "it was dropped with a retention of 0 days"));
  finding.trail.push_back(move.other ? Label{move.other->span, "has the name"}
                                     : Label{move.no_retention, "keeps no history"});
  finding.statement = move.statement->span;
}

}  // namespace

void retention_history_unavailable(const Check& check) {
  check.for_each_step([&](const Run& run, const Step& step) {
    for (const Access& read : step.reads) {
      if (read.moment)
        check_offset(check, step.within ? *step.within : *read.object, definition_of(*read.object, check.dataflow),
                     read.moment, step.within ? Span{} : run.statement, read.match);
    }
  });
  for (const Object& object : check.catalog.all()) {
    if (!object.written || !object.source || object.local || object.position.applied) continue;
    check_offset(check, object, referent_of(*object.source->object), object.written->moment.get(), object.statement,
                 object.source->match);
  }
  for (const Action& move : check.catalog.actions()) check_undrop(check, move);
}

}  // namespace dtplan::pipelines
