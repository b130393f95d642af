#include "account/live/connection_files.h"

#include <filesystem>

#include "account/live/environment.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "settings/entry.h"

namespace dtplan::account {
namespace {

namespace fs = std::filesystem;

using Connections = std::map<std::string, std::map<std::string, std::string>>;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path snowflake_folder() {
  if (const std::string folder = environment_variable("SNOWFLAKE_HOME"); !folder.empty()) {
    return with_home_expanded(folder);
  }
  const fs::path home = environment_variable("HOME");
  if (is_there(home / ".snowflake")) return home / ".snowflake";
  if (const fs::path mac = home / "Library/Application Support/snowflake"; is_there(mac)) return mac;
  const fs::path configuration = environment_variable("XDG_CONFIG_HOME");
  return (configuration.empty() ? home / ".config" : configuration) / "snowflake";
}

std::vector<settings::Entry> entries_of(const fs::path& file, const Log& log) {
  const std::string text = decode_file(read_file(file), file.string());
  if ((fs::status(file).permissions() & (fs::perms::group_read | fs::perms::others_read)) != fs::perms::none) {
    log(fmt("warning: other users can read {}; run chmod 600 on it", file.string()));
  }
  try {
    return settings::read_toml(text, file.string());
  } catch (const Error& error) {
    // The parser's message is left out, because it may quote a secret.
    const std::string_view message = error.what();
    throw Error(std::string(message.substr(0, message.find(". ", file.string().size()))));
  }
}

// `depth` is 0 for [NAME], and 1 for [connections.NAME].
Connections connections_in(const std::vector<settings::Entry>& entries, std::size_t depth) {
  Connections connections;
  for (const settings::Entry& entry : entries) {
    if (entry.path.size() <= depth || (depth == 1 && entry.path.front() != "connections")) continue;
    if (entry.path.size() == depth + 2) connections[entry.path[depth]][lower(entry.path.back())] = entry.value;
    if (entry.path.size() == depth + 1 && entry.kind == settings::Entry::Kind::empty_table) {
      connections.try_emplace(entry.path[depth]);
    }
  }
  return connections;
}

std::string default_name(const std::vector<settings::Entry>& configuration) {
  if (std::string name = environment_variable("SNOWFLAKE_DEFAULT_CONNECTION_NAME"); !name.empty()) return name;
  for (const settings::Entry& entry : configuration) {
    if (entry.path.size() == 1 && entry.path.front() == "default_connection_name") return entry.value;
  }
  return "default";
}

}  // namespace

std::string with_home_expanded(const std::string& path) {
  return path.starts_with("~/") ? environment_variable("HOME") + path.substr(1) : path;
}

ConnectionKeys::ConnectionKeys(const ConnectionRequest& request, const Log& log) {
  const bool chosen = !request.config_file.empty();
  fs::path file = chosen ? fs::path(request.config_file) : snowflake_folder() / "config.toml";
  const auto configuration = chosen || is_there(file) ? entries_of(file, log) : std::vector<settings::Entry>();
  name_ = request.name.empty() ? default_name(configuration) : request.name;

  Connections connections = connections_in(configuration, 1);
  if (chosen && connections.empty()) connections = connections_in(configuration, 0);
  if (const fs::path other = file.parent_path() / "connections.toml"; !chosen && is_there(other)) {
    file = other;
    connections = connections_in(entries_of(file, log), 0);
  }
  if (const auto found = connections.find(name_); found != connections.end()) {
    from_file_ = found->second;
    return;
  }
  // If no file defines a connection, as in CI, SNOWFLAKE_ACCOUNT and the like are the default connection.
  if (connections.empty() && name_ == "default" && !environment_variable("SNOWFLAKE_ACCOUNT").empty()) return;
  std::vector<std::string> names;
  for (const auto& [name, keys] : connections) names.push_back(name);
  if (!names.empty()) throw Error(fmt("{} has no connection `{}`; it has {}", file.string(), name_, join(names, ", ")));
  throw Error(
      fmt("there is no connection `{}`: {} has no connections.toml or config.toml that defines one. Add it "
          "there, or set SNOWFLAKE_ACCOUNT and the other variables and use the connection `default`",
          name_, file.parent_path().string()));
}

std::string ConnectionKeys::operator[](const std::string& key) const {
  std::string value = environment_variable(upper(fmt("SNOWFLAKE_CONNECTIONS_{}_{}", name_, key)));
  if (value.empty() && from_file_.contains(key)) value = from_file_.at(key);
  // Snowflake CLI ignores SNOWFLAKE_REGION. If it is set for another tool, it must not change the account's host.
  if (key == "region" && from_file_.contains("account")) return value;
  return value.empty() ? environment_variable(upper("SNOWFLAKE_" + key)) : value;
}

}  // namespace dtplan::account
