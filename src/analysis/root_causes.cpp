#include "analysis/root_causes.h"

#include <algorithm>

namespace dtplan::analysis {

std::vector<RootCause> root_causes(std::span<const Cause> causes) {
  std::vector<RootCause> roots;
  for (const Cause& cause : causes) {
    auto root = std::ranges::find_if(
        roots, [&](const RootCause& one) { return one.first->reason->rule == cause.reason->rule; });
    if (root == roots.end()) root = roots.insert(root, {&cause});
    ++root->count;
    // One table's causes are adjacent, so comparing with the last entry is enough to avoid duplicates.
    if (root->tables.empty() || root->tables.back() != cause.table) root->tables.push_back(cause.table);
  }
  std::ranges::stable_sort(roots, [](const RootCause& a, const RootCause& b) {
    return std::tie(a.first->reason->obstacle, b.count) < std::tie(b.first->reason->obstacle, a.count);
  });
  return roots;
}

}  // namespace dtplan::analysis
