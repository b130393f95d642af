#pragma once

#include <string_view>
#include <unordered_set>

#include "sql/splitter.h"

namespace dtplan::sql {

// A dump writes to a few tables millions of times. Of the writes that read no table, the first to each says all that
// there is to know, until a statement of another kind may have changed what its name means.
class DataStatements {
 public:
  explicit DataStatements(std::string_view text) : text_(text) {}

  // `kept` counts the statements of the script's tree so far.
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
