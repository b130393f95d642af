#pragma once

#include "pipelines/convert/conversion.h"

namespace dtplan::pipelines {

// The tables and views that the converted query reads, directly or through views.
std::vector<const Object*> sources_of(const Conversion& conversion, const Dataflow& dataflow);

// Finds out whether a conversion would lose rows. For example, a task's target keeps the rows that are later purged
// from its source, and a dynamic table would not.
class LostRows {
 public:
  explicit LostRows(const Dataflow& dataflow);

  // Why the target may hold such rows, as a clause.
  std::optional<std::string> why(const Conversion& conversion) const;

 private:
  std::optional<std::string> clearer_of(const Object& table, const Conversion& conversion) const;
  std::optional<std::string> replacer_of(const Object& table, const Object& target) const;

  const Dataflow& dataflow_;
  std::multimap<std::string, const Object*> removed_;  // tables that a script drops, replaces or swaps, by bare name
  std::vector<const Action*> moves_;                   // the renames and swaps in scripts
  std::map<const Object*, Use> renamed_;               // the tables that a task, a procedure or a block renames
};

}  // namespace dtplan::pipelines
