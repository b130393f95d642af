#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "jinja/template.h"
#include "project/documents/document.h"
#include "project/templates/variables.h"
#include "project/workspace.h"

// A dbt project as plain data, whether it came from the source tree or from a manifest.
namespace dtplan::project::dbt {

struct Setting {
  jinja::Value value;
  Span span;  // of the key and its value, where they were written
};
using Config = std::map<std::string, Setting, std::less<>>;

// The parts are spelt as in dbt: not quoted, and not changed to upper case.
struct Relation {
  std::string database;
  std::string schema;
  std::string identifier;
  bool quote_database = false;
  bool quote_schema = false;
  bool quote_identifier = false;

  std::string sql() const;
  jinja::Value value() const;
};

// A model, a seed or a snapshot.
struct Model {
  std::string resource_type = "model";
  std::string package;
  std::string name;
  std::string version;
  bool latest = true;
  std::string path;              // within its package
  std::vector<std::string> fqn;  // the package, the folders, the name
  const SourceFile* file = nullptr;
  std::optional<jinja::Template> code;  // null for a seed, a Python model or broken Jinja
  std::string python_materialization;   // what a Python model's own code asks for, if anything
  Config config;
  std::vector<Setting> inherited_hooks;  // from YAML; unlike other settings, they add up
  std::string assumed_target;            // the target that makes it a dynamic table, when the project's does not
  const Node* columns = nullptr;         // as its YAML or the manifest lists them
  Relation relation;
  std::optional<std::string> compiled;  // dbt's own rendering of the same text

  MappedText body;
  std::vector<std::size_t> ephemerals;  // the ephemeral models that the body reads
  std::optional<Label> unrendered;
  std::optional<Label> guess;
  std::optional<Label> broken_macro;         // the fault in the file of a macro that it calls
  std::optional<std::string> missing_model;  // the name in a `ref` that matches no enabled model
  std::string missing_source;
  bool later_runs_differ = false;  // incremental runs may select other columns, not only other rows

  const Setting* setting(std::string_view key) const;  // null when it is unset
  std::string text(std::string_view key) const;
  bool flag(std::string_view key, bool fallback = false) const;
  std::string materialized() const;
  bool is_dynamic_table() const { return materialized() == "dynamic_table" && flag("enabled", true); }
  bool is_built_by_query() const { return materialized() == "table" || materialized() == "incremental"; }
  std::vector<Label> hooks() const;  // the SQL of each, not rendered
};

bool is_hook(std::string_view key);

// How old a source's newest row may be, in seconds.
struct Freshness {
  std::optional<double> warn_after;
  std::optional<double> error_after;
};

struct Macro {
  const jinja::Template* source = nullptr;
  const jinja::Statement* definition = nullptr;
};

struct Package {
  std::string name;
  std::string root;
  Node settings;  // dbt_project.yml
  std::vector<Node> properties;
};

struct Project {
  Project(Workspace& owner, std::string folder) : workspace(owner), root(std::move(folder)), variables(owner) {}

  Workspace& workspace;
  std::string root;
  std::string name;
  Variables variables;
  jinja::Dict target;
  std::vector<std::string> other_targets;        // the profile's other targets; empty if the user chose one
  std::vector<Package> packages;                 // the project's own comes first
  bool may_lack_packages = true;                 // some that it declares may not be installed
  std::vector<std::string> configuration_files;  // the YAML and macro files; a later edit makes a manifest stale
  std::deque<jinja::Template> macro_files;
  std::map<std::string, std::map<std::string, Macro, std::less<>>, std::less<>> macros;  // by package, then name
  std::map<std::string, Label, std::less<>> broken_macros;  // its own macros in files that do not parse, with the fault
  std::vector<Model> models;
  std::unordered_multimap<std::string, std::size_t> models_by_name;  // the enabled ones
  std::map<std::pair<std::string, std::string>, Relation> sources;
  std::map<std::pair<std::string, std::string>, Freshness> freshness;  // of the sources

  std::string target_value(std::string_view key) const;
  void add_macros(const std::string& package, jinja::Template file);  // the first macro of a name wins
  void index_models();
  void parse_code(Model& model) const;
};

}  // namespace dtplan::project::dbt
