#include "server/rpc/message.h"

#include "base/cancellation.h"
#include "base/text.h"

namespace dtplan::server {
namespace {

constexpr int deepest_message = 100;

// The JSON library copies and serializes recursively, so a deeply nested message could overflow the stack.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest_message; ++i) {
    const char c = text[i];
    if (in_string && c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
  }
  return depth > deepest_message;
}

}  // namespace

std::expected<Message, Json> parse_message(std::string_view text) {
  const auto refuse = [](const Json& id, Fault fault, std::string_view why) {
    return std::unexpected(error_response(id, fault, why));
  };
  if (is_too_deep(text))
    return refuse({}, Fault::parse, fmt("the message nests deeper than the limit of {}", deepest_message));
  Json message = Json::parse(text, nullptr, false);
  if (message.is_discarded()) return refuse({}, Fault::parse, "the message is not JSON in UTF-8");
  if (!message.is_object()) return refuse({}, Fault::invalid_request, "a message must be one JSON object");

  const Json& id = member(message, {"id"});
  const Json& method = member(message, {"method"});
  if (method.is_null() && (message.contains("result") || message.contains("error"))) return Message{.id = id};
  if (message.contains("id") && !id.is_string() && !id.is_number_integer())
    return refuse({}, Fault::invalid_request, "`id` must be a string or a whole number");
  if (!method.is_string() || method.get_ref<const std::string&>().empty())
    return refuse(id, Fault::invalid_request, "`method` must be a name");
  Message parsed{.method = method.get<std::string>()};
  if (!id.is_null()) parsed.id.emplace(id);
  parsed.params = std::move(message["params"]);
  return parsed;
}

Json notification(std::string_view method, Json params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

Json error_response(const Json& id, Fault fault, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(fault)}, {"message", message}}}};
}

Json response(const Json& id, const std::function<Json()>& work) try {
  Json result = work();
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
} catch (const Cancelled&) {
  throw;
} catch (const Refusal& refusal) {
  return error_response(id, refusal.fault, refusal.what());
} catch (const Error& error) {
  return error_response(id, Fault::failed, error.what());
} catch (const Json::exception& error) {
  return error_response(id, Fault::invalid_params, fmt("the parameters do not fit: {}", error.what()));
} catch (const std::exception& error) {
  return error_response(id, Fault::internal, fmt("internal error, please report it: {}", error.what()));
}

std::string serialized(const Json& message) { return message.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& member(const Json& object, std::initializer_list<std::string_view> keys) {
  static const Json absent;
  const Json* at = &object;
  for (const std::string_view key : keys) {
    const auto found = at->find(key);
    if (found == at->end()) return absent;
    at = &*found;
  }
  return *at;
}

}  // namespace dtplan::server
