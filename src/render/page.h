#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/short_names.h"
#include "render/terminal.h"

namespace dtplan::render {

struct Column {
  std::string title;
  bool numeric = false;
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;

// One answer, laid out for a terminal or as Markdown. Text that is passed in is never read as markup.
class Page {
 public:
  enum class Markup { terminal, markdown };

  Page(Markup markup, const Style& style) : markup_(markup), style_(style) {}

  // `names` shortens every name that a sentence has in `backticks`.
  Page(Markup markup, const Style& style, ShortNames names)
      : markup_(markup), style_(style), names_(std::move(names)) {}

  const ShortNames& names() const { return names_; }

  void title(std::string_view text);  // a strong paragraph, with its names in full
  void heading(std::string_view text);
  void paragraph(std::string_view text, Tone tone = Tone::plain);
  void bullet(std::string_view text, std::string_view marker = "-");
  void detail(std::string_view text);                                     // a further line of the last bullet
  void code(std::string_view text, std::string_view language);            // under the last bullet
  void grid(std::span<const Column> columns, std::span<const Row> rows);  // columns with nothing in them are left out
  void verbatim(std::string_view terminal_text);                          // already safe, and laid out in lines

  bool verbose() const { return style_.verbose; }
  bool is_markdown() const { return markup_ == Markup::markdown; }
  const std::string& text() const { return text_; }

 private:
  void begin_block();
  std::string flowed(std::string_view text, std::size_t indent) const;

  Markup markup_;
  Style style_;
  ShortNames names_;
  std::string text_;
  bool under_heading_ = false;
  std::size_t indent_ = 0;  // of the text of the last bullet; 0 outside a list
};

inline Page::Markup markup_for(std::string_view format) {
  return format == "markdown" ? Page::Markup::markdown : Page::Markup::terminal;
}

}  // namespace dtplan::render
