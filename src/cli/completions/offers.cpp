#include "cli/completions/offers.h"

#include "base/text.h"
#include "cli/usage.h"
#include "knowledge/rule_pages.h"

namespace dtplan::cli {
namespace {

Option help_option() { return {.names = "-h,--help", .help = "Show the usage"}; }

}  // namespace

Offer offer_for(const Option& option) {
  const std::string& name = is_positional(option) ? option.names : option.value_name;
  std::vector<std::string> words = option.choices;
  if (name == "ID") {
    for (const knowledge::RulePage& page : knowledge::rule_pages()) words.emplace_back(page.id);
  }
  return {.paths = name == "PATH" || name == "FILE" || name == "DIR" || name == "BASE", .words = join(words, " ")};
}

std::vector<Option> offered_options(const Command& command) {
  std::vector<Option> options = options_of(command);
  options.push_back(help_option());
  return options;
}

std::vector<Option> options_without_command() {
  return {help_option(), {.names = "--version", .help = "Show the version"}};
}

std::string command_names(std::span<const Command> commands, std::string_view separator) {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  return join(names, separator);
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (special.contains(character)) result += '\\';
    result += character;
  }
  return result;
}

}  // namespace dtplan::cli
