#pragma once

#include "change/compare/removals.h"
#include "change/compare/sources.h"

// What a deployment breaks or loses.
namespace dtplan::change {

void find_broken_readers(const Deployment& deployment, const Removals& removals, const SourceChanges& sources,
                         std::vector<Finding>& findings);
void find_lost_change_tracking(const Deployment& deployment, const Removals& removals, std::vector<Finding>& findings);
void find_refused_steps(const Deployment& deployment, std::vector<Finding>& findings);
void find_refused_alterations(const Deployment& deployment, std::vector<Finding>& findings);
void find_lost_offsets(const Deployment& deployment, std::vector<Finding>& findings);
void find_stuck_modes(const Deployment& deployment, std::vector<Finding>& findings);

// Errors in a new migration that a later one fixes, but at which Snowflake would stop. Waivers and [rules] have been
// applied.
std::vector<Finding> errors_between_migrations(const Deployment& deployment);

// Returns the ids of the objects that lose their grants.
std::set<std::size_t> find_lost_grants(const Deployment& deployment, std::vector<Finding>& findings);

}  // namespace dtplan::change
