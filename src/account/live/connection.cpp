#include "account/live/connection.h"

#include <algorithm>

#include "account/live/connection_files.h"
#include "account/live/environment.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/name.h"

namespace dtplan::account {
namespace {

constexpr std::string_view domain = ".snowflakecomputing.";

// A token's form is not documented, but tokens are long. A shorter `password` is a real one, and is never sent.
constexpr std::size_t shortest_token = 32;

[[noreturn]] void refuse(const ConnectionKeys& keys, std::string_view cause) {
  throw Error(fmt("the connection `{}` {}", keys.name(), cause));
}

std::string first_of(const ConnectionKeys& keys, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = keys[name]; !value.empty()) return value;
  }
  return {};
}

bool is_host_name(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.'; });
}

// An identifier, or the host's name if the account's address was pasted.
std::string written_account(const ConnectionKeys& keys) {
  std::string account = keys["account"];
  if (account.empty()) refuse(keys, "has no `account`");
  if (!account.starts_with("https://")) return account;
  account.erase(0, std::string_view("https://").size());
  return account.substr(0, account.find_first_of("/:"));
}

std::string account_of(const ConnectionKeys& keys) {
  std::string account = written_account(keys);
  account.resize(std::min(account.size(), lower(account).find(domain)));
  if (account.empty() || !is_host_name(account))
    refuse(keys, "has an `account` that is not an identifier such as myorg-myaccount");
  // In LOCATOR.REGION the region always has a hyphen. With none, this is SQL's ORGANIZATION.ACCOUNT form.
  const auto parts = split(account, '.');
  if (parts.size() == 2 && !parts[1].contains('-') && parts[1] != "privatelink" && parts[1] != "global") {
    refuse(keys, fmt("has a dot in its `account`, where a connection needs a hyphen; write {}-{}", parts[0], parts[1]));
  }
  return account;
}

// As Snowflake's Python connector builds it. The same locator in another region may be someone else's account.
std::string host_of(const ConnectionKeys& keys, const std::string& account) {
  const std::string region = keys["region"];
  if (!is_host_name(region)) refuse(keys, "has a `region` that is not a region's name, such as eu-west-1");
  const bool has_region = !region.empty() && region != "us-west-2";
  const std::string labels = lower(has_region ? fmt("{}.{}", split(account, '.').front(), region) : account);
  const auto parts = split(labels, '.');
  std::string host = fmt("{}{}{}", labels, domain, parts.size() > 1 && parts[1].starts_with("cn-") ? "cn" : "com");
  if (const std::string written = lower(written_account(keys));
      written.contains(domain) && written != host && written != host + "/") {
    refuse(keys, fmt("has a URL as its `account`, but its account and region lead to a different host, {}; set `host`",
                     host));
  }
  return host;
}

std::string base_url(const ConnectionKeys& keys, const std::string& account) {
  const std::string host = keys["host"].empty() ? host_of(keys, account) : keys["host"];
  const std::string port = keys["port"];
  const std::string protocol = keys["protocol"].empty() ? "https" : lower(keys["protocol"]);
  if (!is_host_name(host))
    refuse(keys, "has a `host` that is not a plain host name; set `protocol` and `port` separately");
  if (!std::ranges::all_of(port, is_digit)) refuse(keys, "has a `port` that is not a number");
  if (protocol != "https" && (protocol != "http" || (host != "localhost" && host != "127.0.0.1"))) {
    refuse(keys, "would send its token unencrypted; `protocol` must be https, except to this machine");
  }
  return fmt("{}://{}{}{}", protocol, host, port.empty() ? "" : ":", port);
}

// The path stays out of the message, since a secret is sometimes pasted in its place.
std::string read_secret_file(const ConnectionKeys& keys, const std::string& path, std::string_view key) {
  try {
    return decode_text(read_file(with_home_expanded(path)));
  } catch (const Error& error) {
    const std::string_view message = error.what();
    refuse(keys, fmt("has a `{}` that cannot be read{}", key, message.substr(message.rfind(':'))));
  }
}

KeyPair key_of(const ConnectionKeys& keys) {
  std::string passphrase = environment_variable("PRIVATE_KEY_PASSPHRASE");
  if (passphrase.empty()) passphrase = first_of(keys, {"private_key_passphrase", "private_key_file_pwd"});
  const std::string path = first_of(keys, {"private_key_file", "private_key_path"});
  if (!path.empty()) return {read_secret_file(keys, path, "private_key_file"), passphrase, path};
  if (keys["private_key_raw"].empty()) refuse(keys, "has no `private_key_file` or `private_key_raw`");
  return {keys["private_key_raw"], passphrase, "private_key_raw"};
}

