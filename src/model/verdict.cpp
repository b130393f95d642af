#include "model/verdict.h"

#include <array>

#include "base/text.h"

namespace dtplan::model {
namespace {

constexpr std::array mode_names = {"AUTO", "INCREMENTAL", "ADAPTIVE", "CUSTOM_INCREMENTAL", "FULL"};

}  // namespace

std::string_view to_string(Mode mode) { return mode_names[static_cast<std::size_t>(mode)]; }

std::string_view to_string(Verdict verdict) {
  return std::array{"INCREMENTAL", "FULL", "REJECTED", "UNKNOWN"}[static_cast<std::size_t>(verdict)];
}

std::string_view to_string(Obstacle obstacle) {
  constexpr std::array names = {"forbidden", "blocker", "upstream", "complex", "unknown", "doubt", "slow"};
  return names[static_cast<std::size_t>(obstacle)];
}

std::optional<Mode> parse_mode(std::string_view text) {
  for (std::size_t i = 0; i < mode_names.size(); ++i) {
    if (equal_ignoring_case(trim(text), mode_names[i])) return static_cast<Mode>(i);
  }
  return std::nullopt;
}

}  // namespace dtplan::model
