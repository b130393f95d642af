#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace dtplan {

// A stable sort of pointers or indices. It works each key out once, so that comparing does not go back to items that
// are spread over memory.
template <typename Handle, typename KeyOf>
void sort_by_key(std::vector<Handle>& handles, KeyOf key_of) {
  using Keyed = std::pair<std::invoke_result_t<KeyOf, Handle>, Handle>;
  std::vector<Keyed> keyed;
  keyed.reserve(handles.size());
  for (const Handle handle : handles) keyed.emplace_back(std::invoke(key_of, handle), handle);
  std::ranges::stable_sort(keyed, {}, &Keyed::first);
  std::ranges::transform(keyed, handles.begin(), &Keyed::second);
}

}  // namespace dtplan
