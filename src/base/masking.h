#pragma once

#include <string>
#include <string_view>

namespace dtplan {

// Makes a template readable as SQL without moving any offset: `{{env}}_db` becomes `xxxxxxx_db`, and a template comment
// becomes spaces.
std::string masked(std::string_view text);

// Returns `written` if it has a placeholder and no call, as in `{{env}}_db.t`, so that generated SQL still works in
// every environment. Returns `otherwise` for any other name.
std::string name_to_show(std::string_view written, std::string_view otherwise);

}  // namespace dtplan
