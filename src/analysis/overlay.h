#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "project/project.h"

namespace dtplan::analysis {

struct ScriptId {
  std::size_t project = 0;
  std::size_t position = 0;

  auto operator<=>(const ScriptId&) const = default;
};

// SQL that is in no file, and runs after its project's own scripts.
struct AddedScript {
  std::size_t project = 0;
  std::shared_ptr<const SourceFile> text;
  project::Deployment deployment = project::Deployment::loose;
  std::string database;
  std::string schema;

  project::Script script() const;
};

// Changes to the SQL after its templates were rendered.
struct ScriptEdits {
  std::map<ScriptId, std::shared_ptr<const SourceFile>> replaced;
  std::vector<AddedScript> added;

  void append(const ScriptEdits& later);
  void apply_to(project::Repository& repository) const;  // the repository then points into these texts
};

// In-memory changes to a project that has been analysed. Nothing is written to disk.
struct Overlay {
  std::map<std::string, std::string> files;  // their texts, by path; a file may be new
  bool prefer_sources = false;               // see project::Request
  ScriptEdits scripts;
};

}  // namespace dtplan::analysis
