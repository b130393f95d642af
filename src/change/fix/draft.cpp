#include "change/fix/draft.h"

#include <algorithm>
#include <ranges>

namespace dtplan::change {
namespace {

void add_new(std::vector<std::string>& to, const std::vector<std::string>& from) {
  for (const std::string& text : from) {
    if (!std::ranges::contains(to, text)) to.push_back(text);
  }
}

}  // namespace

Draft::Key Draft::key_of(const SourceFile* file) const {
  const auto copy = copies_.find(file);
  return copy != copies_.end() ? copy->second : Key{file->path(), std::nullopt};
}

void Draft::detach(const analysis::Analysis& analysis, const project::Script& script) {
  const auto& projects = analysis.compilation->repository.projects;
  for (std::size_t i = 0; i < projects.size(); ++i) {
    const auto& scripts = projects[i].scripts;
    if (std::less()(&script, scripts.data()) || !std::less()(&script, scripts.data() + scripts.size())) continue;
    Document& document =
        documents_[{script.file->path(), analysis::ScriptId{i, static_cast<std::size_t>(&script - scripts.data())}}];
    if (!document.original)
      document.original = std::make_shared<const SourceFile>(script.file->path(), std::string(script.sql.text()));
  }
}

void Draft::Document::apply(std::span<Fix> later) {
  std::vector<std::uint32_t> starts;  // where each earlier fix starts in the current text
  std::uint32_t growth = 0;           // bytes added so far; if negative it wraps around, and the sums are still right
  std::vector<std::uint32_t> growths = {0};
  for (const Fix& fix : fixes) {
    starts.push_back(fix.span.begin + growth);
    growths.push_back(growth += static_cast<std::uint32_t>(fix.text.size()) - (fix.span.end - fix.span.begin));
  }
  for (Fix& fix : later | std::views::reverse) {
    const auto passed = static_cast<std::size_t>(std::ranges::upper_bound(starts, fix.span.begin) - starts.begin());
    const bool is_inside = passed > 0 && fix.span.begin < fixes[passed - 1].span.end + growths[passed];
    if (!is_inside) {
      fix.file = original;
      fix.span = {original.get(), fix.span.begin - growths[passed], fix.span.end - growths[passed]};
      fixes.push_back(std::move(fix));
      continue;
    }
    Fix& earlier = fixes[passed - 1];
    earlier.text.replace(fix.span.begin - starts[passed - 1], fix.span.end - fix.span.begin, fix.text);
    add_new(earlier.summaries, fix.summaries);
    add_new(earlier.caveats, fix.caveats);
    earlier.safe &= fix.safe;
    earlier.mends.merge(fix.mends);
    earlier.attempts.append_range(fix.attempts);
    earlier.makes.merge(fix.makes);
    earlier.names.merge(fix.names);
    if (fix.base) std::tie(earlier.base, earlier.base_as_written) = std::tie(fix.base, fix.base_as_written);
  }
  std::ranges::sort(fixes, {}, [](const Fix& fix) { return fix.span.begin; });
}

void Draft::apply(std::vector<Fix> fixes) {
  std::map<Key, std::vector<Fix>> by_document;
  for (Fix& fix : fixes) by_document[key_of(fix.span.file)].push_back(std::move(fix));
  for (auto& [key, own] : by_document) {
    Document& document = documents_[key];
    if (!document.original)
      document.original = std::make_shared<const SourceFile>(key.first, std::string(own.front().span.file->text()));
    std::ranges::sort(own, {}, [](const Fix& fix) { return fix.span.begin; });
    document.apply(own);
  }
}

void Draft::withdraw(const std::function<bool(const Fix&)>& is_futile) {
  for (auto& [key, document] : documents_) std::erase_if(document.fixes, is_futile);
}

analysis::Overlay Draft::overlay() {
  analysis::Overlay overlay;
  copies_.clear();
  for (auto& [key, document] : documents_) {
    const auto& [path, script] = key;
    std::string text = document.text();
    if (!script) {
      overlay.files[path] = std::move(text);
      continue;
    }
    if (!document.copy || document.copy->text() != text)
      document.copy = std::make_shared<const SourceFile>(path, std::move(text));
    copies_[document.copy.get()] = key;
    overlay.scripts.replaced[*script] = document.copy;
  }
  return overlay;
}

std::vector<Fix> Draft::fixes() const {
  std::vector<Fix> all;
  for (const auto& [key, document] : documents_) all.append_range(document.fixes);
  return all;
}

}  // namespace dtplan::change
