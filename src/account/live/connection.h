#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "account/live/key_pair.h"

namespace dtplan::account {

// Takes a line for standard error.
using Log = std::function<void(std::string_view)>;

struct Connection {
  std::string name;
  std::string base_url;
  std::string account;
  std::string user;
  std::string role;  // this and the next are case-folded like SQL names; empty for the user's default
  std::string warehouse;

  std::string token_type;  // as the SQL API's header spells it
  std::string token_prefix;
  bool token_is_password = false;
  std::string token;  // empty when `key` signs in
  std::optional<KeyPair> key;
};

struct ConnectionRequest {
  std::string name;         // empty for the default one
  std::string config_file;  // instead of the files in Snowflake's folder
  std::string role;
  std::string warehouse;
};

// Finds a connection as Snowflake CLI does. Throws Error, which says what to set up and never holds a secret.
Connection find_connection(const ConnectionRequest& request, const Log& log);

}  // namespace dtplan::account
