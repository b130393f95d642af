#pragma once

#include <functional>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/overlay.h"

// Given an earlier analysis, these reuse its unchanged files and parses. Either analysis may outlive the other. All of
// them throw Error when the job cannot be done.
namespace dtplan::analysis {

Analysis analyze(const Request& request, const Analysis* earlier = nullptr);

// The same, for files that the caller has already read with `request.settings`.
Analysis analyze(const Request& request, project::Repository read, const Analysis& earlier);

// Where the search for dtplan.toml starts.
std::filesystem::path analysed_folder(const project::Request& request);

// The one that --config names, or else the nearest dtplan.toml, if there is one.
std::optional<std::filesystem::path> settings_file(const Request& request);

// Analyses two states of one project in parallel. `second` is called once the first state has been parsed.
std::pair<Analysis, Analysis> analyze_two(const Request& first,
                                          const std::function<Request(const Compilation&)>& second);

// Analyses `base` with the overlay added to any that it already has. A setting that no longer matches an object is
// ignored. An overlay with only scripts reuses the files as `base` read them.
Analysis trial(const Analysis& base, const Overlay& overlay);

}  // namespace dtplan::analysis
