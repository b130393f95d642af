#pragma once

#include "server/rpc/message.h"

namespace dtplan::server::lsp {

// The editor at the other end. Any thread may send.
class Client {
 public:
  enum class Urgency { error = 1, warning, info, log };

  explicit Client(Send send) : send_(std::move(send)) {}

  Json capabilities;  // set once, before another thread runs

  // Whether it declared a capability such as {"workspace", "codeLens", "refreshSupport"}.
  bool can(std::initializer_list<std::string_view> keys) const { return member(capabilities, keys) == true; }

  void send(const Json& message) const { send_(serialized(message)); }
  void send_text(const std::string& message) const { send_(message); }
  void show(Urgency urgency, std::string_view message) const;
  void ask(std::string_view method, Json params) const;  // sends a request and ignores the response

 private:
  Send send_;
};

}  // namespace dtplan::server::lsp
