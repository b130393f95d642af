#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jinja/budget.h"
#include "project/templates/variables.h"
#include "project/terraform/hcl.h"
#include "project/terraform/resource.h"

namespace dtplan::project::terraform {

// The .tf files of one folder.
struct Folder {
  std::string path;
  std::vector<Block> files;
  std::map<std::string, const Block*, std::less<>> blocks;  // "var.x", "module.x", "output.x" and "TYPE.NAME"
  std::map<std::string, const Attribute*, std::less<>> locals;
};
using Folders = std::map<std::string, Folder>;

// What the evaluation of one root module shares.
struct Configuration {
  Configuration(Workspace& owner, const Folders& all, std::string folder)
      : workspace(owner), folders(all), root(std::move(folder)), given(owner) {}

  Workspace& workspace;
  const Folders& folders;
  std::string root;
  Variables given;
  std::map<std::string, jinja::Value, std::less<>> tfvars;
  std::optional<Label> guess;  // a guess made while evaluating the current resource
  bool met_limit = false;      // evaluating the current resource hit a limit
  jinja::Budget budget{.steps = 10 * jinja::step_limit};
  std::size_t instances = 0;  // made so far
};

class Module;

struct Scope {
  Module* module = nullptr;
  std::map<std::string, jinja::Value, std::less<>> names;  // each, count and the variables of `for`
};

// Throws jinja::Error.
jinja::Value evaluate(const Expression& expression, const Scope& scope);
jinja::Value call_function(const std::string& name, const jinja::Values& arguments, Module& module);

// A value as it reads within a string.
std::string interpolated(const jinja::Value& value);

// One use of a folder: the root module, or an instance of a `module` block. Values are worked out when asked for.
class Module {
 public:
  Module(Configuration& shared, const Folder& own_folder, const Block* call = nullptr, Scope caller = {})
      : configuration(shared), folder(own_folder), call_(call), caller_(std::move(caller)) {}

  Configuration& configuration;
  const Folder& folder;

  jinja::Value look_up(const std::string& name);
  void add_scripts(const std::optional<Label>& outer_guess = {});

 private:
  struct Instance {
    jinja::Value key;
    Scope scope;
    std::shared_ptr<Module> module;
    std::optional<Label> guess;
  };

  jinja::Value remembered(const std::string& key, const std::function<jinja::Value()>& compute);
  jinja::Value variable(std::string_view name);
  jinja::Value reference(const std::string& address);
  jinja::Value instance_value(const std::string& address, const Block& block, const Instance& instance);
  jinja::Value resource_attribute(const std::string& address, const Block& block, const Scope& scope,
                                  std::string_view name);
  const std::vector<Instance>& instances(const Block& block);
  std::vector<Instance> expand(const Block& block);
  const Folder* called_folder(const Block& block) const;

  const Block* call_;
  Scope caller_;
  std::map<std::string, jinja::Value> values_;
  std::map<const Block*, std::vector<Instance>> instances_;
};

// The folder that a `module` block names, when that is a local path.
std::optional<std::string> local_source(const Folder& caller, const Block& module);

void report_unread_module(Workspace& workspace, const Folder& caller, const Block& module);

// The keys and values that `for_each` or `for` runs over.
std::vector<std::pair<jinja::Value, jinja::Value>> entries_of(const jinja::Value& collection);

}  // namespace dtplan::project::terraform
