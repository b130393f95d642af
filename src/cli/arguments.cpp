#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "cli/usage.h"
#include "os/terminal.h"

namespace dtplan::cli {
namespace {

using Kind = Option::Kind;

std::string examples_text(std::string_view examples) {
  std::string text = "\nEXAMPLES:\n";
  for (const std::string_view line : split(trim(examples), '\n')) text += fmt("  {}\n", line);
  return text;
}

void declare(CLI::App& app, const Option& option) {
  if (option.kind == Kind::flag) {
    app.add_flag(option.names)->description(option.help);
    return;
  }
  CLI::Option* added = app.add_option(option.names)->description(option.help)->type_name(option.value_name);
  if (option.kind == Kind::required) added->required();
  if (option.kind == Kind::repeated && is_positional(option)) added->expected(0, -1)->allow_extra_args();
  if (option.kind == Kind::repeated) added->take_all();
  if (option.kind != Kind::repeated && !is_positional(option)) added->take_last();
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

bool wants_color(const std::string& when) {
  if (when == "always" || when == "never") return when == "always";
  const char* no_color = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return os::is_terminal(stdout) && (!no_color || *no_color == '\0') &&
         (!terminal || std::string_view(terminal) != "dumb");
}

unsigned parse_jobs(const std::string& text) {
  constexpr std::size_t most_digits = 3;
  if (text.empty() || text.size() > most_digits || !std::ranges::all_of(text, is_digit) || std::stoi(text) == 0) {
    throw Error(fmt("--jobs takes a number from 1 to 999, not {}", text));
  }
  return static_cast<unsigned>(std::stoi(text));
}

Invocation invocation_of(const Command& command, const CLI::App& app) {
  Invocation invocation;
  for (const Option& option : options_of(command)) {
    const std::string name(split(option.names, ',').back());
    if (const CLI::Option* given = app.get_option(name); given->count() > 0)
      invocation.options[name] = given->results();
  }
  project::Request& input = invocation.request.input;
  input.paths = invocation.values("PATH");
  input.target = invocation.value("--target");
  input.columns = invocation.values("--columns");
  if (invocation.has("--jobs")) input.jobs = parse_jobs(invocation.value("--jobs"));
  for (const std::string& assignment : invocation.values("--var")) {
    const auto equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) throw Error("--var takes NAME=VALUE");
    input.variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  invocation.request.config = invocation.value("--config");
  invocation.format =
      invocation.has("--format") || command.formats.empty() ? invocation.value("--format") : command.formats.front();
  invocation.style = {.color = wants_color(invocation.value("--color")), .verbose = invocation.has("--verbose")};
  return invocation;
}

// Options that every command takes may also come before its name.
void move_command_first(std::span<const Command> commands, std::vector<std::string>& arguments) {
  const auto name = std::ranges::find_if(
      arguments, [&](const std::string& word) { return std::ranges::contains(commands, word, &Command::name); });
  if (name != arguments.end() && arguments.front().starts_with('-')) std::rotate(arguments.begin(), name, name + 1);
}

[[noreturn]] void refuse_command(std::span<const Command> commands, const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  const auto near = nearest(word, names);
  throw Error(fmt("there is no command {}; {}", word,
                  near.empty() ? "`dtplan --help` lists them" : fmt("did you mean {}?", near.front())));
}

}  // namespace

ParsedArguments parse_arguments(std::span<const Command> commands, std::vector<std::string> arguments) {
  move_command_first(commands, arguments);
  const auto named =
      arguments.empty() ? commands.end() : std::ranges::find(commands, arguments.front(), &Command::name);
  const Command* command = named == commands.end() ? nullptr : &*named;
  if (!command && !arguments.empty() && !arguments.front().starts_with('-'))
    refuse_command(commands, arguments.front());

  CLI::App app(std::string(program_summary), "dtplan");
  app.set_version_flag("--version", "dtplan " DTPLAN_VERSION);
  for (const Command& candidate : commands) {
    CLI::App* subcommand =
        !command || &candidate == command ? app.add_subcommand(candidate.name, candidate.summary) : nullptr;
    if (&candidate != command) continue;
    for (const Option& option : options_of(candidate)) declare(*subcommand, option);
  }
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print(app.help() + examples_text(command ? command->examples : general_examples));
    return {};
  } catch (const CLI::CallForVersion& version) {
    print(fmt("{}\n", version.what()));
    return {};
  } catch (const CLI::ParseError& error) {
    throw Error(fmt("{}; `dtplan {}--help` shows the usage", error.what(), command ? command->name + ' ' : ""));
  }
  if (!command) throw Error("name a command, such as `dtplan plan`; `dtplan --help` lists them");
  return {command, invocation_of(*command, *app.get_subcommand(command->name))};
}

}  // namespace dtplan::cli
