#pragma once

#include <span>
#include <vector>

#include "model/pipeline.h"

namespace dtplan::optimize {

// One property of one table or warehouse, with its new value.
struct Edit {
  enum class Kind { lag, mode, warehouse, transient, auto_suspend, size };

  Kind kind = Kind::lag;
  std::size_t object = 0;  // a warehouse's index for auto_suspend and size, otherwise a table's
  std::size_t value = 0;   // seconds (0 is DOWNSTREAM), a model::Mode, a warehouse or a settings::Size

  bool is_of_warehouse() const { return kind == Kind::auto_suspend || kind == Kind::size; }
  bool operator==(const Edit&) const = default;
};

using Edits = std::vector<Edit>;

const char* option_of(const Edit& edit);                                    // the warehouse option that it sets
std::string value_text(const Edit& edit, const model::Pipeline& pipeline);  // as SQL spells it, without quotes
void apply_edits(std::span<const Edit> edits, model::Pipeline& pipeline);

// Gives the edited objects back the properties that they have in `original`.
void revert_edits(std::span<const Edit> edits, const model::Pipeline& original, model::Pipeline& pipeline);

}  // namespace dtplan::optimize
