#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/templates/markers.h"
#include "project/templates/placeholders.h"

namespace dtplan::project {

// State that a script shares with the files that it includes.
struct SnowSqlSession {
  ScriptRenderer& project;
  Substitution& result;
  std::vector<std::string> open_files;
  std::map<std::string, std::string> defined;  // by lower-case name
  std::string delimiter = ";";
  bool substitution_on = false;
  jinja::Budget budget;  // for all its expressions
  std::size_t included_bytes = 0;
  std::size_t substituted_bytes = 0;
};

// One pass over one file. Text is copied only once something changes.
class PlaceholderScanner {
 public:
  PlaceholderScanner(SnowSqlSession& session, const MappedText& source, Stage stage)
      : session_(session), source_(source), text_(source.text()), stage_(stage) {}

  MappedText run() &&;

 private:
  enum class Context { code, name_in_quotes, string, sql_body };

  bool at(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  std::size_t line_end() const { return std::min(text_.find_first_of("\r\n", at_), text_.size()); }
  bool at_line_start() const;
  void replace(std::size_t length, std::string_view text);
  void complain(const std::string& message, std::size_t length);

  void step();
  void read_word();
  void read_quoted(char quote);
  void read_body();
  bool read_marker(Context context);
  bool read_expression(const Marker& marker, Context context);
  bool read_tag(const Marker& marker, Context context);
  std::optional<std::string> value_of(std::string_view name);

  bool read_command();
  bool read_delimiter();
  void include(std::string_view name);
  std::string with_variables(std::string_view text);

  SnowSqlSession& session_;
  const MappedText& source_;
  std::string_view text_;
  Stage stage_;
  std::size_t at_ = 0;
  std::size_t copied_ = 0;
  MappedText out_;
  std::string_view last_word_;
  bool in_statement_ = false;
  bool foreign_language_ = false;
};

}  // namespace dtplan::project
