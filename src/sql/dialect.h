#pragma once

#include <string_view>

namespace dtplan::sql {

// Whether a script has syntax of another database, such as backticks or GO. Always false if it also has something that
// only Snowflake has, such as a dynamic table, a task or a stream.
bool is_other_dialect(std::string_view text);

}  // namespace dtplan::sql
