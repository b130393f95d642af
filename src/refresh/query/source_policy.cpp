#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

bool asks_about_roles(const resolve::Call& call) {
  return call.name == "CURRENT_ROLE" || call.name == "IS_ROLE_IN_SESSION" || call.name == "IS_DATABASE_ROLE_IN_SESSION";
}

void judge_policy(const Query& query, const catalog::Policy& policy, Span reference, Report& report) {
  using enum ast::Policy::Kind;
  const std::string name = policy.name.text();
  if (policy.kind == other) return;
  if (policy.kind == projection || policy.kind == aggregation) {
    report.doubt(reference, fmt("the policy `{}` on this source may restrict the refresh or fail it", name));
    return;
  }
  const catalog::Match match =
      query.resolved.catalog().index().find(catalog::Kind::policy, policy.name, query.owner.session.project);
  const auto body = match.object ? query.resolved.bind(*match.object, query.owner) : nullptr;
  if (!body) {
    report.doubt(reference,
                 fmt("this source has the policy `{}`, whose definition dtplan could not find or read", name));
    return;
  }
  const auto block = [&](Span span, std::string_view what, Confidence confidence) {
    report.blocker(span, fmt("the policy `{}` on a source {}", name, what), std::max(confidence, match.confidence))
        .via = {{name, reference, true}};
  };
  for (const auto& [expression, subquery] : body->tree.all<resolve::Subquery>())
    block(subquery.syntax->keyword, "holds a subquery", likely);
  const auto reads_table = [&](const Call& call) {
    const auto function = call.routine() ? query.resolved.bind(*call.defined, query.owner) : nullptr;
    return function && !function->operators.reads.empty();
  };
  for (const auto& [expression, call] : body->tree.all<Call>()) {
    if (asks_about_roles(call)) {
      if (body->traits[expression].reads_column) block(call.span(), fmt("passes a column to {}", call.name), certain);
    } else if (call.varies()) {
      block(call.span(), fmt("calls {}, which is not deterministic", call.name), likely);
    } else if (reads_table(call)) {
      block(call.span(), fmt("looks up a table through {}", call.name), likely);
    }
  }
}

}  // namespace

void source_policy(const Query& query, Report report) {
  for (const ColumnUse& use : query.column_uses) {
    if (const catalog::Policy* policy = query.bound.traits[use.column].provenance.policy)
      judge_policy(query, *policy, use.span, report);
  }
  for (const resolve::Read& read : query.bound.operators.reads) {
    if (!read.object) continue;
    for (const catalog::Policy& policy : read.object->policies) {
      // Masks on a view's columns are not tracked by column, so they are checked even if the column is not read.
      if (policy.column.empty() || read.object->kind == catalog::Kind::view)
        judge_policy(query, policy, read.span, report);
    }
  }
}

}  // namespace dtplan::refresh
