#pragma once

#include "analysis/analysis.h"
#include "rewrite/edit.h"

// Giving a table, a view, a column, a CTE or an alias another name. Both functions throw Error, with the reason and the
// place, unless the renaming can be complete.
namespace dtplan::change {

struct Renamable {
  Span span;
  std::string text;
};

// The name at `position`. It makes only the quick checks, so `rename` may still refuse.
Renamable renamable_at(const analysis::Analysis& analysis, Span position);

struct Renaming {
  SourceFiles files;  // keeps alive the files that the edits point into
  std::vector<rewrite::Edit> edits;
  std::map<std::string, std::string> moved;  // files to move: from old absolute path to new
};

// A column is also renamed in every downstream table or view that selects it without an alias.
Renaming rename(const analysis::Analysis& analysis, Span position, const std::string& new_name);

}  // namespace dtplan::change
