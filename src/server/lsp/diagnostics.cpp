#include "server/lsp/diagnostics.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "project/files/paths.h"
#include "server/lsp/rule_links.h"

namespace dtplan::server::lsp {
namespace {

constexpr std::size_t most_affected_named = 5;

Json related(const Span& span, std::string_view message, Places& places) {
  return {{"location", places.location(span)}, {"message", message}};
}

std::string affected_text(const Finding& finding) {
  const std::size_t named = std::min(finding.affected.size(), most_affected_named);
  const std::size_t rest = finding.affected.size() - named;
  return fmt("also affects {}{}", join(std::span(finding.affected).first(named), ", "),
             rest > 0 ? fmt(" and {} more", rest) : "");
}

Json related_to(const Finding& finding, Places& places) {
  Json all = Json::array();
  for (const auto* labels : {&finding.trail, &finding.also}) {
    for (const Label& label : *labels) {
      if (label.span) all.push_back(related(label.span, label.text.empty() ? "here too" : label.text, places));
    }
  }
  if (!finding.affected.empty()) all.push_back(related(finding.span, affected_text(finding), places));
  if (!finding.help.empty()) all.push_back(related(finding.span, "help: " + finding.help, places));
  return all;
}

Json pointer_to(const Finding& finding, const Span& way_out, Places& places) {
  Json pointer = diagnostic_of(finding, places);
  pointer["range"] = places.range(way_out);
  pointer["data"] = {{"cause", places.location(finding.span)}};
  pointer["relatedInformation"] = Json::array({related(finding.span, "the cause is here", places)});
  return pointer;
}

}  // namespace

Span way_out_to(const Finding& finding) {
  if (!finding.span || !finding.statement || finding.span.file->path() == finding.statement.file->path()) return {};
  if (finding.severity == Severity::note || finding.rule == "syntax-error") return {};
  const auto own = finding.trail | std::views::reverse;
  const auto last =
      std::ranges::find_if(own, [&](const Label& label) { return finding.statement.contains(label.span); });
  return last == own.end() ? Span{} : last->span;
}

Json diagnostic_of(const Finding& finding, Places& places) {
  Json diagnostic = {{"range", places.range(finding.span)},
                     {"severity", std::to_underlying(finding.severity) + 1},
                     {"code", finding.rule},
                     {"source", "dtplan"},
                     {"message", finding.message + (finding.confidence == Confidence::likely ? " (likely)" : "")},
                     {"relatedInformation", related_to(finding, places)}};
  if (const std::string link = rule_link(finding.rule); !link.empty()) diagnostic["codeDescription"] = {{"href", link}};
  return diagnostic;
}

void add_diagnostics(std::span<const Finding> findings, const Client& client, Places& places, Diagnostics& diagnostics,
                     const std::string& only) {
  const auto list_for = [&](const Span& span) -> Json* {
    if (!span) return nullptr;
    const std::string path = places.path_of(*span.file);
    return only.empty() || path == only ? &diagnostics[path] : nullptr;
  };
  for (const Finding& finding : findings) {
    if (Json* list = list_for(finding.span)) list->push_back(diagnostic_of(finding, places));
  }
  if (!client.can({"textDocument", "publishDiagnostics", "relatedInformation"})) return;
  for (const Finding& finding : findings) {
    const Span way_out = way_out_to(finding);
    if (Json* list = list_for(way_out)) list->push_back(pointer_to(finding, way_out, places));
  }
}

void add_unplaced(const analysis::Analysis& analysis, Diagnostics& diagnostics) {
  const Documents none;
  const SourceFile settings(analysis.settings.file.string(), "");
  Places places(none);
  for (const Finding& finding : analysis.findings) {
    if (finding.span || settings.path().empty()) continue;
    Finding placed = finding;
    placed.span = {&settings};
    diagnostics[places.path_of(settings)].push_back(diagnostic_of(placed, places));
  }
}

void add_error(const std::string& error, Diagnostics& diagnostics) {
  const std::string_view place = std::string_view(error).substr(0, error.find(": "));
  const std::size_t colon = std::min(place.find(':'), place.size());
  const std::string path = project::resolve(std::filesystem::current_path().string(), place.substr(0, colon));
  std::error_code missing;
  if (place.size() == error.size() || !std::filesystem::is_regular_file(path, missing)) return;
  int line = 1;
  if (colon < place.size()) std::from_chars(error.data() + colon + 1, error.data() + place.size(), line);
  const auto start_of = [](int row) { return Json{{"line", std::max(row, 1) - 1}, {"character", 0}}; };
  diagnostics[path].push_back({{"range", {{"start", start_of(line)}, {"end", start_of(line + 1)}}},
                               {"severity", 1},
                               {"source", "dtplan"},
                               {"message", error.substr(place.size() + 2)}});
}

}  // namespace dtplan::server::lsp
