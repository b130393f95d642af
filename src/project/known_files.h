#pragma once

#include "base/flat_containers.h"
#include "base/source.h"

namespace dtplan::project {

// The files from an earlier analysis. A file with the same path and text reuses its SourceFile, so that spans into it
// stay valid in the new analysis.
class KnownFiles {
 public:
  explicit KnownFiles(const SourceFiles& files);

  std::shared_ptr<const SourceFile> find(std::string_view path, std::string_view text) const;  // or null
  const std::shared_ptr<const SourceFile>& standard_input() const { return standard_input_; }  // or null

 private:
  FlatMap<std::pair<std::string_view, std::string_view>, std::shared_ptr<const SourceFile>> by_content_;
  std::shared_ptr<const SourceFile> standard_input_;
};

}  // namespace dtplan::project
