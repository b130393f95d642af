#pragma once

#include <map>
#include <set>
#include <vector>

#include "account/exports/metadata.h"
#include "account/health/report.h"
#include "catalog/graph.h"

namespace dtplan::account {

// What feeds what in an account. Task graphs, streams' sources and the graph of dynamic tables are as Snowflake lists
// them; the rest comes from the names that definitions mention, so work inside a procedure is not seen.
class Lineage {
 public:
  explicit Lineage(const Metadata& metadata);

  // Advice with only `downstream` filled in: the objects that `name` blocks.
  Advice impact_of(const Name& name) const;

  // The root of a task's graph; the task itself when nothing more is known.
  const Name& root_of(const Name& task) const;
  bool knows_root_of(const Name& task) const;
  std::vector<Name> members_of(const Name& root) const;  // includes the root and its finalizer
  std::optional<Name> graph_object_of(const Name& task) const;

  // What EXECUTE and ALTER must name to reach a task's graph: "TASK root", or "TASK GRAPH name".
  std::string starter_of(const Name& task) const;
  std::vector<Name> tasks_reading(const Name& stream) const;

 private:
  using Feeds = std::set<std::pair<Name, Name>>;

  void add_task(const Name& name, const Task& task, Feeds& feeds) const;
  static void add_dynamic_table(const Name& name, const DynamicTable& table, Feeds& feeds);
  std::size_t vertex_of(const Name& name) const;  // names_.size() for a name that is not in the graph
  void find_roots();
  void find_finalizers();

  const Metadata& metadata_;
  std::vector<Name> names_;  // sorted, by vertex
  catalog::Graph graph_;
  std::map<Name, Name> roots_;
  std::map<Name, std::vector<Name>> members_;
};

// Parses a name that the definition of `owner` mentions, and fills in a missing database or schema.
std::optional<Name> qualified(std::string_view written, const Name& owner);

}  // namespace dtplan::account
