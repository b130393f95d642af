#include "server/lsp/client.h"

#include <atomic>

#include "base/text.h"

namespace dtplan::server::lsp {

void Client::show(Urgency urgency, std::string_view message) const {
  send(notification(urgency == Urgency::log ? "window/logMessage" : "window/showMessage",
                    {{"type", static_cast<int>(urgency)}, {"message", fmt("dtplan: {}", message)}}));
}

void Client::ask(std::string_view method, Json params) const {
  static std::atomic<std::uint64_t> requests = 0;
  Json request = notification(method, std::move(params));
  request["id"] = fmt("dtplan-{}", ++requests);
  if (request["params"].is_null()) request.erase("params");
  send(request);
}

}  // namespace dtplan::server::lsp
