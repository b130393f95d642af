#pragma once

#include "sql/ast/statement.h"

namespace dtplan::pipelines {

struct FormatFault {
  Span span;
  std::string message;
};

// `inherited_type` is the file type to assume when the options give no TYPE. It is empty if that is not known.
std::vector<FormatFault> format_faults(std::span<const ast::Option> options, const std::string& inherited_type);

}  // namespace dtplan::pipelines
