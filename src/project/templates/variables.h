#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "jinja/value.h"
#include "project/documents/document.h"
#include "project/workspace.h"

namespace dtplan::project {

// The values of a project's placeholders: --var beats the settings, which beat the project's own.
class Variables {
 public:
  explicit Variables(const Workspace& workspace);

  // Sets one of the project's own variables, replacing any earlier value. If the name suggests a secret, the value is
  // dropped and the variable is opaque.
  void set(const std::string& name, const jinja::Value& value);
  void set_all(const Node& map);

  std::optional<jinja::Value> given(std::string_view name) const;  // by --var or the settings
  std::optional<jinja::Value> find(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;  // the value as text; ignores the name's case

  // env_var(name, default). A variable whose name suggests a secret is never even read.
  jinja::Value environment(const std::string& name, const jinja::Value* fallback) const;
  jinja::Value env_var_function() const;

 private:
  struct Given {
    std::string text;
    jinja::Value value;
  };

  std::map<std::string, Given, std::less<>> given_;
  std::map<std::string, jinja::Value, std::less<>> own_;
};

bool suggests_secret(std::string_view name);

}  // namespace dtplan::project
