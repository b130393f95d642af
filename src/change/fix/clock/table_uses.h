#pragma once

#include <map>

#include "change/fix/rewrite.h"

namespace dtplan::change {

// A use of a table's name that would fail if the table became a view: ALTER DYNAMIC TABLE, CLONE, AT and so on.
struct TableUse {
  const project::Script* script = nullptr;
  Span name;                    // the last part of the name
  std::string schema;           // empty when it is not written, or not known
  bool can_be_renamed = false;  // the statement still works if it names the base table instead
  bool passes_views = false;    // on a view, it also applies to the tables that the view reads, as a stream does

  bool may_name(const Object& object) const;
};

using TableUses = std::multimap<std::string, TableUse>;  // by the last part of the name

// Also searches strings and bodies in any language. False positives are preferred to misses.
TableUses find_table_uses(const Side& side);

}  // namespace dtplan::change
