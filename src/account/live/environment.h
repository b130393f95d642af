#pragma once

#include <cstdlib>
#include <string>

#include "base/text.h"

namespace dtplan::account {

// Empty when it is not set. The value is trimmed, since a pasted secret often has a line end after it.
inline std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::string() : std::string(trim(value));
}

}  // namespace dtplan::account
