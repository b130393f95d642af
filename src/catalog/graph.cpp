#include "catalog/graph.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>

#include "base/flat_containers.h"

namespace dtplan::catalog {
namespace {

struct NoteWhenFinished : boost::default_dfs_visitor {
  std::vector<std::size_t>* order = nullptr;

  void finish_vertex(std::size_t vertex, const auto& /*graph*/) const { order->push_back(vertex); }
};

}  // namespace

// The edges grouped by one of their ends, `from` or `to`, so that a vertex's edges form one span.
struct Graph::Rows {
  using Sparse = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge>;
  using End = std::size_t Edge::*;

  Sparse sparse;

  static std::shared_ptr<const Rows> extended(const Rows* old, std::size_t vertices, std::span<const Edge> more,
                                              End near, End far) {
    std::vector<Edge> edges;
    for (std::size_t vertex = 0; old && vertex < num_vertices(old->sparse); ++vertex)
      edges.append_range(old->at(vertex, {}));
    edges.append_range(more);
    std::ranges::stable_sort(edges, {}, [&](const Edge& edge) { return std::pair(edge.*near, edge.kind); });
    std::vector<std::pair<std::size_t, std::size_t>> ends;
    ends.reserve(edges.size());
    for (const Edge& edge : edges) ends.emplace_back(edge.*near, edge.*far);
    return std::make_shared<const Rows>(
        Rows{Sparse(boost::edges_are_sorted, ends.begin(), ends.end(), edges.begin(), vertices, edges.size())});
  }

  std::span<const Edge> at(std::size_t vertex, std::optional<Edge::Kind> kind) const {
    if (vertex >= num_vertices(sparse) || out_degree(vertex, sparse) == 0) return {};
    const std::span<const Edge> all(&sparse[*out_edges(vertex, sparse).first], out_degree(vertex, sparse));
    if (!kind) return all;
    return std::ranges::equal_range(all, *kind, {}, &Edge::kind);
  }
};

Graph Graph::with(std::size_t vertices, std::span<const Edge> more) const {
  Graph graph;
  graph.forward_ = Rows::extended(forward_.get(), vertices, more, &Edge::from, &Edge::to);
  graph.backward_ = Rows::extended(backward_.get(), vertices, more, &Edge::to, &Edge::from);
  return graph;
}

std::span<const Edge> Graph::into(std::size_t vertex, std::optional<Edge::Kind> kind) const {
  return backward_ ? backward_->at(vertex, kind) : std::span<const Edge>();
}

std::span<const Edge> Graph::out_of(std::size_t vertex, std::optional<Edge::Kind> kind) const {
  return forward_ ? forward_->at(vertex, kind) : std::span<const Edge>();
}

// A breadth-first search of our own. Boost's first initialises every vertex and cannot stop early, which is too slow
// when this is called for each of many vertices.
std::vector<std::size_t> Graph::reach(std::span<const std::size_t> starts, const Search& search) const {
  const bool upstream = search.direction == Direction::upstream;
  std::vector<std::size_t> found;
  FlatSet<std::size_t> seen;
  for (const std::size_t start : starts) {
    if (seen.insert(start).second) found.push_back(start);
  }
  for (std::size_t depth = 0, i = 0; depth < search.depth && i < found.size(); ++depth) {
    for (const std::size_t level_end = found.size(); i < level_end; ++i) {
      for (const Edge& edge : upstream ? into(found[i], search.along) : out_of(found[i], search.along)) {
        if (found.size() >= search.most) return found;
        const std::size_t next = upstream ? edge.from : edge.to;
        if (seen.insert(next).second) found.push_back(next);
      }
    }
  }
  return found;
}

std::vector<std::size_t> Graph::inputs_first() const {
  std::vector<std::size_t> order;
  if (backward_) boost::depth_first_search(backward_->sparse, boost::visitor(NoteWhenFinished{{}, &order}));
  return order;
}

}  // namespace dtplan::catalog
