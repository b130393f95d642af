#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "support/target.h"

namespace dtplan::fuzz {

void require(bool holds, std::source_location where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this does not hold\n", where.file_name(), where.line());
  std::abort();
}

void require_valid(const Span& span, std::source_location where) {
  require(!span || (span.begin <= span.end && span.end <= span.file->text().size()), where);
}

}  // namespace dtplan::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  dtplan::fuzz::exercise({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
