#include "server/lsp/rule_links.h"

#include <cstdlib>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "knowledge/rule_pages.h"
#include "server/lsp/uri.h"

namespace dtplan::server::lsp {
namespace {

std::filesystem::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache && *cache == '/') return cache;
  const char* home = std::getenv("HOME");
  if (!home || *home != '/') throw Error("there is no home folder");
  return std::filesystem::path(home) / ".cache";
}

std::string link_to(const knowledge::RulePage& page) try {
  const auto file = cache_folder() / "dtplan" / "rules" / DTPLAN_VERSION / fmt("{}.md", page.id);
  std::error_code shown_by_the_write;
  std::filesystem::create_directories(file.parent_path(), shown_by_the_write);
  if (!is_there(file) || read_file(file) != page.text) write_file_atomically(file, page.text);
  return uri_of_path(file.string());
} catch (const Error&) {
  return std::string(page.link());
}

}  // namespace

std::string rule_link(const std::string& rule) {
  static std::mutex mutex;
  static std::map<std::string, std::string> links;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = links.try_emplace(rule);
  if (const auto* page = is_new ? knowledge::find_rule(rule) : nullptr) entry->second = link_to(*page);
  return entry->second;
}

}  // namespace dtplan::server::lsp
