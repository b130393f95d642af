#include <algorithm>

#include "render/hover.h"
#include "server/lsp/features.h"

namespace dtplan::server::lsp {
namespace {

using analysis::names::Names;
using analysis::names::Occurrence;

// A dbt model is declared by its whole file. Mark only the start, rather than highlighting everything.
Span marked(const Occurrence& name) {
  return name.declares && !name.is_spelt ? Span{name.span.file, name.span.begin, name.span.begin} : name.span;
}

std::vector<Span> uses_at(const Question& question, bool with_declaration, const SourceFile* only = nullptr) {
  Names names(*question.analysis.compilation);
  std::vector<Span> spans;
  for (const Occurrence& start : names.at(question.position())) {
    for (const Occurrence& use : only ? names.references_in(*only, start) : names.references(start)) {
      if (with_declaration || !use.declares) spans.push_back(marked(use));
    }
  }
  std::ranges::sort(spans, comes_before);
  spans.erase(std::ranges::unique(spans, analysis::names::is_same_place).begin(), spans.end());
  return spans;
}

}  // namespace

Json definitions(const Question& question) {
  Names names(*question.analysis.compilation);
  Json locations = Json::array();
  for (const Occurrence& name : names.at(question.position())) {
    Span place = name.definition ? name.definition : names.declared_source(name);
    if (!place) continue;
    place = analysis::names::spelt_in(place, name.symbol.name).value_or(Span{place.file, place.begin, place.begin});
    locations.push_back(question.places.location(place));
  }
  return locations;
}

Json references(const Question& question) {
  Json locations = Json::array();
  for (const Span& span : uses_at(question, member(question.params, {"context", "includeDeclaration"}) == true))
    locations.push_back(question.places.location(span));
  return locations;
}

Json highlights(const Question& question) {
  Json ranges = Json::array();
  for (const Span& span : uses_at(question, true, question.file))
    ranges.push_back({{"range", question.places.range(span)}});
  return ranges;
}

Json hover(const Question& question) {
  Names names(*question.analysis.compilation);
  const std::vector<Occurrence> found = names.at(question.position());
  if (found.empty()) return {};
  const Json& formats = member(question.client.capabilities, {"textDocument", "hover", "contentFormat"});
  const std::string kind =
      std::find(formats.begin(), formats.end(), "markdown") != formats.end() ? "markdown" : "plaintext";
  const std::string text = render::hover_text(question.analysis, names, found.front(), render::markup_for(kind));
  return {{"contents", {{"kind", kind}, {"value", text}}}, {"range", question.places.range(found.front().span)}};
}

}  // namespace dtplan::server::lsp
