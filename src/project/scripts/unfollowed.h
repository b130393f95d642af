#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/mapped_text.h"
#include "project/outside.h"

// The names of tables and views that some text creates. The text may be in any language, so it is searched, not parsed.
namespace dtplan::project {

std::vector<Outside::Unfollowed> relations_created_in(const MappedText& text);

// The same for a SQL script, to find what its blocks and bodies create. The search starts at the first TASK, ALERT,
// BEGIN, IMMEDIATE or PROCEDURE, since the statements before that are all replayed.
std::vector<Outside::Unfollowed> relations_created_within(const MappedText& script);

// Replaces comments with spaces, which keeps offsets: all `{# #}` comments, and those of other languages that start a
// line.
std::string without_comments(std::string_view text);

}  // namespace dtplan::project
