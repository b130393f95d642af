#pragma once

#include "base/finding.h"
#include "resolve/facts/facts.h"

namespace dtplan::compile {

// Something that Snowflake refuses to compile.
struct CompileError {
  std::string_view rule;
  Confidence confidence = Confidence::certain;
  Span span;
  std::string snowflake_says;
  std::string hint;           // follows Snowflake's message after a semicolon; may be empty
  bool is_unsettled = false;  // it depends on a CREATE TABLE that seems to be out of date

  std::string message() const { return hint.empty() ? snowflake_says : snowflake_says + "; " + hint; }
};

// `defined` is the CREATE whose query this is, if any. The errors are sorted by position.
std::vector<CompileError> check(const resolve::Bound& bound, const ast::Create* defined);

// Not for dynamic tables: their compile errors are reported through their verdicts.
// A mistake that is repeated is one finding.
std::vector<Finding> findings_of(std::span<const CompileError> errors, const catalog::Object& object);

}  // namespace dtplan::compile
