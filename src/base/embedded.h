#pragma once

#include <span>
#include <string_view>

namespace dtplan {

// A file compiled into the binary by dtplan_embed() in CMake.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace dtplan
