#pragma once

#include <deque>
#include <set>
#include <unordered_set>

#include "pipelines/run.h"

namespace dtplan::pipelines {

// What each task, procedure, pipe and statement of a script reads and writes when it runs.
class Dataflow {
 public:
  // Updates the catalog with the objects that bodies name or create, and the tasks that they resume.
  explicit Dataflow(catalog::Catalog& replayed);
  Dataflow(const Dataflow&) = delete;
  Dataflow& operator=(const Dataflow&) = delete;

  const catalog::Catalog& catalog;
  std::deque<Run> runs;
  std::set<std::string> unseen_words;  // every word in the code that could not be traced

  const Run* run_of(const Object& owner) const;

  // The Use that each edge stands for. The edges must be ones that this class added to the catalog's graph.
  auto uses(std::span<const Edge> edges) const {
    return edges | std::views::transform([this](const Edge& edge) -> const Use& { return uses_[edge.detail]; });
  }
  auto consumers(const Object& stream) const {
    return uses(catalog.graph().out_of(stream.id, Edge::Kind::consumption));
  }
  auto writers(const Object& table) const { return uses(catalog.graph().into(table.id, Edge::Kind::write)); }
  auto removers(const Object& table) const { return uses(catalog.graph().into(table.id, Edge::Kind::removal)); }

  // The table as a body defines it: the first task that replaces it or, if no script defines it, the first body that
  // creates it. Null if there is none.
  const Object* made_for(const Object& table) const;

  // The views and tables under a view, nearest first. Each span is the name in the view that reads it.
  std::span<const Link> under(const Object& view) const;
  const std::vector<Link>& expand(const Object& view, catalog::Catalog& replayed);

 private:
  void trace_all(catalog::Catalog& replayed);
  void list_uses(const Run& run, std::size_t vertex, std::vector<Edge>& edges);

  std::unordered_map<const Object*, const Run*> run_of_;
  std::unordered_map<const Object*, std::vector<Link>> under_;
  std::vector<Use> uses_;
  std::unordered_map<const Object*, const Object*> made_for_;
};

}  // namespace dtplan::pipelines
