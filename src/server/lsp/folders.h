#pragma once

#include "server/lsp/desk.h"
#include "server/lsp/features.h"
#include "server/lsp/folder.h"
#include "server/lsp/publisher.h"

namespace dtplan::server::lsp {

// The analyses of all open folders and files. Not thread-safe.
class Folders {
 public:
  using Neighbourhoods = std::map<std::string, std::shared_ptr<const analysis::Neighbourhoods>>;  // by root

  // `home` becomes the working directory, so that messages name files as `check` does there. It may be empty.
  Folders(analysis::Request request, const Client& client, std::string home);

  // Enters `home`, or its nearest existing parent if it was deleted or moved. If the working directory changes or was
  // recreated, drops every analysis and returns true.
  bool keep_working_folder();

  // Brings each folder up to date. May throw Cancelled; the next call then carries on from there.
  void refresh(const Desk& desk);

  std::size_t changes() const { return changes_; }  // grows with each new analysis
  Neighbourhoods neighbourhoods() const;
  Diagnostics diagnostics(const Desk& desk) const;

  bool can_answer_at_once(const Feature& feature, const Json& params, const Desk& desk);
  Json answer(const Feature& feature, const Json& params, const Desk& desk);

 private:
  void refresh(const std::string& root, const Desk& desk);
  Folder* folder_of(const std::string& path);

  const analysis::Request request_;
  const Client& client_;
  std::string home_;
  std::string working_folder_;
  std::map<std::string, Folder> folders_;
  std::size_t changes_ = 0;
};

}  // namespace dtplan::server::lsp
