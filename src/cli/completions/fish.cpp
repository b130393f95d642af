#include "base/text.h"
#include "cli/completions/completions.h"
#include "cli/completions/offers.h"
#include "cli/usage.h"

namespace dtplan::cli {
namespace {

std::string single_quoted(std::string_view text) { return fmt("'{}'", backslashed(text, "\\'")); }

std::string line(std::string_view command, std::string_view rest) {
  return fmt("complete -c dtplan -n '__dtplan_command_is {}'{}\n", command, rest);
}

std::string lines(std::string_view command, const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    const Offer offer = offer_for(option);
    std::string rest;
    if (!is_positional(option)) {
      for (const std::string_view name : split(option.names, ','))
        rest += name.starts_with("--") ? fmt(" -l {}", name.substr(2)) : fmt(" -s {}", name.substr(1));
      if (option.kind != Option::Kind::flag) rest += offer.paths ? " -r" : " -x";
      rest += " -d " + single_quoted(option.help);
    }
    if (offer.paths) rest += " -F";
    if (!offer.words.empty()) rest += " -a " + single_quoted(offer.words);
    if (!rest.empty()) text += line(command, rest);
  }
  return text;
}

}  // namespace

std::string fish_completions(std::span<const Command> commands) {
  std::string text = fmt(R"(# Written by `dtplan completions fish`.

function __dtplan_command_is
    for word in (commandline -opc)[2..-1]
        if contains -- $word {}
            test $word = $argv[1]
            return
        end
    end
    test $argv[1] = none
end

complete -c dtplan -f
)",
                         command_names(commands, " "));
  text += lines("none", options_without_command());
  for (const Command& command : commands) {
    text += '\n' + line("none", fmt(" -a {} -d {}", command.name, single_quoted(command.summary)));
    text += lines(command.name, offered_options(command));
  }
  return text;
}

}  // namespace dtplan::cli
