#include <algorithm>

#include "base/secrets.h"
#include "base/text.h"
#include "render/change/fixes.h"

namespace dtplan::render {
namespace {

using Lines = std::vector<std::string_view>;  // each with its line end

constexpr std::size_t context_lines = 3;
constexpr std::size_t farthest_lookahead = 200;

struct Line {
  char sign = ' ';
  std::string_view text;
};

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty())
    text.remove_prefix(lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1)).size());
  return lines;
}

// The fewest lines to pass on each side until the two agree again.
std::pair<std::size_t, std::size_t> next_agreement(std::span<const std::string_view> was,
                                                   std::span<const std::string_view> is) {
  for (std::size_t distance = 1; distance <= std::min(farthest_lookahead, was.size() + is.size()); ++distance) {
    for (std::size_t removed = 0; removed <= distance; ++removed) {
      const std::size_t added = distance - removed;
      if (removed < was.size() && added < is.size() && was[removed] == is[added] && !trim(was[removed]).empty())
        return {removed, added};
    }
  }
  return {was.size(), is.size()};
}

void add_changed(std::span<const std::string_view> was, std::span<const std::string_view> is,
                 std::vector<Line>& script) {
  while (!was.empty() || !is.empty()) {
    const bool agree = !was.empty() && !is.empty() && was.front() == is.front();
    const auto [removed, added] = agree ? std::pair<std::size_t, std::size_t>(1, 1) : next_agreement(was, is);
    for (const std::string_view line : was.first(removed)) script.push_back({agree ? ' ' : '-', line});
    for (const std::string_view line : is.first(agree ? 0 : added)) script.push_back({'+', line});
    was = was.subspan(removed);
    is = is.subspan(added);
  }
}

// Only the lines that the fixes touch are compared, so a large file costs no more than its size.
std::vector<Line> edit_script(std::span<const change::Fix> fixes, std::string_view was, std::string_view is) {
  std::vector<Line> script;
  std::size_t done = 0;
  std::size_t done_new = 0;
  for (std::size_t i = 0; i < fixes.size();) {
    const std::size_t begin = was.substr(0, fixes[i].span.begin).rfind('\n') + 1;
    std::size_t end = 0;
    std::size_t growth = 0;  // may wrap round
    do {
      if (fixes[i].span.end >= end) end = std::min(was.find('\n', fixes[i].span.end), was.size() - 1) + 1;
      growth += fixes[i].text.size() - fixes[i].span.text().size();
      ++i;
    } while (i < fixes.size() && fixes[i].span.begin < end);
    for (const std::string_view line : lines_of(was.substr(done, begin - done))) script.push_back({' ', line});
    done_new += begin - done;
    add_changed(lines_of(was.substr(begin, end - begin)), lines_of(is.substr(done_new, end - begin + growth)), script);
    done_new += end - begin + growth;
    done = end;
  }
  for (const std::string_view line : lines_of(was.substr(done))) script.push_back({' ', line});
  return script;
}

// Tabs and line ends stay, so that the patch applies.
std::string line_text(const Line& line, const Style& style) {
  const std::size_t length = line.text.find_last_not_of("\r\n") + 1;
  const std::string content = without_secrets(line.text.substr(0, length));
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(content, '\t')) pieces.push_back(printable(piece));
  return style.paint(line.sign == '+'   ? Tone::good
                     : line.sign == '-' ? Tone::bad
                                        : Tone::plain,
                     line.sign + join(pieces, "\t")) +
         std::string(line.text.substr(length)) + (line.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

std::string unified_diff(std::span<const change::Fix> fixes, const Style& style) {
  const SourceFile& file = *fixes.front().file;
  const std::string fixed = change::fixed_text(fixes);
  const std::vector<Line> script = edit_script(fixes, file.text(), fixed);
  const auto near_a_change = [&](std::size_t i) {
    const auto around = std::span(script)
                            .subspan(i - std::min(i, context_lines))
                            .first(std::min(i, context_lines) + std::min(context_lines + 1, script.size() - i));
    return std::ranges::any_of(around, [](const Line& line) { return line.sign != ' '; });
  };
  const std::string path = printable(file.path()) + (file.path().contains(' ') ? "\t" : "");
  std::string text =
      fmt("{}\n{}\n", style.paint(Tone::strong, "--- a/" + path), style.paint(Tone::strong, "+++ b/" + path));
  std::size_t old_line = 1;
  std::size_t new_line = 1;
  for (std::size_t i = 0; i < script.size(); ++i, ++old_line, ++new_line) {
    const std::size_t old_start = old_line;
    const std::size_t new_start = new_line;
    std::string hunk;
    for (; i < script.size() && near_a_change(i); ++i) {
      hunk += line_text(script[i], style);
      old_line += script[i].sign != '+' ? 1 : 0;
      new_line += script[i].sign != '-' ? 1 : 0;
    }
    if (!hunk.empty())
      text += style.paint(Tone::frame, fmt("@@ -{},{} +{},{} @@", old_start, old_line - old_start, new_start,
                                           new_line - new_start)) +
              '\n' + hunk;
  }
  return text;
}

}  // namespace dtplan::render
