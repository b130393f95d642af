#include "render/rule_pages.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "render/json_parts.h"

namespace dtplan::render {

std::string rule_list_text(std::span<const knowledge::RulePage> pages, const Style& style) {
  std::size_t width = 0;
  for (const auto& page : pages) width = std::max(width, page.id.size());
  std::map<std::string_view, std::string> groups;
  for (const auto& page : pages)
    groups[page.group] += fmt("  {:<{}}  {:<7}  {}\n", page.id, width, page.field("severity"), page.title());
  std::string text;
  for (const auto& [group, lines] : groups) text += fmt("{}\n{}\n", style.paint(Tone::strong, group), lines);
  return text + "`dtplan rules ID` shows a rule's page.\n";
}

std::string rule_page_text(const knowledge::RulePage& page, const Style& style) {
  std::string text;
  bool in_code = false;
  for (const std::string_view line : split(trim(page.text), '\n')) {
    if (line.starts_with("```")) {
      in_code = !in_code;
      if (const auto path = line.find(' '); path != std::string_view::npos)
        text += style.paint(Tone::faint, fmt("  In{}:", line.substr(path))) + '\n';
    } else if (in_code) {
      text += fmt("    {}\n", line);
    } else if (line.starts_with("# ")) {
      text += style.paint(Tone::strong, fmt("{}: {}", page.id, line.substr(2))) + '\n';
    } else {
      text += (line.starts_with("## ") ? style.paint(Tone::strong, line.substr(3)) : std::string(line)) + '\n';
    }
  }
  return text;
}

std::string rule_pages_json(std::span<const knowledge::RulePage> pages) {
  Json rules = Json::array();
  for (const auto& page : pages) {
    Json& rule = rules.emplace_back(Json{{"id", page.id}, {"group", page.group}, {"title", page.title()}});
    for (const char* key :
         {"severity", "harm", "class", "construct", "basis", "source", "checked", "message", "insight"})
      rule[key] = text_or_null(page.field(key));
    for (const auto& [key, heading] : {std::pair("why", "Why"),
                                       {"instead", "Instead"},
                                       {"catch", "Catch"},
                                       {"flagged", "Flagged"},
                                       {"near_miss", "Near miss"}}) {
      rule[key] = text_or_null(page.section(heading));
    }
  }
  return to_text({{"schema_version", schema_version}, {"rules", std::move(rules)}});
}

}  // namespace dtplan::render
