#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <span>
#include <vector>

// Asks the processor for memory that a loop will soon read. Only for loops that a profile shows waiting for it.
namespace dtplan {

inline void prefetch_bytes(std::span<const std::byte> bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t most = 16 * cache_line;
  for (std::size_t at = 0; at < std::min(bytes.size(), most); at += cache_line) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

template <typename Item>
void prefetch(const Item& item) {
  prefetch_bytes(std::as_bytes(std::span(&item, 1)));
}

template <typename Item>
void prefetch_items(const std::vector<Item>& items) {
  prefetch_bytes(std::as_bytes(std::span(items)));
}

// The indices of `order`. Reading one asks for the lists' items at an index that comes a few turns later.
template <typename Order, typename... Lists>
auto prefetching(Order&& order, const Lists&... lists) {
  constexpr std::size_t lead = 8;
  const auto indices = std::views::all(std::forward<Order>(order));
  return std::views::iota(std::size_t{0}, indices.size()) |
         std::views::transform([indices, &lists...](std::size_t turn) {
           const auto at = indices.begin() + static_cast<std::ptrdiff_t>(turn);
           if (turn + lead < indices.size()) (prefetch(lists[at[lead]]), ...);
           return *at;
         });
}

}  // namespace dtplan
