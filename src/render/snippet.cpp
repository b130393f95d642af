#include "render/snippet.h"

#include <algorithm>
#include <vector>

#include "base/secrets.h"
#include "base/text.h"

namespace dtplan::render {
namespace {

constexpr std::size_t widest_line = 140;  // bytes
constexpr std::size_t most_marks = 8;

struct Mark {
  const Label* label;
  bool is_fault;
};

// The part of a source line to show, and the characters of it to underline.
struct Excerpt {
  std::string text;
  std::size_t indent = 0;
  std::size_t width = 0;
};

// `line` is the one on which the span starts, with its secrets hidden.
Excerpt excerpt(const Span& span, int line_number, std::string_view line) {
  const std::string_view whole = span.file->line(line_number);
  const std::size_t begin =
      std::min(line.size(), span.begin - static_cast<std::size_t>(whole.data() - span.file->text().data()));
  std::size_t from = line.size() > widest_line && begin > widest_line / 2 ? begin - widest_line / 3 : 0;
  std::size_t to = std::min(line.size(), from + widest_line);
  while (from > 0 && !starts_character(line[from])) --from;
  while (to < line.size() && !starts_character(line[to])) ++to;
  const std::string lead = fmt("{}{}", from > 0 ? "..." : "", line.substr(from, begin - from));
  const std::string_view marked = line.substr(begin, std::min<std::size_t>(span.end - span.begin, to - begin));
  return {printable(fmt("{}{}{}", lead, line.substr(begin, to - begin), to < line.size() ? "..." : "")),
          character_count(lead), std::max<std::size_t>(1, character_count(marked))};
}

// Of a long trail, only the first and last steps are shown.
std::vector<Mark> marks_of(std::span<const Label> trail, const Label& culprit, std::span<const Label> also,
                           bool verbose) {
  std::vector<Mark> marks;
  for (std::size_t i = 0; i < trail.size(); ++i) {
    if (verbose || i < most_marks / 2 || i + most_marks / 2 >= trail.size()) marks.push_back({&trail[i], false});
  }
  marks.push_back({&culprit, true});
  for (const Label& other : also.first(verbose ? also.size() : std::min(also.size(), most_marks / 2)))
    marks.push_back({&other, true});
  std::erase_if(marks, [](const Mark& mark) { return !mark.label->span; });
  return marks;
}

}  // namespace

// Earlier lines are scanned too, since `PASSWORD =` may be on an earlier line than its value.
std::string_view Snippets::line_without_secrets(const SourceFile& file, int number) {
  constexpr int lines_before = 3;
  const auto [entry, is_new] = lines_.try_emplace({&file, number});
  if (!is_new) return entry->second;
  const std::string_view line = file.line(number);
  const char* first = file.line(std::max(1, number - lines_before)).data();
  entry->second =
      without_secrets({first, line.data() + line.size()}).substr(static_cast<std::size_t>(line.data() - first));
  return entry->second;
}

std::string Snippets::text(std::span<const Label> trail, const Label& culprit, std::span<const Label> also, Tone tone) {
  const std::vector<Mark> marks = marks_of(trail, culprit, also, style_.verbose);
  const auto line_of = [](const Mark& mark) { return mark.label->span.file->position(mark.label->span.begin).line; };
  std::size_t gutter = 2;
  for (const Mark& mark : marks) gutter = std::max(gutter, fmt("{}", line_of(mark)).size());
  const auto frame = [&](std::string_view left, std::string_view bar) {
    return style_.paint(Tone::frame, fmt("{:>{}}{}", left, gutter, bar));
  };

  std::string text;
  const SourceFile* file = nullptr;
  int previous_line = 0;
  for (const Mark& mark : marks) {
    const Span& span = mark.label->span;
    const int line = line_of(mark);
    if (span.file != file) {
      // The heading of the file that holds the fault gives the fault's position.
      const Span& place = span.file == culprit.span.file ? culprit.span : span;
      if (file) text += frame("", " |") + '\n';
      text += fmt("{} {}\n{}\n", frame("", file ? ":::" : "-->"), printable(describe(place)), frame("", " |"));
    } else if (line != previous_line && line != previous_line + 1) {
      text += frame("", "...") + '\n';
    }
    const Excerpt shown = excerpt(span, line, line_without_secrets(*span.file, line));
    if (span.file != file || line != previous_line || span.file->line(line).size() > widest_line)
      text += fmt("{} {}\n", frame(fmt("{}", line), " |"), shown.text);
    const std::string underline = std::string(shown.width, mark.is_fault ? '^' : '-') +
                                  (mark.label->text.empty() ? "" : ' ' + printable(mark.label->text));
    text += fmt("{} {}{}\n", frame("", " |"), std::string(shown.indent, ' '),
                style_.paint(mark.is_fault ? tone : Tone::frame, underline));
    file = span.file;
    previous_line = line;
  }
  if (const std::size_t hidden = trail.size() + also.size() + 1 - marks.size();
      hidden > 0 && !style_.verbose && culprit.span) {
    text += fmt("{} {} more; --verbose shows them\n", frame("", "..."), hidden);
  }
  return marks.empty() ? text : text + frame("", " |") + '\n';
}

std::string footnote(std::string_view kind, std::string_view text, const Style& style) {
  if (text.empty()) return {};
  const std::size_t indent = kind.size() + 7;
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(wrapped(printable(trim(line)), indent));
  return fmt("   {} {}: {}\n", style.paint(Tone::frame, "="), style.paint(Tone::strong, kind),
             join(lines, '\n' + std::string(indent, ' ')));
}

std::string brief_list(std::span<const std::string> names, const Style& style) {
  const std::size_t shown = style.verbose ? names.size() : std::min(names.size(), most_marks);
  return join(names.first(shown), ", ") + (shown < names.size() ? fmt(" and {} more", names.size() - shown) : "");
}

}  // namespace dtplan::render
