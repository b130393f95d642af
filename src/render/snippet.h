#pragma once

#include <span>
#include <string>

#include <map>
#include "base/finding.h"
#include "render/terminal.h"

namespace dtplan::render {

class Snippets {
 public:
  explicit Snippets(const Style& style) : style_(style) {}

  // The source lines of a trail, ending at the culprit, each underlined and labelled. Other places may follow it.
  std::string text(std::span<const Label> trail, const Label& culprit, std::span<const Label> also, Tone tone);

 private:
  std::string_view line_without_secrets(const SourceFile& file, int number);

  Style style_;
  std::map<std::pair<const SourceFile*, int>, std::string> lines_;  // a cache: one line may have thousands of findings
};

// "   = help: ..." under a snippet. Empty for an empty text.
std::string footnote(std::string_view kind, std::string_view text, const Style& style);

// The first few names, and how many more there are.
std::string brief_list(std::span<const std::string> names, const Style& style);

}  // namespace dtplan::render
