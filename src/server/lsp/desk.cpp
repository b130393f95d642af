#include "server/lsp/desk.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "project/files/paths.h"

namespace dtplan::server::lsp {
namespace {

// The file need not exist.
std::string real_path_of(const std::string& path) {
  std::error_code cause;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, cause);
  return cause ? path : real.string();
}

std::string path_among(const std::set<std::string>& roots, const std::string& spelling) {
  if (std::ranges::any_of(roots, [&](const auto& root) { return project::is_within(spelling, root); })) return spelling;
  const std::string real = real_path_of(spelling);
  for (const std::string& root : roots | std::views::reverse) {
    if (const std::string real_root = real_path_of(root); project::is_within(real, real_root))
      return project::resolve(root, project::below(real, real_root));
  }
  return spelling;
}

Document at_path(Document document, const std::string& path) {
  if (document.text->path() != path)
    document.text = std::make_shared<const SourceFile>(path, std::string(document.text->text()));
  return document;
}

}  // namespace

std::string Desk::open(const std::string& spelling, Document document) {
  close(spelling);
  // A file may be open both directly and through a link, with different texts. The direct one is what the folder's
  // analysis uses, so the other moves back to its link's path.
  const auto rival = std::ranges::find_if(respelt, [&](const auto& entry) { return entry.second == spelling; });
  if (rival != respelt.end()) {
    documents.insert_or_assign(rival->first, at_path(documents.extract(spelling).mapped(), rival->first));
    respelt.erase(rival);
  }
  std::string path = path_among(roots, spelling);
  if (documents.contains(path)) path = spelling;
  if (path != spelling) respelt.emplace(spelling, path);
  documents.insert_or_assign(path, at_path(std::move(document), path));
  return path;
}

void Desk::close(const std::string& spelling) {
  const bool is_anothers = std::ranges::contains(respelt | std::views::values, spelling);
  if (!is_anothers) documents.erase(path_for(spelling));
  respelt.erase(spelling);
}

std::string Desk::path_for(const std::string& spelling) const {
  const auto found = respelt.find(spelling);
  return found == respelt.end() ? spelling : found->second;
}

}  // namespace dtplan::server::lsp
