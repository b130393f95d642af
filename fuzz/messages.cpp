// The servers' input: both framings, JSON-RPC, URIs, and an editor's changes to a text.
#include <sstream>
#include <utility>

#include "server/lsp/places.h"
#include "server/lsp/uri.h"
#include "server/rpc/framing.h"
#include "support/target.h"

namespace {

using namespace dtplan;
using namespace dtplan::server;

Json take_change(const Json& params, std::shared_ptr<const SourceFile>& text) {
  if (const Json& uri = member(params, {"textDocument", "uri"}); uri.is_string()) {
    const auto path = lsp::path_of_uri(uri.get<std::string>());
    fuzz::require(!path || lsp::path_of_uri(lsp::uri_of_path(*path)) == path);
  }
  const auto before = std::exchange(text, lsp::changed(text, params.at("contentChanges")));
  const lsp::Documents documents = {{text->path(), {.text = text}}};
  const Span all{before.get(), 0, static_cast<std::uint32_t>(before->text().size())};
  fuzz::require_valid(TextChange(before->text(), text->text()).moved(all, *text));
  lsp::Places places(documents);
  Json range = places.range(all);
  fuzz::require_valid(places.span_at(*before, range.at("start"), range.at("end")));
  return range;
}

}  // namespace

void dtplan::fuzz::exercise(std::string_view input) {
  for (const auto read : {read_after_headers, read_line}) {
    auto text = std::make_shared<const SourceFile>("/a.sql", "SELECT '\U0001F600\u00E9'\r\nFROM t\rWHERE\n");
    std::istringstream stream{std::string(input)};
    while (const auto frame = read(stream)) {
      if (!*frame) continue;
      const auto message = parse_message(**frame);
      const Json answer =
          message ? response(message->id.value_or(Json()), [&] { return take_change(message->params, text); })
                  : message.error();
      require(member(answer, {"error", "code"}) != static_cast<int>(Fault::internal));
      std::istringstream sent(with_headers(serialized(answer)));
      require(parse_message(read_after_headers(sent).value().value()).has_value());
    }
  }
}
