#pragma once

#include <source_location>
#include <string_view>

#include "base/source.h"

namespace dtplan::fuzz {

// Each target defines this. It may refuse its input only in the ways that users are told of.
void exercise(std::string_view input);

// Ends the process, which libFuzzer records as a find.
void require(bool holds, std::source_location where = std::source_location::current());

// A place must lie within its file.
void require_valid(const Span& span, std::source_location where = std::source_location::current());

}  // namespace dtplan::fuzz
