#include <algorithm>

#include "base/text.h"
#include "render/account/health.h"
#include "render/json.h"

namespace dtplan::render {
namespace {

// Slack takes 50 blocks, and 3000 characters in a section.
constexpr std::size_t most_incidents = 14;
constexpr std::size_t most_slack_lines = 15;
constexpr std::size_t longest_section = 2900;
constexpr std::size_t longest_slack_error = 700;

// Escapes `text` and cuts it to fit a section. The cut is never inside an entity or a UTF-8 character.
std::string slack_escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (result.size() >= longest_section && starts_character(c)) return result + "…";
    if (c == '&' || c == '<' || c == '>') {
      result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;";
    } else {
      result += c;
    }
  }
  return result;
}

// Slack's markup cannot escape `*` or `_`, so names and errors are sent as plain text.
Json plain(std::string_view text) { return {{"type", "plain_text"}, {"text", slack_escaped(text)}, {"emoji", false}}; }
Json section(Json text) { return {{"type", "section"}, {"text", std::move(text)}}; }
Json context(std::string_view text) { return {{"type", "context"}, {"elements", Json::array({plain(text)})}}; }

Json command_block(const account::Advice& advice) {
  if (advice.command.contains('`') || advice.command.size() > longest_slack_error) {
    return section(plain(fmt("{}\nCatch: {}", advice.command, advice.caveat)));
  }
  return section({{"type", "mrkdwn"},
                  {"verbatim", true},
                  {"text", fmt("```{}```\n*Catch:* {}", slack_escaped(advice.command), slack_escaped(advice.caveat))}});
}

void add_incident_blocks(Json& blocks, const account::Incident& incident) {
  std::string text = incident.summary;
  if (!incident.error.empty()) text += "\nError: " + shortened(incident.error, longest_slack_error);
  if (!incident.advice.downstream.empty()) text += "\nHolds up: " + downstream_text(incident.advice);
  blocks.push_back({{"type", "divider"}});
  blocks.push_back(section(plain(text)));
  if (!incident.advice.command.empty()) blocks.push_back(command_block(incident.advice));
}

// Adds `text`, followed by the first few items, one on each line.
template <typename Item, typename Describe>
void add_bullets(Json& blocks, std::string text, std::span<const Item> items, Describe describe) {
  if (items.empty()) return;
  for (const Item& item : items.first(std::min(items.size(), most_slack_lines))) text += "\n• " + describe(item);
  if (items.size() > most_slack_lines) text += "\n…";
  blocks.push_back({{"type", "divider"}});
  blocks.push_back(section(plain(text)));
}

std::string notice_headline(const account::Notice& notice) {
  std::vector<std::string> parts;
  const bool only_audit = notice.opened.size() == 1 && notice.opened.front()->check == account::Check::audit;
  if (only_audit) {
    parts.emplace_back("the audit failed");
  } else if (!notice.opened.empty()) {
    parts.push_back(counted(notice.opened.size(), notice.still_open > 0 ? "new problem" : "problem"));
  }
  if (!notice.recovered.empty()) parts.push_back(fmt("{} recovered", notice.recovered.size()));
  return "Pipeline health: " + (parts.empty() ? std::string(to_string(notice.report.status)) : join(parts, ", "));
}

std::string footer(const account::Notice& notice) {
  std::string text = fmt("dtplan, for {}.", window_text(notice.report));
  if (notice.still_open > 0) text += fmt(" {} from before still open.", counted(notice.still_open, "problem"));
  if (!notice.report.not_checked.empty()) text += fmt(" Not checked: {}.", unchecked_text(notice.report));
  return text;
}

}  // namespace

std::string slack_card(const account::Notice& notice) {
  Json blocks = Json::array();
  blocks.push_back({{"type", "header"}, {"text", plain(notice_headline(notice))}});
  const auto detailed = std::span(notice.opened).first(std::min(notice.opened.size(), most_incidents));
  for (const account::Incident* incident : detailed) add_incident_blocks(blocks, *incident);
  const auto rest = std::span(notice.opened).subspan(detailed.size());
  add_bullets(blocks, fmt("And {} more; `dtplan health --verbose` has the details:", rest.size()), rest,
              [](const account::Incident* incident) { return incident->summary; });
  add_bullets(blocks, "Recovered:", std::span(notice.recovered), recovery_text);
  blocks.push_back(context(footer(notice)));
  return to_text({{"text", notice_headline(notice)}, {"blocks", std::move(blocks)}});
}

}  // namespace dtplan::render
