#pragma once

#include <string>
#include "change/compare/side.h"

namespace dtplan::change {

// All that a new definition of an object needs in a migration of its own.
class Migration {
 public:
  Migration(const Side& side, const Object& object);

  std::string around(const std::string& definition) const;

 private:
  std::string context_;
  std::string written_name_;
  std::string current_name_;
  std::string alterations_;
};

}  // namespace dtplan::change
