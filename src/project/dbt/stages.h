#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/dbt/model.h"

// The steps from dbt's files to scripts, in order.
namespace dtplan::project::dbt {

// dbt_project.yml, the installed packages, their macros, models and YAML.
void load_source_tree(Project& project);

// Sets the target's values. `--var target.KEY` overrides profiles.yml, which overrides dtplan's settings.
void load_target(Project& project);

// Gives each model its config and its relation, and each source its relation.
void configure(Project& project);

// Renders the models whose SQL matters.
void compile(Project& project);

// Maps dbt's compiled SQL back to the model's own text, line by line.
MappedText place_compiled(std::string_view compiled, const SourceFile& model);

// The statements that dbt would run.
std::vector<Script> statements(const Project& project);

// Reports objects that hooks and macros create, since those are not analysed.
void note_side_effects(const Project& project);

}  // namespace dtplan::project::dbt
