#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.h"
#include "change/baseline/fingerprint.h"
#include "knowledge/rule_pages.h"
#include "render/change/summary.h"
#include "render/json_parts.h"

// SARIF 2.1.0: https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html
namespace dtplan::render {
namespace {

// GitHub's code scanning refuses the whole log if it has more results than this.
constexpr std::size_t most_sarif_results = 25'000;

using FixesByTable = std::map<std::string_view, std::vector<const change::Fix*>>;

Json object_with(const char* key, Json value) {
  Json object;
  object[key] = std::move(value);
  return object;
}

// Escapes braces and square brackets, which SARIF reads as arguments and links.
Json message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return object_with("text", escaped);
}

Json artifact(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const bool is_plain = is_letter(c) || is_digit(c) || std::string_view("/-._~").contains(c);
    uri += is_plain ? std::string(1, c) : fmt("%{:02X}", static_cast<unsigned>(static_cast<unsigned char>(c)));
  }
  return object_with("uri", uri);
}

Json region(const Span& span) {
  const Position start = span.file->position(span.begin);
  const Position end = span.file->position(span.end);
  return {{"startLine", start.line}, {"startColumn", start.column}, {"endLine", end.line}, {"endColumn", end.column}};
}

Json location(const Span& span, std::string_view text = {}) {
  Json object =
      object_with("physicalLocation", {{"artifactLocation", artifact(span.file->path())}, {"region", region(span)}});
  if (!text.empty()) object["message"] = message(text);
  return object;
}

Json rule_json(const std::string& id) {
  Json rule = object_with("id", id);
  const knowledge::RulePage* page = knowledge::find_rule(id);
  if (!page) return rule;
  std::string markdown = fmt("{}\n\n**Instead**\n\n{}", page->section("Why"), page->section("Instead"));
  if (!page->section("Catch").empty()) markdown += fmt("\n\n**Catch**\n\n{}", page->section("Catch"));
  rule["shortDescription"] = object_with("text", page->title());
  rule["fullDescription"] = object_with("text", page->prose("Why"));
  rule["help"] = {{"text", trim(fmt("{} {}", page->prose("Instead"), page->prose("Catch")))}, {"markdown", markdown}};
  if (!page->link().empty()) rule["helpUri"] = page->link();
  rule["defaultConfiguration"] =
      object_with("level", page->field("severity").substr(0, page->field("severity").find(' ')));
  rule["properties"] = object_with("tags", Json::array({page->group}));
  return rule;
}

void add_trail(Json& result, const Finding& finding) {
  Json related = Json::array();
  Json steps = Json::array();
  for (const auto* labels : {&finding.trail, &finding.also}) {
    for (const Label& label : *labels) {
      if (!label.span) continue;
      if (labels == &finding.trail) steps.push_back(object_with("location", location(label.span, label.text)));
      related.push_back(location(label.span, label.text));
      related.back()["id"] = related.size();
    }
  }
  if (!related.empty()) result["relatedLocations"] = std::move(related);
  if (steps.empty() || !finding.span) return;
  steps.push_back(object_with("location", location(finding.span, finding.message)));
  result["codeFlows"] =
      Json::array({object_with("threadFlows", Json::array({object_with("locations", std::move(steps))}))});
}

// All verified edits to the finding's table form one fix, since a rewrite and a new REFRESH_MODE may need each other.
void add_fix(Json& result, const Finding& finding, const FixesByTable& all) {
  const auto found = all.find(finding.object);
  if (found == all.end() || std::ranges::none_of(found->second, [&](const change::Fix* fix) {
        return fix->mends.contains({finding.object, finding.rule});
      }))
    return;
  std::map<std::string, Json> replacements;
  std::vector<std::string> said;
  bool safe = true;
  for (const change::Fix* fix : found->second) {
    if (fix->delivery != change::Fix::Delivery::in_place) continue;
    replacements[fix->file->path()].push_back(
        {{"deletedRegion", region(fix->span)}, {"insertedContent", object_with("text", fix->text)}});
    said.append_range(fix->summaries);
    said.append_range(fix->caveats);
    safe &= fix->safe;
  }
  Json changes = Json::array();
  for (auto& [path, list] : replacements)
    changes.push_back({{"artifactLocation", artifact(path)}, {"replacements", std::move(list)}});
  if (changes.empty()) return;
  result["fixes"] = Json::array({Json{{"description", message(join(said, "; "))},
                                      {"artifactChanges", std::move(changes)},
                                      {"properties", object_with("safe", safe)}}});
}

// The path to give a finding that has no place, since GitHub's code scanning refuses a result without one.
std::string fallback_path(const analysis::Analysis& analysis) {
  if (!analysis.settings.file.empty()) return std::filesystem::proximate(analysis.settings.file).string();
  return analysis.projects.empty() ? "." : analysis.projects.front().root;
}

