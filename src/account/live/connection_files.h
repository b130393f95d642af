#pragma once

#include <map>
#include <string>

#include "account/live/connection.h"

namespace dtplan::account {

// One connection's keys, from Snowflake CLI's files and the environment.
class ConnectionKeys {
 public:
  ConnectionKeys(const ConnectionRequest& request, const Log& log);  // throws Error

  const std::string& name() const { return name_; }

  // The value of a lower-case key, from the source that takes precedence. Empty when nothing sets it.
  std::string operator[](const std::string& key) const;

 private:
  std::string name_;
  std::map<std::string, std::string> from_file_;
};

std::string with_home_expanded(const std::string& path);

}  // namespace dtplan::account
