#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/mapped_text.h"
#include "base/recorded.h"
#include "project/file_tree.h"
#include "project/outside.h"
#include "settings/settings.h"

namespace dtplan::project {

// How a script reaches Snowflake, which decides how it is replayed and what changing it does.
enum class Deployment {
  loose,       // run by hand: in order within the file, in no known order among files
  versioned,   // a migration that runs once; migrations replay as one history
  repeatable,  // a migration that runs again when its text changes
  always,      // a migration that runs on every deployment
  dump,        // GET_DDL output: order means nothing
  dcm,         // this one and those below declare a state: order means nothing
  terraform,
  dbt,
  sqlmesh,
  snowddl,
};

constexpr bool is_migration(Deployment deployment) {
  return deployment == Deployment::versioned || deployment == Deployment::repeatable ||
         deployment == Deployment::always;
}

struct Migration;    // migrations/migration.h
struct ModelConfig;  // dbt/model_config.h

// Every project style is turned into Snowflake SQL. For example, a dbt model becomes the CREATE that dbt would run.
struct Script {
  const SourceFile* file = nullptr;
  MappedText sql;  // rendered; unbound values are opaque placeholders (base/placeholder.h)
  Deployment deployment = Deployment::loose;
  std::string database;  // the current database at its start, as Snowflake stores it; empty if unknown
  std::string schema;

  // Why a query could not be rendered. The script then holds CREATE statements that stop before their AS; the
  // dynamic tables that they define, and those that read the views that they define, are UNKNOWN.
  std::optional<Label> unrendered;

  // A simpler CREATE of the same table, without its query or column list. Used if `sql` is not understood, so that the
  // table still exists.
  std::optional<MappedText> fallback;

  bool replaced_on_every_run = false;  // each run replaces its tables and views, as dbt does
  bool may_have_more_columns = false;  // later runs or hooks may add columns to its tables

  // A template condition that depended on a variable with no value, and what was assumed. The real script may differ,
  // so findings about what it defines are at most `likely`.
  std::optional<Label> guess;

  // Its statements are the user's own SQL, which may be changed in place. False for a versioned migration, for
  // standard input, and for statements put together from configuration.
  bool editable = false;

  // Whether this versioned migration has run. When that is not known, all but the newest are taken to have.
  std::optional<bool> applied;

  std::shared_ptr<const Migration> migration;
  std::shared_ptr<const ModelConfig> model;
  bool in_sandbox = false;  // in a SnowDDL sandbox, where SnowDDL drops nothing

  std::vector<std::string> included;  // the absolute paths of the files that it includes or imports
};

struct Project {
  std::string root;             // relative to the working directory; "." for that itself
  std::string style;            // for people: "SQL scripts", "dbt", "schemachange"
  std::vector<Script> scripts;  // migrations in their tool's order; others by path
};

class KnownFiles;

struct Request {
  std::vector<std::string> paths;                // files, folders, or "-" for standard input; none means "."
  std::map<std::string, std::string> variables;  // from --var: these beat the settings and the project's own
  std::string target;                            // from --target
  std::vector<std::string> columns;              // from --columns: exports of COLUMNS
  bool prefer_sources = false;                   // read dbt models from their files, even beside a fresh manifest
  unsigned jobs = 0;
  std::shared_ptr<const FileTree> tree;        // the disk when null
  std::map<std::string, std::string> unsaved;  // texts that are read in place of the tree's files, by absolute path
  const KnownFiles* known = nullptr;
  std::function<bool(const Script&)> is_applied;  // says which versioned migrations have run, if that is known

  // These limit the files that may be included and the tfvars that may be read. Each is called on many threads, and a
  // null one allows everything.
  std::function<bool(const std::string& path)> allows_include;  // links are already resolved
  std::function<bool(const std::string& folder, std::string_view name)> allows_tfvar;
};

struct Repository {
  SourceFiles sources;
  std::vector<Project> projects;
  Outside outside;
  std::map<Name, Recorded> recorded;
  std::vector<std::string> targets;                          // the names that --target can take
  std::vector<std::shared_ptr<const Migration>> migrations;  // including files that are never run
  std::vector<Finding> findings;  // about reading: broken templates, files that were not read
  std::size_t files = 0;          // how many files were read for definitions
  std::size_t failed = 0;         // files or models that matter and yielded no script

  // The paths to report on, when a whole project was read for a PATH inside it; otherwise empty. They are spelt like
  // SourceFile::path().
  std::vector<std::string> focus;
};

// Throws Error for a missing path or an unreadable file.
Repository read_repository(const Request& request, const settings::Settings& settings);

}  // namespace dtplan::project
