#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/name.h"

namespace dtplan::account {

// Whether a part of a name in the project may be `real`: it is not known, or is equal apart from its placeholders.
bool may_be(std::string_view part, std::string_view real);

// Finds a project's objects among the account's, whose names the project may know only in part.
class Counterparts {
 public:
  // Names must be added in sorted order.
  void add(const Name& real);

  // The exact match if there is one. Otherwise every name that fits the parts of `name` that are known.
  std::vector<Name> candidates(const Name& name) const;

 private:
  std::map<std::string, std::map<std::string, std::vector<Name>>> by_object_;  // by object, then by schema
};

}  // namespace dtplan::account
