#pragma once

#include "analysis/analysis.h"
#include "pipelines/dataflow.h"

namespace dtplan::analysis {

// Whether the object is defined in the PATHs, or touches something that is.
bool is_listed(const Analysis& analysis, const catalog::Object& object);

// A dynamic table, or else a stream, a task or a plain table.
struct Subject {
  std::optional<std::size_t> table;
  const catalog::Object* object = nullptr;
};

// A dynamic table wins over other objects that match the name. Throws Error if the name is ambiguous or unknown.
Subject find_subject(const Analysis& analysis, std::string_view typed);

bool is_in_focus(const Span& span, std::span<const std::string> focus);

}  // namespace dtplan::analysis
