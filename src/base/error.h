#pragma once

#include <stdexcept>

namespace dtplan {

// The job cannot be done at all: usage, settings, a missing path. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace dtplan
