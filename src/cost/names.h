#pragma once

#include "base/name_matcher.h"
#include "model/pipeline.h"
#include "settings/settings.h"

// The objects that settings can name. Each matcher points into the pipeline.
namespace dtplan::cost {

NameMatcher table_names(const model::Pipeline& pipeline);
NameMatcher source_names(const model::Pipeline& pipeline);
NameMatcher task_names(const model::Pipeline& pipeline);
NameMatcher warehouse_names(const model::Pipeline& pipeline);

// The objects that a name or a pattern matches. Throws Error, with the setting's place, for an ambiguous name, and for
// an unknown one unless `allow_unmatched`.
std::vector<std::size_t> named_by(const NameMatcher& names, const settings::Placed<Name>& typed,
                                  std::string_view project = {}, bool allow_unmatched = false);

}  // namespace dtplan::cost
