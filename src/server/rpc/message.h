#pragma once

#include <expected>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

// JSON-RPC 2.0, on which both protocols stand.
namespace dtplan::server {

using Json = nlohmann::json;

// Takes one whole message, as text. It may be called from several threads.
using Send = std::function<void(const std::string&)>;

// The first five are JSON-RPC's, and the others the Language Server Protocol's.
enum class Fault {
  parse = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  internal = -32603,
  not_initialized = -32002,
  cancelled = -32800,
  content_modified = -32801,
  failed = -32803,
};

class Refusal : public Error {
 public:
  Refusal(Fault given, const std::string& message) : Error(message), fault(given) {}

  Fault fault;
};

struct Message {
  std::optional<Json> id;  // null in a notification
  std::string method;      // empty in a response
  Json params;
};

// The error is the response to send.
std::expected<Message, Json> parse_message(std::string_view text);

Json notification(std::string_view method, Json params);
Json error_response(const Json& id, Fault fault, std::string_view message);

// The response with what `work` gives, or with the error that it throws. Only Cancelled passes through.
Json response(const Json& id, const std::function<Json()>& work);

// On one line.
std::string serialized(const Json& message);

// What lies under the keys, or null if anything on the way is missing.
const Json& member(const Json& object, std::initializer_list<std::string_view> keys);

}  // namespace dtplan::server
