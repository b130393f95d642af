#include "base/text.h"
#include "cli/completions/completions.h"
#include "cli/completions/offers.h"
#include "cli/usage.h"

namespace dtplan::cli {
namespace {

std::string double_quoted(std::string_view text) { return fmt("\"{}\"", backslashed(text, "\\\"$`")); }

std::string action(const Option& option) {
  const Offer offer = offer_for(option);
  if (offer.paths) return "_files";
  if (!offer.words.empty()) return fmt("({})", offer.words);
  // Without the guard, the hint for a positional argument keeps options from being completed.
  return is_positional(option) ? fmt("_guard '^-*' {}", option.names) : " ";
}

// What `_arguments` takes, each on a continuation line.
std::string specifications(const std::vector<Option>& options) {
  std::string text;
  const auto add = [&](const std::string& specification) { text += " \\\n      " + double_quoted(specification); };
  for (const Option& option : options) {
    const std::string_view repeats = option.kind == Option::Kind::repeated ? "*" : "";
    const std::string help = backslashed(option.help, "\\[]:");
    if (is_positional(option)) {
      add(fmt("{}:{}:{}", repeats, help, action(option)));
      continue;
    }
    for (const std::string_view name : split(option.names, ',')) {
      add(option.kind == Option::Kind::flag ? fmt("{}[{}]", name, help)
                                            : fmt("{}{}{}[{}]:{}:{}", repeats, name, name.starts_with("--") ? '=' : '+',
                                                  help, backslashed(option.value_name, ":"), action(option)));
    }
  }
  return text + '\n';
}

}  // namespace

std::string zsh_completions(std::span<const Command> commands) {
  std::string summaries;
  std::string arms;
  for (const Command& command : commands) {
    summaries += fmt("      {}\n", double_quoted(command.name + ':' + command.summary));
    arms += fmt("    {}) _arguments{}      ;;\n", command.name, specifications(offered_options(command)));
  }
  return fmt(R"script(#compdef dtplan
# Written by `dtplan completions zsh`.

_dtplan() {{
  local at=${{words[(ib:2:)({})]}}
  if (( at >= CURRENT )); then
    local -a summaries=(
{}    )
    [[ $PREFIX == -* ]] || {{ _describe command summaries; return }}
    _arguments{}    return
  fi

  # Options may come before the command's name.
  words=("$words[at]" "${{(@)words[2,at-1]}}" "${{(@)words[at+1,-1]}}")
  (( CURRENT-- ))
  case $words[1] in
{}  esac
}}

# This file may be loaded from $fpath, or sourced.
if [[ $funcstack[1] == _dtplan ]]; then _dtplan "$@"; else compdef _dtplan dtplan; fi
)script",
             command_names(commands, "|"), summaries, specifications(options_without_command()), arms);
}

}  // namespace dtplan::cli
