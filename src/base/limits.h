#pragma once

#include <cstddef>

namespace dtplan::limits {

inline constexpr std::size_t statement_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t file_bytes = std::size_t{256} << 20U;
inline constexpr int nesting = 500;
inline constexpr std::size_t dynamic_tables = 50'000;

}  // namespace dtplan::limits
