#include "compile/check.h"

#include <algorithm>
#include <array>
#include <map>

#include "compile/rule.h"

namespace dtplan::compile {

std::vector<CompileError> check(const resolve::Bound& bound, const ast::Create* defined) {
  std::vector<CompileError> errors;
  const Statement statement{bound, bound.tree, defined};
#define DTPLAN_RULE(name, id)          \
  void name(const Statement&, Report); \
  name(statement, Report(id, errors));
#include "compile_rules.inc"
#undef DTPLAN_RULE

  // It is not known whether Snowflake compiles a CTE that nothing reads, so errors in one are dropped.
  for (const auto& [scan, query] : bound.tree.all<resolve::QueryScan>()) {
    for (const auto& cte : errors.empty() ? std::span<const resolve::QueryScan::Cte>() : query.ctes) {
      if (!cte.is_read)
        std::erase_if(errors, [&](const CompileError& error) { return cte.syntax->query->span.contains(error.span); });
    }
  }
  std::ranges::stable_sort(errors, comes_before, &CompileError::span);
  return errors;
}

std::vector<Finding> findings_of(std::span<const CompileError> errors, const catalog::Object& object) {
  // A bad name that is used twice is one mistake, so these rules merge equal messages. In the other rules, equal
  // messages can have different causes.
  constexpr auto about_a_name =
      std::to_array<std::string_view>({"unknown-column", "ambiguous-column", "ungrouped-column", "misspelt-function"});
  std::vector<Finding> findings;
  std::map<std::pair<std::string_view, bool>, std::size_t> known;
  for (const CompileError& error : errors) {
    const bool is_unsettled = error.is_unsettled || object.session.script->guess;

    if (std::ranges::contains(about_a_name, error.rule)) {
      const auto [first, is_new] = known.try_emplace({error.snowflake_says, is_unsettled}, findings.size());
      if (!is_new) {
        findings[first->second].also.push_back({error.span, "here too"});
        continue;
      }
    }
    findings.push_back({.rule = std::string(error.rule),
                        .severity = is_unsettled ? Severity::warning : Severity::error,
                        .confidence = is_unsettled ? Confidence::likely : error.confidence,
                        .message = fmt("the {} {} {} not compile: {}", catalog::to_string(object.kind), object.quoted(),
                                       is_unsettled ? "may" : "will", error.message()),
                        .object = object.name.text(),
                        .span = error.span,
                        .statement = object.statement,
                        .is_unsettled = is_unsettled});
  }
  return findings;
}

}  // namespace dtplan::compile
