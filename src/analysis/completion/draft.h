#pragma once

#include "analysis/compilation.h"
#include "project/dbt/model_config.h"

namespace dtplan::analysis::completion {

// A dummy name that is inserted at the cursor, so that the cursor can be found after parsing.
inline constexpr std::string_view cursor_name = "DTPLAN_CURSOR__";

// Where a file belongs in the project.
struct Home {
  // The file's own script, or else the one with the most similar path. Null in an empty project.
  const catalog::ParsedScript* script = nullptr;
  bool is_own = false;

  bool is_file(const SourceFile* file) const { return is_own && file == script->source->file; }
  const project::ModelNames* dbt() const {
    return script && script->source->model ? script->source->model->names.get() : nullptr;
  }
};

Home home_of_file(const Compilation& compilation, const std::string& path);

// The file as plain SQL. A half-typed template cannot be rendered, so each `{{ }}` gets its value from the last
// rendering, and each `{% if %}` keeps one branch.
struct Draft {
  std::string sql;                               // contains `cursor_name`, unless the cursor is in a template tag
  std::optional<std::string_view> expression;    // in that case, the tag's text up to the cursor
  std::map<std::string, std::string> templates;  // each expression's text, by the name that it renders to
};

Draft draft_of(const Home& home, std::string_view text, std::size_t cursor);

}  // namespace dtplan::analysis::completion
