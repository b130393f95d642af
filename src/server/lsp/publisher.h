#pragma once

#include "server/lsp/diagnostics.h"

namespace dtplan::server::lsp {

// Sends a file's diagnostics when they differ from what the editor has, and once for each version of an open file.
class Publisher {
 public:
  struct Notice {
    std::string uri;
    std::string text;  // the serialized message: slow to build, but quick to compare
  };
  using Messages = std::map<std::string, Notice>;  // by absolute path

  explicit Publisher(const Client& client) : client_(client) {}

  // An open file with no diagnostics gets a message with an empty list.
  static Messages messages_for(Diagnostics diagnostics, const Documents& documents);

  void publish_one(const std::string& path, Notice message);

  // Also clears the diagnostics of files not in `messages`. Open files are sent last, so a client that has an open
  // file's diagnostics already has those of the closed files.
  void publish_all(Messages messages, const Documents& documents);

  // Makes the file's next message be sent even if it is unchanged.
  void forget(const std::string& path);

 private:
  const Client& client_;
  Messages sent_;
};

}  // namespace dtplan::server::lsp
