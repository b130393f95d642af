#pragma once

#include <string_view>
#include <unordered_set>

#include "sql/splitter.h"

namespace dtplan::sql {

// Finds writes that need no parsing. A data dump repeats `INSERT INTO t VALUES ...` millions of times, and only the
// first for each table matters. It starts over after a statement such as USE, which may change what `t` means.
class DataStatements {
 public:
  explicit DataStatements(std::string_view text) : text_(text) {}

  // `kept` is how many statements the script has stored so far, which shows whether another kind came in between.
  bool is_repeat(const Piece& piece, std::size_t kept);

 private:
  std::string_view text_;
  std::unordered_set<std::string_view> heads_;
  std::string_view last_head_;
  std::size_t writes_ = 0;
  std::size_t kept_ = 0;
  bool last_was_data_ = false;
};

}  // namespace dtplan::sql
