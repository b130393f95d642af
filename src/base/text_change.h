#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.h"

namespace dtplan {

// Maps places in a text to their places after an edit. Everything between the first and the last difference is treated
// as replaced.
class TextChange {
 public:
  TextChange(std::string_view before, std::string_view after);

  bool touches(const Span& span) const { return span.begin < old_end_ && begin_ < span.end; }

  // Where `span` is in `after`, the edited file. A span inside the replaced part becomes the whole replacement.
  Span moved(const Span& span, const SourceFile& after) const;

 private:
  std::uint32_t begin_ = 0;
  std::uint32_t old_end_ = 0;
  std::uint32_t new_end_ = 0;
};

}  // namespace dtplan
