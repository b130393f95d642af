#pragma once

#include <optional>
#include <string_view>

namespace dtplan::project {

// Something in SQL text that has the form of a placeholder. Whether it is one depends on where it stands.
struct Marker {
  enum class Kind {
    expression,  // {{ x }}, <% x %>, ${{ x }}
    braced,      // &{x}, ${x}
    ambiguous,   // &x and {x}, which may also be ordinary text in a string
    tag,         // {% x %}
    comment,     // {# x #}
    unclosed,    // {{ or {% with no end
  };

  Kind kind = Kind::expression;
  std::size_t length = 0;
  std::string_view inside;
};

// The marker that `text` starts with.
std::optional<Marker> marker_at(std::string_view text);

}  // namespace dtplan::project
