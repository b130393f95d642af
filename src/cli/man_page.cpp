#include "cli/man_page.h"

#include "base/text.h"
#include "cli/usage.h"

namespace dtplan::cli {
namespace {

constexpr std::string_view opening = R"(.TH DTPLAN 1 "" "dtplan )" DTPLAN_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
dtplan \- predict the refresh mode, lag and cost of Snowflake dynamic tables
.SH SYNOPSIS
\fBdtplan\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIARGUMENT\fR...]
.br
\fBdtplan\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBdtplan \-\-version\fR
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
\fBcheck\fR or \fBdiff\fR has a failing finding or an exceeded budget, \fBverify\fR found a wrong mode or drift,
or \fBhealth\fR is unhealthy.
.TP
.B 2
The job could not be done: wrong usage or settings, a missing path, a failed connection, or nothing to check.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off, unless \fB\-\-color always\fR is given.
.TP
.BR DTPLAN_LIBCURL ", " DTPLAN_LIBCRYPTO
The paths of the libraries that \fBpull\fR and \fBhealth\fR load, if they are not in the usual places.
.SH FILES
.TP
.I dtplan.toml
The settings, found in the analysed folder or above it. \fBdtplan init\fR writes a starter.
.TP
.I share/dtplan/schemas
Under the installation's prefix: JSON Schemas for the settings and the JSON outputs.
)";

// Escapes one line, so that roff does not read it as a command or turn its quotes and hyphens into typographic ones.
std::string escaped(std::string_view line) {
  std::string text = line.starts_with('.') ? R"(\&)" : "";
  for (const char character : line) {
    switch (character) {
      case '\\': text += R"(\e)"; break;
      case '-': text += R"(\-)"; break;
      case '\'': text += R"(\(aq)"; break;
      case '`': text += R"(\(ga)"; break;
      case '~': text += R"(\(ti)"; break;
      case '^': text += R"(\(ha)"; break;
      default: text += character;
    }
  }
  return text;
}

std::string bold(std::string_view text) { return fmt(R"(\fB{}\fR)", escaped(text)); }
std::string italic(std::string_view text) { return fmt(R"(\fI{}\fR)", escaped(text)); }

std::string spelling(const Option& option) {
  if (is_positional(option)) return italic(option.names) + (option.kind == Option::Kind::repeated ? "..." : "");
  std::vector<std::string> names;
  for (const std::string_view name : split(option.names, ',')) names.push_back(bold(name));
  return join(names, ", ") + (option.kind == Option::Kind::flag ? "" : ' ' + italic(option.value_name));
}

std::string synopsis(const Command& command) {
  std::string required;
  std::string positional;
  for (const Option& option : particular_options(command)) {
    const bool is_required = option.kind == Option::Kind::required;
    if (is_positional(option)) {
      positional += is_required ? ' ' + spelling(option) : fmt(" [{}]", spelling(option));
    } else if (is_required) {
      required += fmt(" {} {}", bold(split(option.names, ',').front()), italic(option.value_name));
    }
  }
  return fmt("{}{} [{}...]{}\n", bold("dtplan " + command.name), required, italic("OPTION"), positional);
}

std::string option_list(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    text += fmt(".TP\n{}\n{}.\n", spelling(option), escaped(option.help));
    if (!option.choices.empty()) text += fmt("One of: {}.\n", escaped(join(option.choices, ", ")));
    if (option.kind == Option::Kind::repeated && !is_positional(option)) text += "May be repeated.\n";
  }
  return text;
}

std::string example_block(std::string_view examples) {
  std::string text = ".PP\n.RS 4\n.EX\n";
  for (const std::string_view line : split(trim(examples), '\n')) text += escaped(line) + '\n';
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string man_page(std::span<const Command> commands) {
  std::string text =
      fmt("{}.SH DESCRIPTION\n{}\n{}", opening, escaped(program_summary), example_block(general_examples));
  text += ".SH OPTIONS\nEvery command takes these.\n" + option_list(common_options()) + ".SH COMMANDS\n";
  for (const Command& command : commands) {
    text += fmt(".SS {}\n{}.PP\n{}.\n", escaped(command.name), synopsis(command), escaped(command.summary));
    text += option_list(particular_options(command)) + ".PP\nExamples:\n" + example_block(command.examples);
  }
  return text.append(closing);
}

}  // namespace dtplan::cli
