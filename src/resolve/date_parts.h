#pragma once

#include <string_view>

namespace dtplan::resolve {

// `day` in DATEADD(day, 1, d) is no column.
bool is_date_part(std::string_view function, std::size_t position);

}  // namespace dtplan::resolve
