#pragma once

#include <span>
#include <string>

#include "base/finding.h"
#include "render/terminal.h"

namespace dtplan::render {

// The source lines of a trail, ending at the culprit, each underlined and labelled. Other places may follow it.
std::string snippet(std::span<const Label> trail, const Label& culprit, std::span<const Label> also, Tone tone,
                    const Style& style);

// "   = help: ..." under a snippet. Empty for an empty text.
std::string footnote(std::string_view kind, std::string_view text, const Style& style);

// The first few names, and how many more there are.
std::string brief_list(std::span<const std::string> names, const Style& style);

}  // namespace dtplan::render
