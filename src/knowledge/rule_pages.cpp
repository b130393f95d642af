#include "knowledge/rule_pages.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "knowledge/data.h"

namespace dtplan::knowledge {
namespace {

std::string_view between(std::string_view text, std::string_view opening, std::string_view closing) {
  const auto start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return trim(text.substr(0, text.find(closing)));
}

std::vector<RulePage> find_pages() {
  std::vector<RulePage> pages;
  for (const EmbeddedFile& file : rules_folder()) {
    const auto parts = split(file.path, '/');
    if (parts.size() != 3 || parts[0] != "pages") continue;
    pages.push_back({.id = parts[2].substr(0, parts[2].rfind('.')), .group = parts[1], .text = file.text});
  }
  std::ranges::sort(pages, {}, &RulePage::id);
  return pages;
}

}  // namespace

std::string_view RulePage::title() const { return between(text, "# ", "\n"); }

std::string_view RulePage::field(std::string_view key) const {
  return between(text.substr(0, text.find("\n## ")), fmt("\n- {}:", key), "\n");
}

std::string_view RulePage::section(std::string_view heading) const {
  return between(text, fmt("\n## {}\n", heading), "\n## ");
}

std::string RulePage::prose(std::string_view heading) const {
  std::string paragraph(between(section(heading), "", "\n\n"));
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph;
}

std::string_view RulePage::link() const {
  const std::string_view source = field("source");
  return source.starts_with("https://") ? source.substr(0, source.find_first_of(" ,")) : "";
}

std::span<const RulePage> rule_pages() {
  static const std::vector<RulePage> pages = find_pages();
  return pages;
}

const RulePage* find_rule(std::string_view id) {
  const auto pages = rule_pages();
  const auto page = std::ranges::lower_bound(pages, id, {}, &RulePage::id);
  return page != pages.end() && page->id == id ? &*page : nullptr;
}

std::string no_such_rule(std::string_view id) {
  std::vector<std::string> ids;
  for (const RulePage& page : rule_pages()) ids.emplace_back(page.id);
  const auto near = nearest(id, ids);
  return fmt("there is no rule {}; {}", id,
             near.empty() ? "`dtplan rules` lists them" : fmt("did you mean {}?", near.front()));
}

}  // namespace dtplan::knowledge
