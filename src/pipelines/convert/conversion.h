#pragma once

#include <expected>

#include "pipelines/world.h"

namespace dtplan::pipelines {

// A dynamic table that would do a task's work.
struct Conversion {
  enum class Shape { rebuild, append, latest_row };

  Shape shape = Shape::rebuild;
  const Object* task = nullptr;
  const Object* target = nullptr;
  std::vector<std::string> columns;  // in stored form; none when the query names them
  std::string query;
  double lag_seconds = 0;
  std::vector<std::string> differences;  // each a sentence
};

// The error says why the work needs a task, as a clause.
std::expected<Conversion, std::string> convert(const Object& task, const World& world);

}  // namespace dtplan::pipelines
