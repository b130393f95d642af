#include "change/fix/rewrite.h"

#include <algorithm>

namespace dtplan::change {

std::span<const Rewrite> rewrites() {
  using enum Rewrite::Scope;
  static const std::vector<Rewrite> all = {
      {"subquery", query, true, {"subquery-expression"}, join_subquery},
      {"set-operation", query, true, {"set-difference", "set-intersection"}, group_set_operation},
      {"grouping-sets", query, true, {"grouping-sets"}, unite_grouping_sets},
      {"clock-view", statement, false, {"clock-function"}, move_clock_to_view},
      {"split", statement, false, {}, split_table},
  };
  return all;
}

const Rewrite& pinning() {
  static const Rewrite pin = {"pin", Rewrite::Scope::head, true, {}, pin_mode};
  return pin;
}

void Proposal::add(Edit edit) {
  const auto next =
      std::ranges::upper_bound(edits, edit.span.begin, {}, [](const Edit& other) { return other.span.begin; });
  const bool overlaps = (next != edits.end() && next->span.begin < edit.span.end) ||
                        (next != edits.begin() && edit.span.begin < std::prev(next)->span.end);
  if (!overlaps) edits.insert(next, std::move(edit));
}

}  // namespace dtplan::change
