#include "server/lsp/document.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "base/text.h"

namespace dtplan::server::lsp {
namespace {

std::uint64_t number_in(const Json& position, const char* key) {
  const Json& number = position.at(key);
  if (!number.is_number_unsigned())
    throw Refusal(Fault::invalid_params, "a position's line and character must be whole numbers from 0 up");
  return number.get<std::uint64_t>();
}

// `file` holds the lines from `first_row` on.
std::uint32_t offset_from(std::uint64_t first_row, const SourceFile& file, const Json& position) {
  const std::uint64_t row = number_in(position, "line") - first_row;
  const std::uint64_t column = number_in(position, "character");
  const auto last = static_cast<std::uint32_t>(file.text().size());
  if (std::cmp_greater_equal(row, file.position(last).line)) return last;
  const std::string_view line = file.line(static_cast<int>(row) + 1);
  std::size_t at = 0;
  for (std::uint64_t units = 0; at < line.size() && units < column;) {
    const std::size_t first = at++;
    while (at < line.size() && !starts_character(line[at])) ++at;
    units += at - first == 4 ? 2 : 1;
  }
  return static_cast<std::uint32_t>(line.data() + at - file.text().data());
}

// A gap buffer of lines, split at the last edit. "Replace all" sends thousands of edits in order, and each then costs
// only the distance from the previous one.
class PartedText {
 public:
  explicit PartedText(std::string_view text) { put_below(text); }

  void replace(const Json& start, const Json& end, std::string_view text) {
    const auto [first, last] = std::minmax({number_in(start, "line"), number_in(end, "line")});
    // Start one line early: if that line ends in CR, the edit may put an LF after it and form one line end.
    const std::uint64_t from =
        std::max<std::uint64_t>(std::min<std::uint64_t>(first, above_.size() + below_.size() - 1), 1) - 1;
    while (above_.size() > from) below_.push_back(take(above_));
    while (above_.size() < from) above_.push_back(take(below_));
    std::string lines;
    for (std::uint64_t row = from; row <= last && !below_.empty(); ++row) lines += take(below_);
    const SourceFile piece("", lines);
    const auto [begin, stop] = std::minmax({offset_from(from, piece, start), offset_from(from, piece, end)});
    put_below(lines.replace(begin, stop - begin, text));
  }

  std::string joined() const {
    std::string text;
    for (const std::string& line : above_) text += line;
    for (const std::string& line : below_ | std::views::reverse) text += line;
    return text;
  }

 private:
  static std::string take(std::vector<std::string>& lines) {
    std::string line = std::move(lines.back());
    lines.pop_back();
    return line;
  }

  void put_below(std::string_view text) {
    const bool ends_the_text = below_.empty();  // only the last line has no end, and it may be empty
    for (std::size_t end = text.size(), at = end + 1; at-- > 0;) {
      const bool starts_line =
          at == 0 || text[at - 1] == '\n' || (text[at - 1] == '\r' && (at == text.size() || text[at] != '\n'));
      if (!starts_line || (at == text.size() && !ends_the_text)) continue;
      below_.emplace_back(text.substr(at, end - at));
      end = at;
    }
  }

  std::vector<std::string> above_;
  std::vector<std::string> below_;  // the last line first
};

}  // namespace

std::uint32_t offset_at(const SourceFile& file, const Json& position) { return offset_from(0, file, position); }

std::shared_ptr<const SourceFile> changed(const std::shared_ptr<const SourceFile>& file, const Json& changes) {
  if (!changes.is_array()) throw Refusal(Fault::invalid_params, "`contentChanges` must be a list");
  PartedText text(file->text());
  for (const Json& change : changes) {
    const auto& inserted = change.at("text").get_ref<const std::string&>();
    const Json& range = member(change, {"range"});
    if (range.is_null()) text = PartedText(inserted);
    if (!range.is_null()) text.replace(range.at("start"), range.at("end"), inserted);
  }
  return std::make_shared<const SourceFile>(file->path(), text.joined());
}

}  // namespace dtplan::server::lsp
