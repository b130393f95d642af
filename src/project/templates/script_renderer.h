#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "jinja/renderer.h"
#include "project/templates/variables.h"
#include "project/workspace.h"

namespace dtplan::project {

struct Rendered {
  MappedText sql;
  std::optional<Label> guess;
  std::vector<std::string> included;  // the paths of the files that are now part of it
};

// Turns the scripts of one project into plain SQL, whatever placeholders they use. Safe on many threads once set up.
class ScriptRenderer {
 public:
  ScriptRenderer(Workspace& owner, std::string folder);

  Workspace& workspace;
  std::string root;
  Variables variables;
  std::vector<std::string> template_folders;  // where `import` and `include` look first
  bool always_jinja = false;                  // the tool renders all of a file, comments and routines' bodies too

  void add_macros(const std::string& path);  // every script can then call them

  Rendered render(const MappedText& source, const std::string& path);
  std::optional<Script> script(const std::string& path, Deployment deployment);

  // For one rendering of the file at `path`, which notes what it includes in `included`.
  std::unique_ptr<jinja::Renderer> jinja_for(const std::string& path, std::vector<std::string>& included,
                                             jinja::Budget* budget = nullptr);

  // The file that `name` refers to from `path`, if there is one within `boundary`.
  std::optional<std::string> locate(std::string_view name, const std::string& path, const std::string& boundary) const;

 private:
  struct Macro {
    const jinja::Template* source = nullptr;
    const jinja::Statement* definition = nullptr;
  };

  const jinja::Template* load_template(const std::string& path);
  jinja::Value cli_context() const;

  std::mutex mutex_;
  std::map<std::string, jinja::Template> templates_;
  std::map<std::string, Macro, std::less<>> macros_;
};

// Reports a template that could not be rendered. It is an error when the tool itself is sure to refuse it.
void report_template(Workspace& workspace, const jinja::Error& error, bool tool_refuses);

void report_guess(Workspace& workspace, const Label& guess, const std::string& variable = {});

// Reports the guesses that may change what a script defines, and returns the first.
std::optional<Label> report_guesses(Workspace& workspace, const std::vector<jinja::Guess>& guesses);

}  // namespace dtplan::project
