#include "jinja/error.h"

#include "base/limits.h"
#include "base/text.h"

namespace dtplan::jinja {

void check_size(std::size_t bytes) {
  if (bytes > output_limit) {
    throw Error(fmt("the template makes more than the limit of {} MB", output_limit >> 20U), Error::Kind::limit);
  }
}

void check_nesting(int depth) {
  if (depth > limits::nesting) {
    throw Error(fmt("nested deeper than the limit of {} levels", limits::nesting), Error::Kind::limit);
  }
}

}  // namespace dtplan::jinja
