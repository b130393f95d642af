#pragma once

#include "change/compare/deployment.h"

namespace dtplan::change {

// Changes to a table or view, other than replacing it, that may affect its readers.
struct SourceChange {
  std::set<std::string> lost;  // columns: dropped, or renamed away
  std::set<std::string> readded;
  std::set<std::string> gained;
  std::set<std::string> gained_with_default;
  bool policy_changed = false;
  const catalog::Action* alteration = nullptr;  // the last ALTER that took a column away
};

// Keyed by name, so that it can include tables that the project alters but does not define.
using SourceChanges = std::map<Name, SourceChange>;

SourceChanges source_changes(const Deployment& deployment);

// The column names in the query that may refer to columns of `source`.
std::set<std::string> columns_named(const resolve::Tree& tree, const Name& source);

bool has_known_columns(const Side& side, const Object& object);

// Empty unless all of the object's columns are known.
std::vector<std::string> column_names(const Side& side, const Object& object);

}  // namespace dtplan::change
