#pragma once

#include <ParserRuleContext.h>

#include <memory_resource>

namespace dtplan::grammar {

// The base of the generated contexts. A statement's tree has hundreds and dies at once, so they come from an arena.
class TreeNode : public antlr4::ParserRuleContext {
 public:
  using ParserRuleContext::ParserRuleContext;

  static void* operator new(std::size_t bytes) { return arena->allocate(bytes, alignof(TreeNode)); }
  static void operator delete(void* /*node*/) {}

  static inline thread_local constinit std::pmr::monotonic_buffer_resource* arena = nullptr;
};

}  // namespace dtplan::grammar
