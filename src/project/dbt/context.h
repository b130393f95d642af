#pragma once

#include <optional>
#include <string>

#include "jinja/renderer.h"
#include "project/dbt/model.h"

namespace dtplan::project::dbt {

// The context that dbt gives a template. Like dbt, dtplan renders a model twice: first to collect its config, when
// names are not known yet and missing values are tolerated, and then for its SQL.
class Context {
 public:
  enum class Phase { configure, compile };

  Context(const Project& project, Model& model, Phase phase);

  jinja::Renderer& renderer() { return renderer_; }
  std::optional<jinja::Value> macro(std::string_view name);
  jinja::Value node() const;

  bool asked_for_target_name() const { return asked_for_target_name_; }
  // How often the template called is_incremental() or should_full_refresh().
  int questions_about_the_run() const { return questions_about_the_run_; }

  // Renders the Jinja in a YAML value's strings. A string that fails is reported, and becomes an opaque value.
  jinja::Value rendered(const jinja::Value& value, Span place);

 private:
  std::optional<jinja::Value> global(std::string_view name);
  std::optional<jinja::Value> macro(std::string_view package, std::string_view name);
  jinja::Value package_object(const std::string& package);
  jinja::Value target();
  jinja::Value config();
  jinja::Value adapter();
  jinja::Value dispatch(const jinja::Arguments& arguments);
  jinja::Value ref(const jinja::Arguments& arguments);
  jinja::Value source(const jinja::Arguments& arguments) const;
  jinja::Value var(const jinja::Arguments& arguments);
  jinja::Value needs_warehouse(std::string name) const;

  const Project& project_;
  Model& model_;
  Phase phase_;
  jinja::Renderer renderer_;
  int open_variables_ = 0;
  bool asked_for_target_name_ = false;
  int questions_about_the_run_ = 0;
};

// The functions of dbt's context that need neither the project nor the model.
std::optional<jinja::Value> utility(std::string_view name);

// dbt's cross-database macros and its rules for names, as they come out on Snowflake.
void add_builtin_macros(Project& project);

}  // namespace dtplan::project::dbt
