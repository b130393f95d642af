#include "base/finding.h"

#include <array>

namespace dtplan {

std::string_view to_string(Severity severity) {
  return std::array{"error", "warning", "note"}[static_cast<std::size_t>(severity)];
}

std::string_view to_string(Confidence confidence) {
  return std::array{"certain", "likely", "unknown"}[static_cast<std::size_t>(confidence)];
}

}  // namespace dtplan
