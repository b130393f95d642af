#include "change/rename/rename.h"

#include "base/error.h"
#include "server/lsp/features.h"
#include "server/lsp/workspace_edit.h"

namespace dtplan::server::lsp {

Json prepare_rename(const Question& question) {
  const change::Renamable name = change::renamable_at(question.analysis, question.position());
  return {{"range", question.places.range(name.span)}, {"placeholder", name.text}};
}

Json rename_symbol(const Question& question) {
  change::Renaming renaming =
      change::rename(question.analysis, question.position(), question.params.at("newName").get<std::string>());
  // A copy, since Places caches file addresses and the renaming's files are freed first.
  Places places = question.places;
  auto edit = to_json({.edits = std::move(renaming.edits), .moved = renaming.moved}, question.client, places);
  if (!edit) throw Error("cannot rename it: " + edit.error());
  return std::move(*edit);
}

}  // namespace dtplan::server::lsp
