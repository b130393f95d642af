#include "refresh/rule.h"

#include <algorithm>
#include <array>

namespace dtplan::refresh {
namespace {

// What holds for one overload may not hold for the one that Snowflake calls.
Confidence confidence_for(const resolve::Call& call, Confidence confidence) {
  return call.is_overloaded ? std::max(confidence, likely) : confidence;
}

}  // namespace

using model::Obstacle;

model::Reason& Report::add(Obstacle obstacle, Span span, std::string message, Confidence confidence) {
  return reasons_.emplace_back(model::Reason{.rule = std::string(rule_),
                                             .obstacle = obstacle,
                                             .confidence = confidence,
                                             .message = std::move(message),
                                             .span = span,
                                             .is_unsettled = obstacle == Obstacle::blocker && confidence != certain});
}

model::Reason& Report::forbidden(Span span, std::string message, Confidence confidence) {
  return add(Obstacle::forbidden, span, std::move(message), confidence);
}

model::Reason& Report::blocker(Span span, std::string message, Confidence confidence) {
  return add(Obstacle::blocker, span, std::move(message), confidence);
}

model::Reason& Report::doubt(Span span, std::string message) {
  return add(Obstacle::doubt, span, std::move(message), likely);
}

model::Reason& Report::slow(Span span, std::string message) {
  return add(Obstacle::slow, span, std::move(message), likely);
}

void Report::forbidden(const resolve::Call& call, std::string_view predicate, Confidence confidence) {
  forbidden(call.span(), fmt("{} {}", call.name, predicate), confidence_for(call, confidence)).subject = call.name;
}

void Report::blocker(const resolve::Call& call, std::string_view predicate, Confidence confidence) {
  blocker(call.span(), fmt("{} {}", call.name, predicate), confidence_for(call, confidence)).subject = call.name;
}

std::string_view describe(Clause clause) {
  switch (clause) {
    case Clause::from: return "FROM";
    case Clause::join_condition: return "a join condition";
    case Clause::where: return "a filter";
    case Clause::group_by: return "GROUP BY";
    case Clause::order_by: return "ORDER BY";
    default: return "the select list";
  }
}

std::vector<model::Hop> Table::trail(const Reached& end) const {
  std::vector<model::Hop> hops;
  for (const Reached* at = &end; at != reached.data(); at = &reached[at->parent]) {
    hops.push_back({at->object->name.text(), at->reference, at->object->kind == catalog::Kind::function});
  }
  std::ranges::reverse(hops);
  return hops;
}

const model::Table* Usage::table(const catalog::Object* object) const {
  const model::Table* found = object ? tables[object->id] : nullptr;
  return found && !found->superseded ? found : nullptr;
}

Finding& Usage::report(Severity severity, Confidence confidence, const catalog::Object& about, Span span,
                       std::string message) const {
  return findings.emplace_back(Finding{.rule = std::string(rule),
                                       .severity = severity,
                                       .confidence = confidence,
                                       .message = std::move(message),
                                       .object = about.name.text(),
                                       .span = span,
                                       .statement = about.statement});
}

Confidence confidence_in(const catalog::Action& action) {
  const catalog::Object& target = *action.target.object;
  const bool may_mean_another = target.defined_twice && target.session.script != action.session.script;
  return may_mean_another ? likely : action.target.confidence;
}

}  // namespace dtplan::refresh
