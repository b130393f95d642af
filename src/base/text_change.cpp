#include "base/text_change.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan {

TextChange::TextChange(std::string_view before, std::string_view after) {
  auto begin = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  while (begin > 0 && begin < before.size() && !starts_character(before[begin])) --begin;
  before.remove_prefix(begin);
  after.remove_prefix(begin);
  auto same = static_cast<std::size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  while (same > 0 && !starts_character(before[before.size() - same])) --same;
  begin_ = static_cast<std::uint32_t>(begin);
  old_end_ = static_cast<std::uint32_t>(begin + before.size() - same);
  new_end_ = static_cast<std::uint32_t>(begin + after.size() - same);
}

Span TextChange::moved(const Span& span, const SourceFile& after) const {
  const auto shifted = [&](std::uint32_t offset) { return offset - old_end_ + new_end_; };
  const std::uint32_t begin = span.begin >= old_end_ ? shifted(span.begin) : std::min(span.begin, begin_);
  const std::uint32_t end = span.end <= begin_ ? span.end : shifted(std::max(span.end, old_end_));
  return {&after, begin, std::max(begin, end)};
}

}  // namespace dtplan
