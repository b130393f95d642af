#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/finding.h"

namespace dtplan::catalog {

// An edge points the way that rows flow, or from a parent task to its child.
struct Edge {
  enum class Kind : std::uint8_t {
    input,        // from an object to its reader, when no other kind applies
    parent,       // from a task to its child or its finalizer
    gate,         // from a stream to a task whose WHEN tests it
    consumption,  // from a stream to the task or statement that advances its offset
    write,        // from a task or statement to an object that it changes or creates
    removal,      // added along with a write that replaces, drops or swaps
  };

  std::size_t from = 0;
  std::size_t to = 0;
  Kind kind = Kind::input;
  Confidence match = Confidence::certain;
  Span span;
  std::size_t detail = 0;  // free for the caller's own use
};

// A directed graph on numbered vertices, with typed edges. It never changes, so a copy costs nothing.
class Graph {
 public:
  enum class Direction { upstream, downstream };

  struct Search {
    Direction direction = Direction::downstream;
    std::optional<Edge::Kind> along;  // every kind when null
    std::size_t depth = std::numeric_limits<std::size_t>::max();
    std::size_t most = std::numeric_limits<std::size_t>::max();  // the most vertices to return, counting the starts
  };

  Graph() = default;
  Graph(std::size_t vertices, std::span<const Edge> edges) : Graph(Graph().with(vertices, edges)) {}

  Graph with(std::size_t vertices, std::span<const Edge> more) const;

  // A vertex's edges, sorted by kind and then in the order in which they were added.
  std::span<const Edge> into(std::size_t vertex, std::optional<Edge::Kind> kind = {}) const;
  std::span<const Edge> out_of(std::size_t vertex, std::optional<Edge::Kind> kind = {}) const;

  // The starts and what they lead to, nearest first.
  std::vector<std::size_t> reach(std::span<const std::size_t> starts, const Search& search) const;

  // Every vertex in topological order: each comes after its inputs, unless they form a cycle.
  std::vector<std::size_t> inputs_first() const;

 private:
  struct Rows;

  std::shared_ptr<const Rows> forward_;
  std::shared_ptr<const Rows> backward_;
};

}  // namespace dtplan::catalog
