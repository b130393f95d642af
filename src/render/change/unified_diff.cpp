#include "render/change/unified_diff.h"

#include <algorithm>
#include <utility>

#include "base/secrets.h"
#include "base/text.h"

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

// How many lines to skip in the old text and in the new to reach the nearest line that both have.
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

// Tabs and line ends stay, so that the patch applies.
std::string line_text(const Line& line, const Style& style, bool& hides_secret) {
  const std::size_t length = line.text.find_last_not_of("\r\n") + 1;
  const std::string content = without_secrets(line.text.substr(0, length));
  hides_secret |= !line.text.starts_with(content);
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(content, '\t')) pieces.push_back(printable(piece));
  return style.paint(line.sign == '+'   ? Tone::good
                     : line.sign == '-' ? Tone::bad
                                        : Tone::plain,
                     line.sign + join(pieces, "\t")) +
         std::string(line.text.substr(length)) + (line.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

std::size_t line_ends_in(std::string_view text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

// `old_line` and `new_line` are the numbers of the script's first line.
std::string hunks_of(std::span<const Line> script, std::size_t old_line, std::size_t new_line, const Style& style,
                     bool& hides_secret) {
  const auto near_a_change = [&](std::size_t i) {
    const auto around = script.subspan(i - std::min(i, context_lines))
                            .first(std::min(i, context_lines) + std::min(context_lines + 1, script.size() - i));
    return std::ranges::any_of(around, [](const Line& line) { return line.sign != ' '; });
  };
  std::string text;
  for (std::size_t i = 0; i < script.size(); ++i, ++old_line, ++new_line) {
    const std::size_t old_start = old_line;
    const std::size_t new_start = new_line;
    std::string hunk;
    for (; i < script.size() && near_a_change(i); ++i) {
      hunk += line_text(script[i], style, hides_secret);
      old_line += script[i].sign != '+' ? 1 : 0;
      new_line += script[i].sign != '-' ? 1 : 0;
    }
    if (!hunk.empty())
      text += style.paint(Tone::frame, fmt("@@ -{},{} +{},{} @@", old_line == old_start ? old_start - 1 : old_start,
                                           old_line - old_start, new_start, new_line - new_start)) +
              '\n' + hunk;
  }
  return text;
}

}  // namespace

Patches::Patches(std::span<const change::Fix> fixes) {
  for (const std::span<const change::Fix> own : change::by_file(fixes)) {
    const SourceFile& file = *own.front().file;
    std::vector<Piece>& pieces = files_[&file].pieces;
    const auto add = [&](std::string_view text, const change::Fix* fix) {
      pieces.push_back({text, pieces.empty() ? 1 : pieces.back().line + line_ends_in(pieces.back().text), fix});
    };
    std::size_t done = 0;
    for (const change::Fix& fix : own) {
      for (const std::string_view line : lines_of(file.text().substr(done, fix.span.begin - done))) add(line, nullptr);
      places_[&fix] = pieces.size();
      add(fix.span.text(), &fix);
      done = fix.span.end;
    }
    for (const std::string_view line : lines_of(file.text().substr(done))) add(line, nullptr);
  }
}

// Only the lines near the fixes are compared, so that many patches to one large file stay fast.
std::string Patches::patch_file(File& file, std::span<const std::size_t> changed, const Style& style) {
  auto& [pieces, growth] = file;
  std::string text;
  std::size_t counted_to = 0;
  std::size_t grown = 0;      // lines added so far before the piece `counted_to`
  std::size_t grown_now = 0;  // lines added so far by this patch alone
  while (!changed.empty()) {
    const std::size_t start = changed.front();
    std::size_t at = start;
    for (std::size_t ends = 0; at > 0 && (ends < context_lines || !pieces[at - 1].text.ends_with('\n'));)
      ends += line_ends_in(pieces[--at].text);
    for (auto it = growth.lower_bound(std::exchange(counted_to, at)); it != growth.end() && it->first < at; ++it)
      grown += it->second;
    const std::size_t new_line = pieces[at].line + grown;

    std::string was;
    std::string is;
    for (std::size_t ends = 0;
         at < pieces.size() && (at <= start || ends <= 2 * context_lines + 1 || !is.ends_with('\n')); ++at) {
      Piece& piece = pieces[at];
      was += piece.text;
      ends += line_ends_in(piece.text);
      if (!changed.empty() && changed.front() == at) {
        growth[at] = line_ends_in(piece.fix->text) - line_ends_in(piece.text);
        piece.text = piece.fix->text;
        changed = changed.subspan(1);
        ends = 0;
      }
      is += piece.text;
    }
    std::vector<Line> script;
    add_changed(lines_of(was), lines_of(is), script);
    text += hunks_of(script, new_line - grown_now, new_line, style, hides_secret_);
    grown_now += line_ends_in(is) - line_ends_in(was);
  }
  return text;
}

std::string Patches::next(std::span<const change::Fix* const> fixes, const Style& style) {
  std::map<std::string_view, std::vector<std::size_t>> changed;
  std::map<std::string_view, const change::Fix*> first;
  for (const change::Fix* fix : fixes) {
    if (fix->delivery != change::Fix::Delivery::in_place) continue;
    changed[fix->file->path()].push_back(places_.at(fix));
    first.emplace(fix->file->path(), fix);
  }
  std::string text;
  for (auto& [name, pieces] : changed) {
    const std::string path = printable(name) + (name.contains(' ') ? "\t" : "");
    std::ranges::sort(pieces);
    text +=
        fmt("{}\n{}\n{}", style.paint(Tone::strong, first[name]->is_new_file ? "--- /dev/null" : "--- a/" + path),
            style.paint(Tone::strong, "+++ b/" + path), patch_file(files_.at(first[name]->file.get()), pieces, style));
  }
  return text;
}

}  // namespace dtplan::render
