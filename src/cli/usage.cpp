#include "cli/usage.h"

#include "base/text.h"

namespace dtplan::cli {

using Kind = Option::Kind;

std::vector<Option> common_options() {
  return {{"--config", Kind::value, "The settings file; the nearest dtplan.toml unless given", "FILE"},
          {"--jobs", Kind::value, "How many threads to use; one for each core unless given", "N"},
          {"--color", Kind::value, "When to use colour", "WHEN", {"auto", "always", "never"}},
          {"-v,--verbose", Kind::flag, "Show notes, and print long lists in full"}};
}

std::vector<Option> reading_options() {
  return {{"--var", Kind::repeated, "A value for a template's placeholder", "NAME=VALUE"},
          {"--target", Kind::value, "The DCM or dbt target to render for", "NAME"},
          {"--columns", Kind::repeated, "An export of the COLUMNS view, for tables defined elsewhere", "PATH"}};
}

std::vector<Option> particular_options(const Command& command) {
  std::vector<Option> options = command.options;
  if (!command.formats.empty())
    options.push_back({"--format", Kind::value, fmt("The output's format; {} unless given", command.formats.front()),
                       "FORMAT", command.formats});
  if (command.takes_paths) {
    options.push_back({"PATH", Kind::repeated, "Files or folders, or - for standard input; this folder unless given"});
    options.append_range(reading_options());
  }
  return options;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = particular_options(command);
  options.append_range(common_options());
  return options;
}

}  // namespace dtplan::cli
