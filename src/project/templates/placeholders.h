#pragma once

#include <string>
#include <vector>

#include "project/templates/script_renderer.h"

namespace dtplan::project {

enum class Stage { before_jinja, after_jinja };

struct Substitution {
  MappedText sql;
  bool has_tags = false;  // Jinja tags were found, so the text should be rendered as Jinja instead
  std::vector<jinja::Error> problems;
  std::vector<jinja::Guess> guesses;
  std::vector<std::string> included;
};

// Replaces the placeholders of every syntax and carries out SnowSQL's `!` commands. It follows SQL's quoting, so what
// only looks like a placeholder in a comment, a string or a JavaScript body stays as it is.
Substitution substitute(ScriptRenderer& project, const MappedText& source, const std::string& path, Stage stage);

}  // namespace dtplan::project
