#include "account/exports/metadata.h"

#include <tuple>

#include "base/text.h"

namespace dtplan::account {

bool NewestFirst::operator()(const Failure& a, const Failure& b) const {
  return std::tie(b.run.scheduled, b.run.attempt, a.task, a.run.query) <
         std::tie(a.run.scheduled, a.run.attempt, b.task, b.run.query);
}

std::vector<const Export*> Metadata::exports_of(Kind kind) const {
  std::vector<const Export*> found;
  for (const Export& result : exports) {
    if (result.kind == kind && result.fault.empty()) found.push_back(&result);
  }
  return found;
}

std::optional<std::string> Metadata::obstacle(Kind kind, std::initializer_list<std::string_view> columns) const {
  std::optional<std::string> nothing = fmt("there is no export of {}", title(kind));
  for (const Export& result : exports) {
    if (result.kind != kind) continue;
    if (!result.fault.empty()) return result.fault;
    if (result.rows == 0) {
      if (nothing) nothing = fmt("{} has no rows: there are none, or the role may not see them", title(kind));
      continue;
    }
    nothing.reset();
    for (const std::string_view column : columns) {
      if (!result.layout.has(column)) return fmt("{} has no column {}", result.origin, column);
    }
  }
  return nothing;
}

}  // namespace dtplan::account
