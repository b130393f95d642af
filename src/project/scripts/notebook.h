#pragma once

#include <optional>
#include <string>

#include "project/templates/script_renderer.h"

namespace dtplan::project {

// A notebook's SQL cells, in order, as one script. Null when it has none.
std::optional<Script> read_notebook(ScriptRenderer& project, const std::string& path);

}  // namespace dtplan::project
