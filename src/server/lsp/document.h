#pragma once

#include <map>
#include <memory>

#include "base/source.h"
#include "server/rpc/message.h"

namespace dtplan::server::lsp {

// A file that is open in the editor. An edit makes a new one.
struct Document {
  std::string uri;  // as the client spells it
  std::int64_t version = 0;
  std::shared_ptr<const SourceFile> text;  // its path is absolute
};

using Documents = std::map<std::string, Document, std::less<>>;  // by absolute path

// The protocol counts lines from 0, and columns in UTF-16 units. A position past the end of a line is that end.
std::uint32_t offset_at(const SourceFile& file, const Json& position);

// The file with the `contentChanges` of a didChange notification applied.
std::shared_ptr<const SourceFile> changed(const std::shared_ptr<const SourceFile>& file, const Json& changes);

}  // namespace dtplan::server::lsp
