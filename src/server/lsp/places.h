#pragma once

#include "base/text_change.h"
#include "server/lsp/document.h"

namespace dtplan::server::lsp {

// Converts spans to the editor's positions. If a file was edited after it was analysed, its spans shift with the edits.
// It caches files by address, so it must not outlive them.
class Places {
 public:
  explicit Places(const Documents& documents);

  std::string path_of(const SourceFile& file) const;  // absolute
  std::string uri_of(const std::string& path) const;
  Json version_of(const std::string& path) const;  // null unless the file is open

  Json range(const Span& span);
  Json location(const Span& span);

  // The reverse: converts an editor's range to a span of `file`.
  Span span_at(const SourceFile& file, const Json& start, const Json& end);

 private:
  struct Shown {
    std::string uri;
    const SourceFile* text = nullptr;
    std::optional<TextChange> change;  // from the span's file to `text`
    std::vector<std::uint32_t> wide;   // the offsets of characters that take two UTF-16 units
  };

  const Shown& shown(const SourceFile& file);

  const Documents& documents_;
  std::string working_folder_;
  std::map<const SourceFile*, Shown> known_;
};

}  // namespace dtplan::server::lsp
