#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace dtplan::server::lsp {

// The script's text with each half-typed definition as it is in `good`, so that the other edits to the file still
// count. Null if the script is a template, or if what is broken is not a definition that still has its name.
std::optional<std::string> with_good_definitions(const catalog::ParsedScript& script, const SourceFile& good);

}  // namespace dtplan::server::lsp
