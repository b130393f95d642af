#pragma once

#include "analysis/compilation.h"
#include "analysis/lineage/lineage.h"

namespace dtplan::analysis::lineage {

// A definition, or a statement of a body or a script, that reads or writes rows.
struct Statement {
  const Object* definition = nullptr;  // exactly one of `definition` and `step` is set
  const pipelines::Step* step = nullptr;
  // The defined object, or the tasks, procedures and pipes that run the step. Empty for a script's own statement.
  std::vector<const Object*> actors;
  std::vector<std::size_t> reads;  // relations
  std::vector<std::size_t> writes;
  std::vector<std::string_view> calls;  // the last parts of the names of functions
};

// A project's relations and the statements that move rows between them, from names alone. Nothing is bound.
class Statements {
 public:
  explicit Statements(const Compilation& compilation);

  // The index in `graph.relations`, adding the relation if it is new. Undefined objects are matched by name.
  std::size_t relation_of(const Object& object);
  std::size_t relation_of(const Name& name);

  // The statements that read or write these relations, or any that their rows may come from or go to.
  std::vector<std::size_t> around(std::span<const std::size_t> starts) const;

  Graph graph;  // with no columns yet
  std::vector<Statement> all;

 private:
  void add_definitions();
  void add_steps();

  const Compilation& compilation_;
  FlatMap<const void*, std::size_t> defined_;
  std::map<Name, std::size_t> outside_;
};

// What a stream is on, or what a clone copies.
const Object* copied_by(const Object& object);

}  // namespace dtplan::analysis::lineage