bool is_token_character(char c) { return c > ' ' && c <= '~'; }

bool may_be_token(std::string_view password) {
  return password.size() >= shortest_token && std::ranges::all_of(password, is_token_character);
}

std::string token_of(const ConnectionKeys& keys, bool may_be_password) {
  std::string token = keys["token"];
  if (const std::string path = keys["token_file_path"]; !path.empty()) {
    token = read_secret_file(keys, path, "token_file_path");
  }
  if (token.empty() && may_be_password) token = keys["password"];
  token = std::string(trim(token));
  if (token.empty()) refuse(keys, "has no `token` or `token_file_path`");
  if (!std::ranges::all_of(token, is_token_character)) {
    refuse(keys, "has a token with a space, a line end or another character that is not allowed in a token");
  }
  return token;
}

void add_workload_identity(const ConnectionKeys& keys, bool has_token, Connection& connection) {
  const std::string provider = upper(keys["workload_identity_provider"]);
  if (provider != "OIDC" && provider != "AWS" && provider != "AZURE" && provider != "GCP") {
    refuse(keys, "needs a `workload_identity_provider` of OIDC, AWS, AZURE or GCP");
  }
  if (!has_token) {
    refuse(keys, "has no `token` or `token_file_path`; dtplan does not ask a cloud for a workload's identity itself");
  }
  connection.token_type = "WORKLOAD_IDENTITY_FEDERATION";
  connection.token_prefix = fmt("WIF.{}.", provider);
  connection.token = token_of(keys, false);
  if (connection.token.starts_with(connection.token_prefix)) connection.token.erase(0, connection.token_prefix.size());
  if (connection.token.empty()) refuse(keys, "has a token with nothing after its prefix");
}

void add_credentials(const ConnectionKeys& keys, Connection& connection) {
  const std::string authenticator = upper(keys["authenticator"]);
  const bool unstated = authenticator.empty() || authenticator == "SNOWFLAKE";
  const bool has_key = !first_of(keys, {"private_key_file", "private_key_path", "private_key_raw"}).empty();
  const bool has_token = !first_of(keys, {"token", "token_file_path"}).empty();
  if (authenticator == "SNOWFLAKE_JWT" || (unstated && has_key)) {
    if (connection.user.empty()) refuse(keys, "has no `user`, which a key pair needs");
    connection.token_type = "KEYPAIR_JWT";
    connection.key = key_of(keys);
  } else if (authenticator == "OAUTH" || authenticator == "PROGRAMMATIC_ACCESS_TOKEN") {
    connection.token_type = authenticator;
    connection.token = token_of(keys, authenticator != "OAUTH");
  } else if (authenticator == "WORKLOAD_IDENTITY") {
    add_workload_identity(keys, has_token, connection);
  } else if (unstated && has_token) {
    connection.token = token_of(keys, false);  // the SQL API can tell which kind it is
  } else if (unstated && may_be_token(trim(keys["password"]))) {
    connection.token_type = "PROGRAMMATIC_ACCESS_TOKEN";
    connection.token = token_of(keys, true);
    connection.token_is_password = true;
  } else {
    refuse(keys,
           fmt("signs in with {}, which Snowflake's SQL API does not take. Set up a key pair (authenticator = "
               "\"SNOWFLAKE_JWT\" and private_key_file), a programmatic access token (authenticator = "
               "\"PROGRAMMATIC_ACCESS_TOKEN\" and token_file_path), or OAuth (authenticator = \"OAUTH\" and token)",
               unstated ? "a password" : authenticator));
  }
}

}  // namespace

Connection find_connection(const ConnectionRequest& request, const Log& log) {
  const ConnectionKeys keys(request, log);
  Connection connection{
      .name = keys.name(),
      .account = account_of(keys),
      .user = keys["user"],
      .role = fold_identifier(request.role.empty() ? keys["role"] : request.role),
      .warehouse = fold_identifier(request.warehouse.empty() ? keys["warehouse"] : request.warehouse)};
  connection.base_url = base_url(keys, connection.account);
  add_credentials(keys, connection);
  return connection;
}

}  // namespace dtplan::account
