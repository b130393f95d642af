#pragma once

#include <span>

#include "analysis/analysis.h"
#include "server/lsp/client.h"
#include "server/lsp/places.h"

namespace dtplan::server::lsp {

using Diagnostics = std::map<std::string, Json>;  // a list for each absolute path

// For a table's finding that is located in another file, such as a view's: the place in the table's own definition that
// leads there. Empty for any other finding.
Span way_out_to(const Finding& finding);

Json diagnostic_of(const Finding& finding, Places& places);

// Adds a diagnostic for each finding, and another at its way_out_to() if the client supports related information. If
// `only` is given, other files are left out.
void add_diagnostics(std::span<const Finding> findings, const Client& client, Places& places, Diagnostics& diagnostics,
                     const std::string& only = {});

// Adds the findings that have no location, at the top of dtplan.toml.
void add_unplaced(const analysis::Analysis& analysis, Diagnostics& diagnostics);

// Adds a diagnostic for an error that starts with `file:line: `, as errors in settings do. Ignores other errors.
void add_error(const std::string& error, Diagnostics& diagnostics);

}  // namespace dtplan::server::lsp
