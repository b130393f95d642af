#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "rewrite/edit.h"
#include "sql/scanner.h"

namespace dtplan::rewrite {

// One statement as the user wrote it, for rewrites that keep their layout and follow their style.
class Code {
 public:
  Code(Span region, bool templated);

  std::span<const sql::Token> tokens(Span span) const;
  Span span_of(const sql::Token& token) const { return {region_.file, token.begin, token.end}; }
  const sql::Token& before(Span span) const;  // of kind end_of_text when there is none
  const sql::Token& after(Span span) const;

  // New SQL, in the letter case of the user's keywords. Each \n starts a line indented like the one that holds `at`.
  std::string words(std::string_view sql, Span at) const;
  std::string line_break(Span at) const;
  std::string indented(const std::string& sql) const;  // adds two spaces to each line but the first

  // A name for something new, which the statement does not use.
  std::string fresh_name(std::string_view stem) const;
  void reserve_name(std::string_view name) { lower_text_ += ' ' + lower(name); }

  // The edit, with any comment that it would drop put in front of it.
  Edit keeping_comments(Edit edit) const;

 private:
  Span region_;
  std::vector<sql::Token> tokens_;  // at their offsets in the file

  std::string lower_text_;
  mutable std::map<std::string, std::string> fresh_names_;  // cached by stem, since finding one searches the whole text
  std::string_view line_end_ = "\n";
  bool lower_case_ = false;
};

}  // namespace dtplan::rewrite
