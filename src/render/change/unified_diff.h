#pragma once

#include "change/fix/fixes.h"
#include "render/terminal.h"

namespace dtplan::render {

// Patches in the form that `git apply` and `patch -p1` take. Each applies to what the earlier ones leave.
class Patches {
 public:
  explicit Patches(std::span<const change::Fix> fixes);

  std::string next(std::span<const change::Fix* const> fixes, const Style& style);

  // Whether a patch so far has stars for a value that may be a secret. Such a patch does not apply.
  bool hides_secret() const { return hides_secret_; }

 private:
  // The text of a fix, or a line or less of the text between fixes.
  struct Piece {
    std::string_view text;
    std::size_t line = 0;  // in the file as it was read
    const change::Fix* fix = nullptr;
  };

  struct File {
    std::vector<Piece> pieces;
    std::map<std::size_t, std::size_t> growth;  // lines added by each changed piece; a negative count wraps round
  };

  std::string patch_file(File& file, std::span<const std::size_t> changed, const Style& style);

  std::map<const SourceFile*, File> files_;
  std::map<const change::Fix*, std::size_t> places_;  // the index of each fix in File::pieces
  bool hides_secret_ = false;
};

}  // namespace dtplan::render
