#include "base/text.h"
#include "cli/completions/completions.h"
#include "cli/completions/offers.h"
#include "cli/usage.h"

namespace dtplan::cli {
namespace {

// Needs nothing of the bash-completion package.
constexpr std::string_view completer = R"(_dtplan() {
  local current=${COMP_WORDS[COMP_CWORD]} command='' option='' joined='' position=1 words='' paths='' word
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == [=:] ]]; then # bash splits words at these
      [[ $option ]] || joined=1
    elif [[ $option$joined ]]; then
      option='' joined=''
    elif [[ ! $command ]]; then
      if _dtplan_offer "$word options"; then command=$word; fi
    elif [[ $word == -?* ]]; then
      if _dtplan_offer "$command $word"; then option=$word; fi
    else
      position=$((position + 1))
    fi
  done

  words='' paths='' COMPREPLY=()
  if [[ $option ]]; then
    _dtplan_offer "$command $option"
    current=${current#=}
  elif [[ $joined || $current == [=:] ]]; then
    return 0
  elif [[ $current == -* ]]; then
    _dtplan_offer "${command:-dtplan} options"
  else
    _dtplan_offer "${command:-dtplan} $position"
  fi
  if [[ $paths ]]; then compopt -o default; fi
  for word in $words; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -F _dtplan dtplan
)";

std::string arm(std::string_view pattern, const Offer& offer) {
  return fmt("    {}) {} ;;\n", pattern, offer.paths ? "paths=1" : fmt("words='{}'", offer.words));
}

std::string arms(std::string_view command, const std::vector<Option>& options) {
  std::string text;
  std::vector<std::string> names;
  int position = 0;
  for (const Option& option : options) {
    if (is_positional(option)) {
      const bool repeats = option.kind == Option::Kind::repeated;
      text += arm(repeats ? fmt("'{} '[1-9]*", command) : fmt("'{} {}'", command, ++position), offer_for(option));
      continue;
    }
    for (const std::string_view name : split(option.names, ',')) {
      names.emplace_back(name);
      if (option.kind != Option::Kind::flag) text += arm(fmt("'{} {}'", command, name), offer_for(option));
    }
  }
  return text + arm(fmt("'{} options'", command), {.words = join(names, " ")});
}

}  // namespace

std::string bash_completions(std::span<const Command> commands) {
  std::string text =
      "# Written by `dtplan completions bash`.\n\n"
      "# Sets `words` or `paths` for a command's options, for an option's value or for a position.\n"
      "_dtplan_offer() {\n  case $1 in\n";
  text += arm("'dtplan 1'", {.words = command_names(commands, " ")}) + arms("dtplan", options_without_command());
  for (const Command& command : commands) text += arms(command.name, offered_options(command));
  return fmt("{}    *) return 1 ;;\n  esac\n}}\n\n{}", text, completer);
}

}  // namespace dtplan::cli
