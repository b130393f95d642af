// The readers of the other project styles. A line `==> PATH` starts each file.
#include <algorithm>

#include "base/text.h"
#include "support/project.h"
#include "support/target.h"

namespace dtplan::fuzz {
namespace {

// As a file system would have it.
bool is_possible(std::string_view path) {
  const auto is_name = [](std::string_view part) { return !part.empty() && part != "." && part != ".."; };
  return path.size() < 256 && !path.contains('\0') && std::ranges::all_of(split(path, '/'), is_name);
}

}  // namespace

void exercise(std::string_view input) {
  constexpr std::string_view marker = "==> ";
  std::map<std::string, std::string> files;
  std::string path = "script.sql";
  for (const std::string_view line : split(input, '\n')) {
    if (line.starts_with(marker) && is_possible(line.substr(marker.size()))) {
      path = line.substr(marker.size());
    } else {
      files[path].append(line).append("\n");
    }
  }
  plan_project(files);
}

}  // namespace dtplan::fuzz
