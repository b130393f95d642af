#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace dtplan {

// A stable sort that works each key out once, so that comparing does not go back to items spread over memory.
template <typename Item, typename KeyOf>
void sort_by_key(std::vector<Item*>& items, KeyOf key_of) {
  using Keyed = std::pair<std::invoke_result_t<KeyOf, Item&>, Item*>;
  std::vector<Keyed> keyed;
  keyed.reserve(items.size());
  for (Item* item : items) keyed.emplace_back(std::invoke(key_of, *item), item);
  std::ranges::stable_sort(keyed, {}, &Keyed::first);
  std::ranges::transform(keyed, items.begin(), &Keyed::second);
}

}  // namespace dtplan
