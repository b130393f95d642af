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
  const resolve::Body* body = match.object ? query.resolved.body(*match.object) : nullptr;
  if (!body) {
    report.doubt(reference, fmt("this source has the policy `{}`, whose definition is out of sight", name));
    return;
  }
  const auto block = [&](Span span, std::string_view deed, Confidence confidence) {
    report.blocker(span, fmt("the policy `{}` on a source {}", name, deed), std::max(confidence, match.confidence))
        .via = {{name, reference, true}};
  };
  for (const ast::Subquery* subquery : body->subqueries) block(subquery->keyword, "holds a subquery", likely);
  for (const resolve::Call& call : body->calls) {
    if (asks_about_roles(call)) {
      if (call.arguments.reads_column) block(call.span(), fmt("passes a column to {}", call.name), certain);
    } else if (call.result.varies && !call.arguments.varies) {
      block(call.span(), fmt("calls {}, which is not deterministic", call.name), likely);
    } else if (call.routine() && query.resolved.body(*call.defined) &&
               !query.resolved.body(*call.defined)->reads.empty()) {
      block(call.span(), fmt("looks up a table through {}", call.name), likely);
    }
  }
}

}  // namespace

void source_policy(const Query& query, Report report) {
  for (const resolve::ColumnUse& use : query.body.column_uses) {
    if (use.value.policy) judge_policy(query, *use.value.policy, use.span, report);
  }
  for (const resolve::Read& read : query.body.reads) {
    if (!read.object) continue;
    for (const catalog::Policy& policy : read.object->policies) {
      // A view's column carries no trace of its mask, so that counts like a policy on the rows.
      if (policy.column.empty() || read.object->kind == catalog::Kind::view)
        judge_policy(query, policy, read.span, report);
    }
  }
}

}  // namespace dtplan::refresh
