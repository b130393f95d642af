#include "base/source.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace dtplan {
namespace {

constexpr std::uint32_t block_bytes = 256;

}  // namespace

void SourceFile::index() const {
  std::call_once(indexed_, [this] {
    const std::string_view all = text_;
    line_starts_.reserve(static_cast<std::size_t>(std::ranges::count(all, '\n')) + 1);
    line_starts_.push_back(0);
    const bool has_returns = all.contains('\r');
    const auto next_end = [&](std::size_t from) {
      return has_returns ? all.find_first_of("\r\n", from) : all.find('\n', from);
    };
    for (std::size_t end = next_end(0); end != std::string_view::npos; end = next_end(end + 1)) {
      if (all[end] == '\n' || text_[end + 1] != '\n') line_starts_.push_back(static_cast<std::uint32_t>(end + 1));
    }
    std::size_t characters = 0;
    for (std::size_t block = 0; block <= all.size(); block += block_bytes) {
      characters_before_block_.push_back(static_cast<std::uint32_t>(characters));
      characters += character_count(all.substr(block, block_bytes));
    }
  });
}

std::uint32_t SourceFile::characters_before(std::uint32_t offset) const {
  const auto within_block = text().substr(offset - offset % block_bytes, offset % block_bytes);
  return characters_before_block_[offset / block_bytes] + static_cast<std::uint32_t>(character_count(within_block));
}

Position SourceFile::position(std::uint32_t offset) const {
  index();
  offset = std::min(offset, static_cast<std::uint32_t>(text_.size()));
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  return {.line = static_cast<int>(next_line - line_starts_.begin()),
          .column = static_cast<int>(characters_before(offset) - characters_before(*(next_line - 1))) + 1};
}

std::string_view SourceFile::line(int number) const {
  index();
  const auto row = static_cast<std::size_t>(number);
  if (number < 1 || row > line_starts_.size()) return {};
  const std::size_t end = row < line_starts_.size() ? line_starts_[row] : text_.size();
  auto content = text().substr(line_starts_[row - 1], end - line_starts_[row - 1]);
  while (content.ends_with('\n') || content.ends_with('\r')) content.remove_suffix(1);
  return content;
}

Span cover(Span first, Span last) {
  if (first.file == last.file && last.end > first.end) first.end = last.end;
  return first;
}

std::tuple<std::string_view, std::uint32_t, std::uint32_t> place_key(const Span& span) {
  return {span ? std::string_view(span.file->path()) : std::string_view(), span.begin, span.end};
}

std::string describe(const Span& span) {
  if (!span) return "an unknown place";
  const auto start = span.file->position(span.begin);
  return fmt("{}:{}:{}", span.file->path(), start.line, start.column);
}

}  // namespace dtplan
