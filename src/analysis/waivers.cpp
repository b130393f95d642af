#include "analysis/waivers.h"

#include <algorithm>
#include <expected>
#include <map>
#include <set>

#include "base/text.h"
#include "knowledge/rule_pages.h"

namespace dtplan::analysis {
namespace {

struct Waiver {
  const sql::Directive* comment = nullptr;
  std::string rule;
  bool used = false;
};

std::expected<std::vector<std::string>, std::string> waived_rules(std::string_view text) {
  constexpr std::string_view verb = "allow ";
  if (!equal_ignoring_case(text.substr(0, verb.size()), verb))
    return std::unexpected("expected `dtplan: allow RULE: the reason`");
  const auto colon = text.find(':');
  if (colon == std::string_view::npos || trim(text.substr(colon + 1)).empty()) {
    return std::unexpected("it gives no reason; write one after the rule and a colon");
  }
  std::vector<std::string> rules;
  for (const std::string_view written : split(text.substr(verb.size(), colon - verb.size()), ',')) {
    rules.push_back(lower(trim(written)));
    if (!knowledge::find_rule(rules.back())) return std::unexpected(knowledge::no_such_rule(rules.back()));
  }
  return rules;
}

int line_of(const Span& span, std::uint32_t offset) { return span.file->position(offset).line; }

// Indexes waivers by line and by statement, so that a finding is not compared with every waiver.
class Waivers {
 public:
  void add(const sql::Directive& comment, const std::string& rule, bool covers_next_line) {
    const std::size_t index = all_.size();
    all_.push_back({&comment, rule});
    if (covers_next_line)
      by_line_.emplace(Key{rule, comment.span.file, line_of(comment.span, comment.span.end) + 1}, index);
    if (comment.statement) by_statement_.emplace(Key{rule, comment.statement.file, comment.statement.begin}, index);
  }

  bool cover(const Finding& finding) {
    bool covered = false;
    const auto use = [&](const Index& index, const Key& key) {
      for (auto [entry, end] = index.equal_range(key); entry != end; ++entry) covered = all_[entry->second].used = true;
    };
    if (finding.statement) use(by_statement_, {finding.rule, finding.statement.file, finding.statement.begin});
    if (!finding.span) return covered;
    use(by_line_, {finding.rule, finding.span.file, line_of(finding.span, finding.span.begin)});

    // A table's finding may be located in a view that the table reads. A waiver on that view covers it too.
    const auto after = by_statement_.upper_bound({finding.rule, finding.span.file, finding.span.begin});
    if (after == by_statement_.begin()) return covered;
    const auto& [key, index] = *std::prev(after);
    if (all_[index].rule == finding.rule && all_[index].comment->statement.contains(finding.span))
      use(by_statement_, key);
    return covered;
  }

  const std::vector<Waiver>& all() const { return all_; }

 private:
  using Key = std::tuple<std::string, const SourceFile*, std::int64_t>;
  using Index = std::multimap<Key, std::size_t>;

  std::vector<Waiver> all_;
  Index by_line_;
  Index by_statement_;
};

}  // namespace

void apply_waivers(std::span<const catalog::ParsedScript> scripts, std::vector<Finding>& findings) {
  if (std::ranges::all_of(scripts, [](const auto& script) { return script.parsed->directives.empty(); })) return;
  std::set<std::pair<std::string_view, decltype(place_key({}))>> needed;
  for (const Finding& finding : findings) needed.emplace(finding.rule, place_key(finding.statement));
  Waivers waivers;
  std::vector<Finding> faults;
  for (const catalog::ParsedScript& script : scripts) {
    for (const sql::Directive& comment : script.parsed->directives) {
      if (!comment.span) continue;
      const auto rules = waived_rules(comment.text);
      if (!rules)
        faults.push_back(
            {.rule = "waiver-invalid", .message = "this waiver has no effect: " + rules.error(), .span = comment.span});
      for (const std::string& rule : rules.value_or(std::vector<std::string>())) {
        // A comment that ends a statement's line is for that statement, if the statement needs it.
        const bool is_for_own_line = !comment.starts_line && needed.contains({rule, place_key(comment.statement)});
        waivers.add(comment, rule, !is_for_own_line);
      }
    }
  }
  if (!waivers.all().empty()) std::erase_if(findings, [&](const Finding& finding) { return waivers.cover(finding); });

  // A comment in a macro or a loop is rendered many times, and one use is enough.
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> seen;
  for (const bool used : {true, false}) {
    for (const Waiver& waiver : waivers.all()) {
      const Span span = waiver.comment->span;
      if (waiver.used != used || !seen.emplace(span.file, span.begin, waiver.rule).second || used) continue;
      if (knowledge::find_rule(waiver.rule)->group == "change") continue;  // only `diff` can use it
      faults.push_back({.rule = "waiver-unused",
                        .severity = Severity::note,
                        .message = fmt("nothing here needs the waiver of {}", waiver.rule),
                        .span = span});
    }
  }
  findings.append_range(faults);
}

}  // namespace dtplan::analysis
