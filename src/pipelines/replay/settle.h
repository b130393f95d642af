#pragma once

#include "pipelines/world.h"

// Putting the histories together. The order of loose files is not known: of several definitions of a name the last by
// path counts, and what one file says about another's object is taken to come afterwards, unless it drops or suspends.
namespace dtplan::pipelines {

void settle_names(World& world);
void settle_tasks(World& world);

// After the bodies are traced, since those may start tasks too.
void settle_starts(World& world);

}  // namespace dtplan::pipelines
