#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "project/migrations/migration_name.h"

namespace dtplan::project {

// The settings that decide which of a project's migrations run. Each has its tool's default.
struct MigrationRules {
  MigrationTool tool = MigrationTool::either;
  std::string root;
  bool configured = false;  // they come from a settings file
  bool out_of_order = false;

  // schemachange's
  bool raises_on_ignored = false;
  bool has_more_roots = false;  // some scripts lie outside `root-folder`; a command line may deploy them

  // Flyway's
  bool validates = true;
  bool validates_names = false;
  std::vector<std::string> ignore_patterns = {"*:future"};
};

// A file that is a migration, or that lies among them.
struct Migration {
  enum class Standing {
    runs,
    covered,   // a baseline migration replaces it
    outside,   // it is outside the folders that the tool searches
    misnamed,  // its name looks like a mistyped migration name
    stray,     // any other SQL file
  };

  std::string path;
  MigrationName name;  // empty if it is misnamed or a stray
  Standing standing = Standing::runs;
  const SourceFile* file = nullptr;
  std::shared_ptr<const MigrationRules> rules;
  // The folder whose migrations are deployed with it: the project's root, or its own folder if each seems to be
  // deployed separately.
  std::string history;
  bool repeated = false;  // another migration has the same version or name
  // For a file that does not fit the settings: the form of name, or the folders, that they ask for.
  std::string expected;

  bool is_known_to_tool() const { return standing <= Standing::covered; }
  bool is_versioned() const { return name.kind == MigrationName::Kind::versioned; }
};

}  // namespace dtplan::project
