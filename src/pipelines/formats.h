#pragma once

#include "sql/ast/command.h"

namespace dtplan::pipelines {

const ast::Option* find_option(std::span<const ast::Option> options, std::string_view key);

// The file format that `FILE_FORMAT = f` or `FILE_FORMAT = (FORMAT_NAME = 'f')` names.
std::optional<ast::ObjectName> named_format(const ast::Option& option);

struct FormatFault {
  Span span;
  std::string message;
};

// `inherited_type` holds when the options give no TYPE; it is empty when that is not known either.
std::vector<FormatFault> format_faults(std::span<const ast::Option> options, const std::string& inherited_type);

}  // namespace dtplan::pipelines
