#pragma once

#include "analysis/lineage/statements.h"

namespace dtplan::analysis::lineage {

// Binds some of a project's statements, and joins their lineages into the graph.
class Builder {
 public:
  explicit Builder(const Compilation& compilation) : statements(compilation), compilation_(compilation) {}

  Statements statements;
  Graph& graph() { return statements.graph; }

  void add(std::span<const std::size_t> wanted);  // takes indexes into Statements::all; call it once
  void list_columns(std::size_t relation);        // needed for a relation that no statement touches

  // Whether a statement given to add() reads the column, or may read it.
  bool may_be_read(std::size_t relation, const std::string& column);

 private:
  struct Traced {
    std::unique_ptr<resolve::Bound> bound;
    resolve::Lineage lineage;
  };

  // What is needed of a relation only while the graph is built.
  struct Work {
    std::shared_ptr<const resolve::Relation> shape;  // null when nothing is known
    bool is_shaped = false;
    bool is_listed = false;
    FlatMap<std::string, std::size_t> columns;
    std::optional<std::size_t> passed;  // the relation whose columns it passes through unchanged
    std::vector<std::string> not_passed;
    FlatSet<std::size_t> followed;      // the columns that its query names
    std::optional<Label> unlisted_gap;  // the gap to report for columns that its query does not name
    std::vector<Label> gaps;            // gaps that apply to every column
    std::vector<const Object*> whole_readers;
    bool may_all_be_read = false;
    FlatSet<std::string> may_be_read;
  };

  Work& work(std::size_t relation);
  std::shared_ptr<const resolve::Relation> shape_of(std::size_t relation);
  std::size_t relation_of(const resolve::Reference& table);
  std::size_t column_of(std::size_t relation, std::string_view name);
  std::vector<std::string> positions_in(std::size_t relation);

  void add_definition(const Statement& statement, const Traced& traced);
  void add_step(const Statement& statement);
  void add_made(const Statement& statement, const Traced& traced);
  void add_change(const Statement& statement, const resolve::Lineage& lineage);
  void add_result(std::size_t target, const Object& definition, const resolve::Lineage& lineage);
  void add_routes(const Statement& statement, const resolve::Lineage& query);
  void add_write(const Statement& statement, std::size_t target, const resolve::Lineage::Output& output,
                 const Feed& rows);
  void add_copy(const Statement& statement, std::size_t source);
  void add_reads(const Statement& statement, const resolve::Lineage& lineage);
  void add_unfollowed(const Statement& statement, const Label& why);
  void read(const Statement& statement, std::size_t source, bool whole);
  std::vector<std::size_t> write(std::size_t target, std::span<const std::string> names,
                                 const resolve::Lineage::Output& output);
  Feed feed_of(const resolve::Trail& trail);
  const Traced& function(const Object& object);
  void pass_columns();
  void settle();

  const Compilation& compilation_;
  const pipelines::Step* step_ = nullptr;  // the step being added; its table names are already resolved
  std::deque<Work> work_;
  std::map<const Object*, Traced> functions_;
};

}  // namespace dtplan::analysis::lineage
