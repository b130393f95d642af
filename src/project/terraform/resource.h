#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jinja/value.h"
#include "project/workspace.h"

namespace dtplan::project::terraform {

struct Argument {
  jinja::Value value;  // none when it is unset, and opaque when it is not known
  Span span;
  std::string problem;  // why it could not be worked out
};

// One instance of a resource, or a block within it, from .tf files or from JSON. Only what the analysis asks for is
// ever evaluated.
struct Resource {
  std::string type;
  Span span;
  std::function<Argument(std::string_view name)> argument;
  std::function<std::vector<Resource>(std::string_view type)> blocks;
  bool from_json = false;  // from a plan or a state, which also lists inherited and default parameters
};

bool is_analysed(std::string_view resource_type);

// Null when the resource defines nothing that is analysed.
std::optional<Script> script_for(const Resource& resource);

// Adds the script, or reports that a `snowflake_execute` could not be read.
void add_script(Workspace& workspace, const std::string& root, const std::string& style, Script script);

// `terraform show -json`, or a state file.
enum class Output { none, state, plan };
Output output_kind(Workspace& workspace, const std::string& path);
void read_output(Workspace& workspace, const std::string& path);

}  // namespace dtplan::project::terraform
