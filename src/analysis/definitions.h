#pragma once

#include "pipelines/world.h"
#include "resolve/resolve.h"

namespace dtplan::analysis {

// A repository read, parsed, replayed and bound. Each stage points into those before it, so it never moves.
struct Definitions {
  Definitions(const project::Request& request, const settings::Settings& settings);

  unsigned jobs;  // as requested
  project::Repository repository;
  std::vector<catalog::ParsedScript> scripts;

  // These two histories need nothing of each other, so they are replayed at the same time.
  struct Replayed {
    std::unique_ptr<catalog::Catalog> catalog;
    std::unique_ptr<resolve::Resolved> resolved;  // only until the tables have been judged
    std::unique_ptr<pipelines::World> world;
  } replayed;

  const catalog::Catalog& catalog = *replayed.catalog;
  const pipelines::World& world = *replayed.world;
};

}  // namespace dtplan::analysis
