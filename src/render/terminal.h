#pragma once

#include <string>
#include <string_view>

namespace dtplan::render {

enum class Tone { plain, strong, faint, good, warning, bad, frame };

struct Style {
  bool color = false;
  bool verbose = false;

  std::string paint(Tone tone, std::string_view text) const;
};

// Users' text with control characters made visible, so that it cannot move the cursor or start a line.
std::string printable(std::string_view text);

// `text` broken between words to fit the page. The first line starts at column `indent`, and the others are padded.
std::string wrapped(std::string_view text, std::size_t indent);

}  // namespace dtplan::render
