#include "render/page.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace dtplan::render {
namespace {

bool is_word_character(char c) { return is_letter(c) || is_digit(c); }

// A longer name sticks out of its column, since widening the column for it would make most lines wrap.
constexpr std::size_t widest_column = 64;

std::string fence_for(std::string_view text) {
  std::string fence = "```";
  while (text.contains(fence)) fence += '`';
  return fence;
}

std::string markdown_row(std::span<const std::size_t> shown, const auto& text_of) {
  std::string line = "|";
  for (const std::size_t column : shown) line.append(" ").append(text_of(column)).append(" |");
  return line + '\n';
}

// Escapes text so that Markdown shows it unchanged. A name in `backticks` becomes code when that is safe.
std::string markdown_text(std::string_view text) {
  const std::string safe = printable(text);
  std::string escaped;
  for (std::size_t i = 0; i < safe.size(); ++i) {
    const char c = safe[i];
    const std::size_t close = c == '`' ? safe.find_first_of("`|<\\", i + 1) : std::string::npos;
    if (close != std::string::npos && safe[close] == '`' && close > i + 1 && safe[close + 1] != '`') {
      escaped.append(safe, i, close - i + 1);
      i = close;
      continue;
    }
    const bool inside_word = i > 0 && is_word_character(safe[i - 1]) && is_word_character(safe[i + 1]);
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
    } else if (std::string_view("\\`*[]|~#$@!").contains(c) || (c == '_' && !inside_word) ||
               (c == ':' && safe[i + 1] == '/')) {
      escaped.append(1, '\\').append(1, c);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace

void Page::begin_block() {
  if (!text_.empty() && (is_markdown() || !under_heading_)) text_ += '\n';
  under_heading_ = false;
  indent_ = 0;
}

std::string Page::flowed(std::string_view text, std::size_t indent) const {
  const std::string shown = names_.within(text);
  return is_markdown() ? markdown_text(shown) : wrapped(printable(shown), indent);
}

void Page::title(std::string_view text) {
  ShortNames kept = std::exchange(names_, {});
  paragraph(text, Tone::strong);
  names_ = std::move(kept);
}

void Page::heading(std::string_view text) {
  begin_block();
  text_ += (is_markdown() ? "### " + markdown_text(text) : style_.paint(Tone::strong, printable(text))) + '\n';
  under_heading_ = true;
}

void Page::paragraph(std::string_view text, Tone tone) {
  begin_block();
  const std::string shown = flowed(text, 0);
  text_ += (!is_markdown() ? style_.paint(tone, shown) : tone == Tone::strong ? "**" + shown + "**" : shown) + '\n';
}

void Page::bullet(std::string_view text, std::string_view marker) {
  if (indent_ == 0) begin_block();
  const std::string lead = fmt("{}{} ", is_markdown() ? "" : "  ", marker);
  indent_ = lead.size();
  text_ += lead + flowed(text, indent_) + '\n';
}

void Page::detail(std::string_view text) {
  text_.append(is_markdown() ? "\n" : "").append(indent_, ' ').append(flowed(text, indent_)).append("\n");
}

void Page::code(std::string_view text, std::string_view language) {
  const std::string fence = fence_for(text);
  const std::string margin(is_markdown() ? indent_ : indent_ + 2, ' ');
  if (is_markdown()) text_ += fmt("\n{}{}{}\n", margin, fence, language);
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    text_ += margin + (is_markdown() ? printable(line) : style_.paint(Tone::frame, printable(line))) + '\n';
  }
  if (is_markdown()) text_ += margin + fence + '\n';
}

void Page::verbatim(std::string_view terminal_text) {
  if (terminal_text.starts_with('\n')) terminal_text.remove_prefix(1);
  begin_block();
  const std::string fence = fence_for(terminal_text);
  text_ += is_markdown() ? fmt("{0}text\n{1}{0}\n", fence, terminal_text) : std::string(terminal_text);
}

void Page::grid(std::span<const Column> columns, std::span<const Row> rows) {
  if (rows.empty()) return;
  begin_block();
  std::vector<std::size_t> shown;
  std::vector<std::size_t> widths(columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (const Row& row : rows) widths[column] = std::max(widths[column], character_count(row[column].text));
    if (widths[column] > 0) shown.push_back(column);
    widths[column] = std::min(widest_column, std::max(widths[column], columns[column].title.size()));
  }
  if (is_markdown()) {
    text_ += markdown_row(shown, [&](std::size_t column) { return markdown_text(columns[column].title); });
    text_ += markdown_row(shown, [&](std::size_t column) { return columns[column].numeric ? "---:" : "---"; });
    for (const Row& row : rows)
      text_ += markdown_row(shown, [&](std::size_t column) { return markdown_text(row[column].text); });
    return;
  }
  const auto add_line = [&](const Row& row) {
    std::size_t pending = 0;  // spaces, held back so that no line ends in them
    for (const std::size_t column : shown) {
      const Cell& cell = row[column];
      const std::size_t padding = widths[column] - std::min(widths[column], character_count(cell.text));
      if (columns[column].numeric) pending += padding;
      if (!cell.text.empty())
        text_.append(std::exchange(pending, 0), ' ').append(style_.paint(cell.tone, printable(cell.text)));
      pending += 2 + (columns[column].numeric ? 0 : padding);
    }
    text_ += '\n';
  };
  Row titles;
  for (const Column& column : columns) titles.push_back({column.title, Tone::faint});
  add_line(titles);
  for (const Row& row : rows) add_line(row);
}

}  // namespace dtplan::render
