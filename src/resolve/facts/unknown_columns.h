#pragma once

#include "resolve/tree.h"

namespace dtplan::resolve {

// The tables that an open scan's unknown columns come from.
struct UnknownColumns {
  std::vector<const TableScan*> tables;
  std::vector<std::string_view> excluded;
  bool keep_names = true;  // the unknown columns all come from `tables`, and none is renamed

  const TableScan* only_table() const { return keep_names && tables.size() == 1 ? tables.front() : nullptr; }
  void add(const UnknownColumns& more);
};

ById<ScanId, UnknownColumns> find_unknown_columns(const Tree& tree);

// The sources that a name with this qualifier may mean.
std::vector<ScanId> sources_named(const Scan& block, std::span<const std::string> qualifier);

}  // namespace dtplan::resolve
