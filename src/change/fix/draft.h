#pragma once

#include <map>

#include "analysis/overlay.h"
#include "change/compare/side.h"
#include "change/fix/fixes.h"

namespace dtplan::change {

// A project with fixes made in memory.
class Draft {
 public:
  // From now on the script is read from a copy of its rendered text, which can be edited like a file.
  void detach(const analysis::Analysis& analysis, const project::Script& script);
  bool is_detached(const SourceFile* file) const { return copies_.contains(file); }

  // Adds fixes. Their spans point into the text of the latest overlay, which already has the earlier fixes.
  void apply(std::vector<Fix> fixes);

  void withdraw(const std::function<bool(const Fix&)>& is_futile);

  // The edited texts, as an overlay to pass to `analysis::trial`.
  analysis::Overlay overlay();

  // One fix for each changed definition. Its span points into the original text.
  std::vector<Fix> fixes() const;

 private:
  using Key = std::pair<std::string, std::optional<analysis::ScriptId>>;  // the path, and which detached script

  struct Document {
    std::shared_ptr<const SourceFile> original;
    std::shared_ptr<const SourceFile> copy;  // a detached script as last analysed
    std::vector<Fix> fixes;                  // sorted by position

    std::string text() const { return fixes.empty() ? std::string(original->text()) : fixed_text(fixes); }
    void apply(std::span<Fix> later);
  };

  Key key_of(const SourceFile* file) const;

  std::map<Key, Document> documents_;
  std::map<const SourceFile*, Key> copies_;
};

}  // namespace dtplan::change
