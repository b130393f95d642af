#include <algorithm>

#include "base/limits.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/files/git.h"
#include "project/files/paths.h"
#include "project/sql_text.h"
#include "project/templates/placeholder_scanner.h"

namespace dtplan::project {
namespace {

constexpr std::string_view commands =
    " abort connect define disconnect edit exit help helps load options opts pause print queries quit rehash result "
    "set "
    "source spool system variables vars ";
constexpr std::size_t include_limit = 10'000;  // includes in one script, counting repeats of a file

std::string_view argument_in(std::string_view text) {
  text = trim(text);
  return unquoted(text.ends_with(';') && text.size() > 1 ? text.substr(0, text.size() - 1) : text);
}

}  // namespace

bool PlaceholderScanner::read_delimiter() {
  const std::string& delimiter = session_.delimiter;
  std::size_t length = at(";>") ? 2 : at(";") ? 1 : 0;
  if (delimiter != ";" && at(delimiter)) {
    // A delimiter such as `/` could also be division, so it ends a statement only at the end of a line.
    const std::size_t after = at_ + delimiter.size();
    const std::size_t next = text_.find_first_not_of(" \t", after);
    const bool last = next == std::string_view::npos || text_[next] == '\r' || text_[next] == '\n';
    if (last || (delimiter.size() > 1 && !is_word_part(delimiter.front()))) length = delimiter.size();
  }
  if (length == 0) return false;
  replace(length, ";");
  in_statement_ = false;
  foreign_language_ = false;
  last_word_ = {};
  return true;
}

bool PlaceholderScanner::read_command() {
  const std::string command = lower(word_at(text_, at_ + 1));
  if (!commands.contains(" " + command + " ") || (in_statement_ && !at_line_start())) return false;
  const std::size_t start = at_ + 1 + command.size();
  const std::string argument = with_variables(argument_in(text_.substr(start, line_end() - start)));
  const std::size_t equals = argument.find('=');
  const std::string name = lower(trim(std::string_view(argument).substr(0, equals)));
  const std::string value(equals == std::string::npos ? ""
                                                      : argument_in(std::string_view(argument).substr(equals + 1)));
  if (command == "source" || command == "load") {
    include(argument);
  } else if (command == "define" && !suggests_secret(name)) {
    session_.defined[name] = value;
  } else if (command == "set" && name == "sql_delimiter") {
    session_.delimiter = value.empty() ? ";" : value;
  } else if (command == "set" && name == "variable_substitution") {
    session_.substitution_on = lower(value) == "true";
  }
  replace(line_end() - at_, "");
  return true;
}

std::string PlaceholderScanner::with_variables(std::string_view text) {
  std::string result;
  while (!text.empty() && result.size() < limits::statement_bytes) {
    const auto marker = marker_at(text);
    const bool named = marker && !marker->inside.empty();
    std::string_view name = named ? marker->inside : "";
    if (named) result += value_of(name).value_or(opaque_placeholder(name));
    if (!named) result += text.front();
    text.remove_prefix(named ? marker->length : 1);
  }
  return result;
}

void PlaceholderScanner::include(std::string_view name) {
  ScriptRenderer& project = session_.project;
  const std::size_t length = line_end() - at_;
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const std::string boundary = git_root(project.workspace.tree(), project.root).value_or(project.root);
  const auto path = project.locate(portable, session_.open_files.back(), boundary);
  if (!path) {
    complain(fmt("the file `{}` is not in the project", name.substr(0, name.find('?'))), length);
  } else if (std::ranges::contains(session_.open_files, *path)) {
    std::vector<std::string> trail;
    trail.reserve(session_.open_files.size());
    for (const std::string& open : session_.open_files) trail.push_back(project.workspace.shown(open));
    complain(fmt("files include one another in a loop: {} -> {}", join(trail, " -> "), project.workspace.shown(*path)),
             length);
  } else if (std::ssize(session_.open_files) > limits::nesting || session_.result.included.size() >= include_limit ||
             session_.included_bytes > limits::file_bytes) {
    if (session_.result.problems.size() > 1) return;
    complain(fmt("the includes exceed a limit: {} levels, {} files or {} MB", limits::nesting, include_limit,
                 limits::file_bytes >> 20U),
             length);
  } else if (const SourceFile* file = project.workspace.load_definitions(*path)) {
    session_.result.included.push_back(*path);
    session_.included_bytes += file->text().size();
    session_.open_files.push_back(*path);
    const MappedText source(*file);
    out_.append(source_, copied_, at_);
    copied_ = at_;
    out_.append(PlaceholderScanner(session_, source, Stage::before_jinja).run());
    out_.append_generated("\n;", {file, static_cast<std::uint32_t>(file->text().size()),
                                  static_cast<std::uint32_t>(file->text().size())});
    session_.open_files.pop_back();
  }
}

}  // namespace dtplan::project
