#include "analysis/symbols.h"

#include "server/lsp/features.h"

namespace dtplan::server::lsp {
namespace {

using analysis::Symbol;

// The protocol's numbers.
enum class SymbolKind {
  name_space = 3,
  type = 5,
  field = 8,
  interface = 11,
  function = 12,
  object = 19,
  structure = 23,
  event = 24
};

SymbolKind symbol_kind(const Symbol& symbol) {
  using enum ast::ObjectKind;
  if (symbol.role != Symbol::Role::definition)
    return symbol.role == Symbol::Role::cte ? SymbolKind::structure : SymbolKind::field;
  if (symbol.kind < view) return SymbolKind::type;
  if (symbol.kind <= stream) return SymbolKind::interface;
  if (symbol.kind <= policy) return SymbolKind::function;
  if (symbol.kind <= task_graph) return SymbolKind::event;
  return symbol.kind >= database ? SymbolKind::name_space : SymbolKind::object;
}

Json nested_symbols(const std::vector<Symbol>& symbols, Places& places) {
  Json list = Json::array();
  for (const Symbol& symbol : symbols) {
    list.push_back({{"name", symbol.name},
                    {"detail", symbol.detail},
                    {"kind", symbol_kind(symbol)},
                    {"range", places.range(symbol.span)},
                    {"selectionRange", places.range(symbol.name_span)},
                    {"children", nested_symbols(symbol.children, places)}});
  }
  return list;
}

void add_flat_symbols(const std::vector<Symbol>& symbols, Span Symbol::* place, Places& places, Json& list) {
  for (const Symbol& symbol : symbols) {
    list.push_back(
        {{"name", symbol.name}, {"kind", symbol_kind(symbol)}, {"location", places.location(symbol.*place)}});
    if (!symbol.container.empty()) list.back()["containerName"] = symbol.container;
    add_flat_symbols(symbol.children, place, places, list);
  }
}

}  // namespace

Json document_symbols(const Question& question) {
  const std::vector<Symbol> symbols = analysis::outline(*question.analysis.compilation, question.file->path());
  if (question.client.can({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}))
    return nested_symbols(symbols, question.places);
  Json list = Json::array();
  add_flat_symbols(symbols, &Symbol::span, question.places, list);
  return list;
}

Json workspace_symbols(const Question& question) {
  constexpr std::size_t most = 200;
  const auto query = question.params.at("query").get<std::string>();
  Json list = Json::array();
  add_flat_symbols(analysis::find_symbols(*question.analysis.compilation, query, most), &Symbol::name_span,
                   question.places, list);
  return list;
}

}  // namespace dtplan::server::lsp
