#include <filesystem>

#include "analysis/completion/completion.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "server/lsp/features.h"

namespace dtplan::server::lsp {

Json completions(const Question& question) {
  // For each Offer::Kind: Field, Variable, Class, Struct, Module, Function, Property and EnumMember.
  constexpr std::array kinds = {5, 6, 7, 22, 9, 3, 10, 20};
  const SourceFile& typed = *question.typed;
  const std::string extension = project::extension_of(typed.path());
  if (extension == "yml" || extension == "yaml" || extension == "toml") return {};
  const std::string path =
      project::relative_to(std::filesystem::current_path().string(), question.places.path_of(typed));
  const auto found = analysis::completion::complete(*question.analysis.compilation, path, typed,
                                                    offset_at(typed, question.params.at("position")));
  const Json range = found.offers.empty() ? Json() : question.places.range(found.replaced);
  Json items = Json::array();
  for (const auto& offer : found.offers) {
    Json item = {{"label", offer.text},
                 {"kind", kinds[std::to_underlying(offer.kind)]},
                 {"filterText", offer.name},
                 {"sortText", fmt("{:03}", items.size())},
                 {"textEdit", {{"range", range}, {"newText", offer.text}}}};
    if (!offer.detail.empty()) item["detail"] = offer.detail;
    items.push_back(std::move(item));
  }
  return {{"isIncomplete", found.has_more}, {"items", std::move(items)}};
}

}  // namespace dtplan::server::lsp
