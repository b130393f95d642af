#pragma once

#include <map>
#include <string>

namespace dtplan::fuzz {

// Analyses files that exist only in memory, by their paths within the project.
void plan_project(const std::map<std::string, std::string>& files);

}  // namespace dtplan::fuzz
