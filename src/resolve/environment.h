#pragma once

#include <functional>

#include "resolve/expression.h"
#include "resolve/scan.h"

namespace dtplan::resolve {

class Resolved;

// What the names of tables and functions mean to one statement.
struct Environment {
  const Resolved& resolved;
  const catalog::Object& owner;  // the object whose definition or body holds the statement

  // The columns of a table; null when they are not known.
  std::function<std::shared_ptr<const Relation>(const Reference&)> columns_of;
};

}  // namespace dtplan::resolve
