#include "server/mcp/excerpt.h"

#include "base/error.h"
#include "base/text.h"

namespace dtplan::server::mcp {

std::string_view clipped(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && !starts_character(text[most])) --most;
  return text.substr(0, most);
}

std::string excerpt(std::string_view text, std::size_t from_line, std::size_t most) {
  constexpr std::size_t room_for_note = 200;
  if (from_line == 1 && text.size() <= most) return std::string(text);
  const auto lines = split(text.ends_with('\n') ? text.substr(0, text.size() - 1) : text, '\n');
  if (from_line > lines.size())
    throw Error(fmt("`from_line` is {}, but the answer has {}", from_line, counted(lines.size(), "line")));

  const std::size_t room = most - room_for_note;
  std::string shown;
  std::size_t last = from_line - 1;
  while (last < lines.size() && shown.size() + lines[last].size() < room) shown.append(lines[last++]) += '\n';
  const bool is_line_cut = shown.empty();
  if (is_line_cut) shown.append(clipped(lines[last++], room)) += '\n';
  shown += fmt("[Lines {} to {} of {}{}.", from_line, last, lines.size(), is_line_cut ? ", cut short" : "");
  if (last < lines.size()) shown += fmt(" For the next, call again with from_line={}.", last + 1);
  return shown + fmt(" For all, max_bytes={}.]\n", text.size());
}

}  // namespace dtplan::server::mcp
