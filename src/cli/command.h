#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "render/terminal.h"

namespace dtplan::cli {

enum class Exit { done = 0, failing = 1, unable = 2 };

struct Option {
  enum class Kind { flag, value, repeated, required };

  std::string names;  // "-o,--output" for an option; "TABLE" for a positional argument, which comes before the PATHs
  Kind kind = Kind::flag;
  std::string help;
  std::string value_name;
  std::vector<std::string> choices;
};

// A command line, parsed.
struct Invocation {
  analysis::Request request;
  std::string format;
  render::Style style;
  std::map<std::string, std::vector<std::string>> options;  // those given, by last name: "--output", "TABLE"

  bool has(const std::string& name) const { return options.contains(name); }
  std::string value(const std::string& name) const { return has(name) ? options.at(name).back() : std::string(); }
  std::vector<std::string> values(const std::string& name) const {
    return has(name) ? options.at(name) : std::vector<std::string>();
  }
};

// commands/NAME.cpp defines `Command NAME_command()`; the build finds it.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;              // one example on each line
  std::vector<std::string> formats;  // the first is the default
  bool takes_paths = true;           // if so, it also takes --var, --target and --columns
  std::vector<Option> options;
  Exit (*run)(const Invocation&) = nullptr;  // may throw Error
};

std::vector<Command> all_commands();

// Writes to standard output. Throws Error when that fails.
void print(std::string_view text);
void print_error(std::string_view text);

// The analysis behind a command. It lives until the process ends, which saves the time of taking it apart.
const analysis::Analysis& analyze(const Invocation& invocation);

}  // namespace dtplan::cli
