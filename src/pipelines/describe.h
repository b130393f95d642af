#pragma once

#include "model/tasks.h"
#include "pipelines/world.h"

namespace dtplan::pipelines {

// Adds the tasks to a pipeline, with the warehouses and the tables that it does not have yet.
void add_tasks(const World& world, std::span<const std::string> project_roots, model::Pipeline& pipeline);

// What a task, a procedure or a pipe touches, each once and in the order met.
struct Touched {
  std::vector<const Object*> reads;  // tables, stages and the streams that it does not consume; views are expanded
  std::vector<const Object*> consumes;
  std::vector<const Object*> writes;  // tables, and the stages that it unloads to
  std::vector<const Object*> calls;
};

Touched touched_by(const Run& run);

// The tables or the stage whose changes a stream delivers.
std::vector<const Object*> tables_under(const Object& stream, const World& world);

std::string_view mode_of(const Object& stream);  // "standard", "append-only" or "insert-only"

// Null for a serverless task.
std::optional<std::string> warehouse_of(const Object& task);

}  // namespace dtplan::pipelines
