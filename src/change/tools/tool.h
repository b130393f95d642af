#pragma once

#include "change/compare/deployment.h"

// What each deployment tool runs for a change. docs/pre-merge.md names the versions that these files follow.
namespace dtplan::change {

struct Tool;

// An object that exists on both sides, as passed to the tool that decides how it is deployed.
struct ToolStep {
  const Tool& tool;
  const Side& before;
  const Side& after;
  const Object& was;
  const Object& is;
  bool script_runs = false;  // its whole script runs, as a new migration does
  bool is_cleared = false;   // a script that runs whole drops or replaces it
  PlannedChange& planned;    // its `edits` are already filled in
  std::vector<Finding>& findings;

  void replace(std::string how) const;
  void alter(std::string how) const;
  void withhold(std::string how) const;

  // Both mark the edit as not deployed, and add a finding.
  Finding& warn_not_deployed(std::string message, std::string how, std::string help) const;
  Finding& stop(std::string message, std::string help, Span place) const;

  bool has_edit_to(std::string_view option) const;
  bool has_other(std::string_view modifier) const;  // whether a modifier such as TRANSIENT was added or removed

  // Whether REFRESH_MODE is changed to a mode that the deployed table does not have. A change to AUTO does not count.
  bool states_new_mode() const;
  bool gives_up_mode() const;

  // Whether the text after AS differs, ignoring line ends. Only for tools such as dbt, where dtplan generates the
  // CREATE.
  bool has_other_text() const;
};

struct Tool {
  std::string_view source;  // a link to the tool's docs or source; empty for plain SQL
  void (*plan)(const ToolStep& step) = nullptr;
  // Whether the tool drops an object whose definition was removed. Null if it never does.
  bool (*drops)(const Object& old_object, const Side& after) = nullptr;
  std::string_view assumption;

  // Advice for this tool's users, shown instead of the plain SQL advice on the rules' pages.
  std::string_view to_keep_grants;
  std::string_view to_keep_offset;
  std::string_view to_keep_source;
  bool restores_grants = false;
};

extern const Tool scripts_tool;
extern const Tool migrations_tool;
extern const Tool dcm_tool;
extern const Tool dbt_tool;
extern const Tool terraform_tool;
extern const Tool snowddl_tool;
extern const Tool sqlmesh_tool;

const Tool& tool_of(const Object& object);

// What the object's CREATE does when it runs as it is written.
void run_statement(const ToolStep& step);

// Maps each object that Terraform renames to its old self.
std::map<const Object*, const Object*> terraform_renames(const Side& before, const Side& after);

// Marks as replaced the SQLMesh models downstream of those that get a new table. `planned` is indexed by object id.
void rebuild_sqlmesh_descendants(const Side& after, std::vector<PlannedChange>& planned);

}  // namespace dtplan::change
