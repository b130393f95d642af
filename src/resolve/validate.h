#pragma once

#include "resolve/tree.h"

namespace dtplan::resolve {

// Throws std::logic_error if the tree breaks an invariant that the passes rely on.
void validate(const Tree& tree);

// Builds with assertions validate every tree, so the sanitizers' tests and the fuzzers do too.
inline Tree checked(Tree tree) {
#ifndef NDEBUG
  validate(tree);
#endif
  return tree;
}

}  // namespace dtplan::resolve
