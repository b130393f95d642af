#include "server/lsp/features.h"

#include <array>

namespace dtplan::server::lsp {

std::span<const Feature> features() {
  using enum Feature::Needs;
  static const auto all = std::to_array<Feature>({
      {"textDocument/codeAction",
       current,
       code_actions,
       "codeActionProvider",
       {{"codeActionKinds", Json::array({"quickfix"})}}},
      {"textDocument/codeLens", mended, code_lenses, "codeLensProvider", Json::object()},
      {"textDocument/completion",
       recent,
       completions,
       "completionProvider",
       {{"triggerCharacters", Json::array({".", "'", "\""})}}},
      {"textDocument/documentSymbol", mended, document_symbols, "documentSymbolProvider"},
      {"workspace/symbol", mended, workspace_symbols, "workspaceSymbolProvider"},
      {"textDocument/definition", mended, definitions, "definitionProvider"},
      {"textDocument/documentHighlight", mended, highlights, "documentHighlightProvider"},
      {"textDocument/hover", mended, hover, "hoverProvider"},
      {"textDocument/prepareRename", current, prepare_rename},
      {"textDocument/references", mended, references, "referencesProvider"},
      {"textDocument/rename", current, rename_symbol, "renameProvider", {{"prepareProvider", true}}},
  });
  return all;
}

}  // namespace dtplan::server::lsp
