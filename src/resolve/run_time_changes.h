#pragma once

#include <set>

#include "catalog/catalog.h"

namespace dtplan::resolve {

// Changes to columns that happen at an unknown time, such as an ALTER TABLE inside a task. An ALTER TABLE that was not
// understood counts as one.
struct RunTimeChanges {
  std::set<std::string, std::less<>> tables;   // the bare names that some task, procedure or block creates or alters
  std::set<std::string, std::less<>> altered;  // the bare names that a top-level ALTER changes, even of outside tables
  bool sets_default_collation = false;         // some statement sets DEFAULT_DDL_COLLATION
};

RunTimeChanges find_run_time_changes(std::span<const catalog::ParsedScript> scripts);

// Each statement of a body, those in its blocks too.
void for_each_statement(const ast::Body& body, const std::function<void(const ast::Statement&)>& visit);

}  // namespace dtplan::resolve
