#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"

namespace dtplan::settings {

// A value with the place that gave it ("dtplan.toml:12"), for errors that show only once the project is known.
template <typename T>
struct Placed {
  T value;
  std::string place;
};

struct Project {
  std::vector<std::string> exclude;  // globs, relative to the settings file's folder
  std::string database;              // as typed; for names that have none
  std::string schema;
  std::string target;                        // the DCM or dbt target
  std::optional<double> runs_every_seconds;  // how often dbt runs or the scripts are deployed
};

// What dtplan.toml says. Everything is optional.
struct Settings {
  std::filesystem::path file;  // empty when there is none
  Project project;
  std::map<std::string, std::string> variables;
  std::map<std::string, Placed<std::optional<Severity>>> rules;  // null turns a rule off
  std::map<std::string, Placed<std::string>> functions;          // upper-case name to class
};

// The nearest dtplan.toml in `folder` or above it.
std::optional<std::filesystem::path> find_settings(const std::filesystem::path& folder);

// Throws Error with the file, the line and what is accepted.
Settings load_settings(const std::filesystem::path& file);

}  // namespace dtplan::settings
