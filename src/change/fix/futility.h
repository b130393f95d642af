#pragma once

#include "catalog/graph.h"
#include "change/fix/fixes.h"

// Finds the rewrites that are not worth making, and measures what the others gain.
namespace dtplan::change {

inline constexpr const char* other_cause = "the table would stay FULL for another cause";

bool has_rewrite(std::string_view rule);

// For each table, whether it could become incremental if all the rewrites for it and its upstream tables succeeded.
std::vector<bool> tables_that_could_be_freed(const analysis::Analysis& analysis, bool unsafe);

// A graph with an edge from each dynamic table to each one that reads it. Nodes are table indexes.
catalog::Graph graph_of_tables(const model::Pipeline& pipeline);

// Compares a project before and after its fixes.
class Gains {
 public:
  Gains(const analysis::Analysis& before, const analysis::Analysis& after, std::span<const Fix> fixes);

  // The same table after the fixes, or its base table if it became a view. Null if there is none.
  const model::Table* successor(const TableKey& table) const;
  std::optional<std::size_t> index_before(const TableKey& table) const;

  // Whether the fixes make the table incremental. Here and below, `table` is an index into the tables before the fixes.
  bool is_freed(std::size_t table) const;
  cost::Range credits_delta(std::size_t table) const;  // includes any table that a fix added for it
  double busy_seconds_delta(std::size_t table) const;  // per month; also includes added tables

 private:
  std::vector<std::size_t> heirs_of(std::size_t table) const;  // its successor, and the tables that were added for it

  const analysis::Analysis& before_;
  const analysis::Analysis& after_;
  std::map<TableKey, Name> bases_;
  std::multimap<TableKey, Name> added_;
};

// The useless attempts, by key, each with the reason. With `may_lack_pin`, a table that still needs REFRESH_MODE pinned
// counts as fixed. That is for fixes that are only printed, since the pin cannot be written before they are applied.
std::map<std::string, std::string> futile_attempts(const analysis::Analysis& before, const analysis::Analysis& after,
                                                   std::span<const Fix> fixes, bool may_lack_pin);

}  // namespace dtplan::change
