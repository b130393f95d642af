#include "render/terminal.h"

#include <array>

#include "base/text.h"

namespace dtplan::render {

std::string Style::paint(Tone tone, std::string_view text) const {
  if (!color || tone == Tone::plain) return std::string(text);
  constexpr std::array codes = {"0", "1", "2", "32", "1;33", "1;31", "1;34"};
  return fmt("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0) {
      shown += "\uFFFD";  // a C1 control
      ++i;
    } else if (byte == '\t') {
      shown += ' ';
    } else if (byte < 0x20 || byte == 0x7F) {
      append_utf8(shown, byte == 0x7F ? 0x2421 : 0x2400 + byte);  // its control picture
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string wrapped(std::string_view text, std::size_t indent) {
  constexpr std::size_t page_width = 110;
  std::string result;
  std::size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    const std::size_t width = character_count(word);
    if (column > indent && column + 1 + width > page_width) {
      result += '\n';
      result.append(column = indent, ' ');
    } else if (column > indent) {
      result += ' ';
      ++column;
    }
    result += word;
    column += width;
  }
  return result;
}

}  // namespace dtplan::render
