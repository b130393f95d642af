#pragma once

#include "analysis/analysis.h"
#include "catalog/object.h"
#include "resolve/facts/lineage.h"

// Which columns feed which, across a project.
namespace dtplan::analysis::lineage {

using catalog::Object;
using resolve::Role;

struct Input {
  std::size_t column = 0;  // of Graph::columns
  Role role = Role::value;

  auto operator<=>(const Input&) const = default;
};

// The direct inputs of a column, or of a relation's rows.
struct Feed {
  std::vector<Input> inputs;
  std::vector<Label> gaps;  // where lineage could not be followed, each with the reason
};

struct Column {
  std::size_t relation = 0;
  std::string name;
  Span span;
  std::string type;  // empty when it is not known
  std::optional<bool> nullable;
  Feed feed;                           // its own inputs; the relation's `rows` also apply
  std::vector<const Object*> readers;  // sorted by name
};

// A table, a view or a stream.
struct Relation {
  Name name;
  const Object* object = nullptr;  // null for an outside table
  bool complete = false;
  std::vector<std::size_t> columns;  // the declared columns in order, then those known only because they are read
  Feed rows;                         // what decides the rows of every column
  std::vector<const Object*> readers;
  std::vector<const Object*> writers;  // tasks, procedures and pipes

  // What it takes rows from, each with the task or pipe that moves them, if one does.
  std::vector<std::pair<std::size_t, const Object*>> upstream;
  std::vector<std::size_t> behind_boundary;  // the upstream relations read only through a refresh boundary

  std::string_view kind() const;  // "dynamic_table", or "source" for an outside table
};

struct Graph {
  std::vector<Relation> relations;
  std::vector<Column> columns;

  std::vector<Input> inputs_of(std::size_t column) const;  // includes the inputs of its relation's rows
  std::vector<Label> gaps_of(std::size_t column) const;    // likewise

  // Its `value` inputs, followed to the columns that nothing else feeds.
  std::vector<std::size_t> sources_of(std::size_t column) const;
};

// The part of the graph that was asked for. Outside it, only the names are reliable.
struct Answer {
  const Analysis& analysis;
  Graph graph;
  std::optional<std::size_t> focus;  // a relation
  std::optional<std::size_t> focus_column;
  std::vector<std::size_t> relations;  // inputs come before their readers, except in a cycle
  std::vector<bool> covers;            // for each column of the graph, whether it is in the answer

  std::vector<std::size_t> columns_of(std::size_t relation) const;  // those that are covered
  bool is_focus(std::size_t column) const {
    return focus_column ? column == focus_column : graph.columns[column].relation == focus;
  }
};

// What is in the PATHs, what that reads, and all that it feeds.
Answer trace(const Analysis& analysis);

// The lineage of a relation or a column, upstream and downstream. Binds only the statements involved. `typed` is NAME
// or NAME.COLUMN. Throws Error, with the nearest names, if it is unknown or ambiguous.
Answer trace(const Analysis& analysis, std::string_view typed);
Answer trace(const Analysis& analysis, const Object& relation);

struct ColumnOf {
  const Object* relation = nullptr;
  std::string column;  // in stored form
};

// For each, whether anything but its own definition reads it, or may. It binds only the direct readers.
std::vector<bool> are_read(const Analysis& analysis, std::span<const ColumnOf> columns);

}  // namespace dtplan::analysis::lineage