Json result_json(const Review& review, const Finding& finding, std::size_t rule_index, const std::string& fingerprint) {
  Json result = {{"ruleId", finding.rule},
                 {"ruleIndex", rule_index},
                 {"level", to_string(finding.severity)},
                 {"message", message(finding.message)}};
  result["locations"] = Json::array(
      {finding.span ? location(finding.span)
                    : object_with("physicalLocation", {{"artifactLocation", artifact(fallback_path(review.analysis))},
                                                       {"region", object_with("startLine", 1)}})});
  if (!finding.object.empty())
    result["locations"][0]["logicalLocations"] = Json::array({object_with("fullyQualifiedName", finding.object)});
  add_trail(result, finding);
  // GitHub's code scanning reads only primaryLocationLineHash.
  result["partialFingerprints"] = {{"dtplan/v1", fingerprint}, {"primaryLocationLineHash", fingerprint}};
  if (review.diff) result["baselineState"] = "new";
  result["properties"] = {
      {"confidence", to_string(finding.confidence)}, {"affected", finding.affected}, {"help", finding.help}};
  if (!finding.source.empty()) result["properties"]["helpUri"] = finding.source;
  return result;
}

// The indexes of the gravest findings that fit, in their own order.
std::vector<std::size_t> results_that_fit(std::span<const Finding> findings) {
  std::vector<std::size_t> kept(findings.size());
  std::iota(kept.begin(), kept.end(), std::size_t{0});
  if (kept.size() <= most_sarif_results) return kept;
  std::ranges::stable_sort(kept, {},
                           [&](std::size_t i) { return std::pair(findings[i].severity, findings[i].confidence); });
  kept.resize(most_sarif_results);
  std::ranges::sort(kept);
  return kept;
}

// A rule has only one help link, so it points to a tool's docs only if all the rule's findings are about that tool.
void link_to_tools(std::span<const Finding> findings, Json& rules) {
  std::map<std::string_view, std::set<std::string_view>> sources;
  for (const Finding& finding : findings) sources[finding.rule].insert(finding.source);
  for (Json& rule : rules) {
    const auto& links = sources.at(rule["id"].get<std::string>());
    if (links.size() == 1 && !links.begin()->empty()) rule["helpUri"] = *links.begin();
  }
}

Json invocation_that_left_out(std::size_t count) {
  const std::string text = fmt("{} left out, starting with the least severe: code scanning takes at most {} results",
                               counted(count, "finding"), most_sarif_results);
  return {{"executionSuccessful", true},
          {"toolExecutionNotifications", Json::array({Json{{"level", "warning"}, {"message", message(text)}}})}};
}

}  // namespace

std::string review_sarif(const Review& review, std::string_view version) {
  FixesByTable fixes;
  // A SARIF fix covers one table, so rewrites that also need edits to other objects are left out.
  std::set<change::TableKey> named;
  for (const change::Fix& fix : review.fixes) named.insert_range(fix.names);
  std::set<std::string_view> entangled;
  for (const change::Fix& fix : review.fixes) {
    if (!fix.names.empty() || named.contains(fix.subject)) entangled.insert(fix.object);
  }
  for (const change::Fix& fix : review.fixes) {
    for (const auto& [table, rule] : fix.mends) {
      if (entangled.contains(table)) continue;
      if (auto& list = fixes[table]; list.empty() || list.back() != &fix) list.push_back(&fix);
    }
  }
  std::map<std::string, std::size_t> rule_indexes;
  Json rules = Json::array();
  Json results = Json::array();
  const std::vector<std::string> fingerprints = change::numbered_fingerprints(review.findings);
  for (const std::size_t i : results_that_fit(review.findings)) {
    const Finding& finding = review.findings[i];
    const auto [entry, is_new] = rule_indexes.try_emplace(finding.rule, rules.size());
    if (is_new) rules.push_back(rule_json(finding.rule));
    results.push_back(result_json(review, finding, entry->second, fingerprints[i]));
    add_fix(results.back(), finding, fixes);
  }
  link_to_tools(review.findings, rules);
  Json run = {
      {"tool", object_with("driver", {{"name", "dtplan"}, {"semanticVersion", version}, {"rules", std::move(rules)}})},
      {"columnKind", "unicodeCodePoints"},
      {"newlineSequences", Json::array({"\r\n", "\n", "\r"})},
      {"properties", {{"summary", headline(review)}, {"coverage", to_json(review.analysis.coverage)}}},
      {"results", std::move(results)}};
  if (review.findings.size() > most_sarif_results)
    run["invocations"] = Json::array({invocation_that_left_out(review.findings.size() - most_sarif_results)});
  return to_text(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", Json::array({std::move(run)})}});
}

}  // namespace dtplan::render
