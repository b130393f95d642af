#pragma once

#include "analysis/analysis.h"
#include "analysis/overlay.h"

namespace dtplan::server::mcp {

// Where an agent's unsaved SQL goes in the project, so that it can be analysed there.
struct Placement {
  struct Stretch {
    std::string path;
    std::size_t begin = 0;
    std::size_t end = std::string::npos;
  };

  analysis::Overlay overlay;
  std::vector<Stretch> given;      // the ranges of the overlay that hold the agent's text
  std::vector<std::string> notes;  // tell the agent where its text was put

  bool holds(const Span& span) const;

  // Throws Error if the analysis passed over a part of the text, since that must not look like a clean result.
  void require_read(const analysis::Analysis& after) const;
};

Placement place_file(const std::string& path, const std::string& text);

// A definition replaces the existing one of the same name. Other statements run after the last migration, or as a new
// script if there are no migrations. Throws Error if a name is ambiguous, or a definition cannot be replaced alone.
Placement place_statements(const analysis::Analysis& base, const std::string& sql);

}  // namespace dtplan::server::mcp
