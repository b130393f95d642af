#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sql/splitter.h"

// Editing the text of a statement, placeholders and all.
namespace dtplan::analysis::ddl {

// The tokens of a text, in which each placeholder reads as a name.
class Words {
 public:
  explicit Words(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  sql::Token operator[](std::size_t index) const { return index < size() ? tokens_[index] : sql::Token{}; }
  bool is(std::size_t index, std::initializer_list<std::string_view> words) const;
  std::string_view text(std::size_t first, std::size_t end) const;

  std::size_t next(std::size_t index) const;  // passes over brackets and all that they hold
  std::size_t after_name(std::size_t index) const;
  bool has(std::initializer_list<std::string_view> words) const;
  bool has_variables() const;

 private:
  std::string_view text_;
  std::vector<sql::Token> tokens_;
};

// Rewrites each CREATE in `sql` so that it can run over an existing object and keep its grants. CREATE OR ALTER already
// can.
std::string rerunnable(std::string_view sql, bool make_transient = false);

}  // namespace dtplan::analysis::ddl
