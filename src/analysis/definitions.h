#pragma once

#include "pipelines/world.h"
#include "resolve/resolve.h"

namespace dtplan::analysis {

// A repository read, parsed, replayed and bound. Each stage points into those before it, so it never moves.
struct Definitions {
  Definitions(const project::Request& request, const settings::Settings& settings);

  project::Repository repository;
  std::vector<catalog::ParsedScript> scripts;
  catalog::Catalog catalog;
  resolve::Resolved resolved;
  pipelines::World world;
};

}  // namespace dtplan::analysis
