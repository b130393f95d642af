#include "change/baseline/fingerprint.h"

#include <deque>
#include <map>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

constexpr std::size_t most_bytes_read = 2000;
constexpr std::size_t most_words_used = 24;

std::string opening_of(const Span& span) {
  std::vector<std::string> words = normal_words(span.text().substr(0, most_bytes_read));
  words.resize(std::min(words.size(), most_words_used));
  return join(words, " ");
}

Imprint imprint_of(const Finding& finding) {
  const std::string at_fault = opening_of(finding.span);
  const std::string file = finding.span ? finding.span.file->path() : "";
  std::string subject = finding.object;
  if (subject.empty()) subject = opening_of(finding.statement) + at_fault;
  if (subject.empty()) subject = finding.span ? project::name_of(file) : finding.message;
  // A budget finding names whichever table costs most at the time, so leave that out of the fingerprint.
  if (finding.rule.starts_with("budget-")) subject.clear();
  return {.fingerprint = lasting_hash(finding.rule + '\n' + subject),
          .rule = finding.rule,
          .object = finding.object,
          .file = file,
          .detail = lasting_hash(at_fault),
          .severity = finding.severity,
          .confidence = finding.confidence};
}

bool is_worse(const Imprint& now, const Imprint& then) {
  return now.severity < then.severity || (now.confidence < then.confidence &&
                                          (now.confidence == Confidence::certain || now.severity == Severity::error));
}

}  // namespace

std::string lasting_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return fmt("{:016x}", hash);
}

std::vector<Imprint> imprints_of(std::span<const Finding> findings) {
  std::vector<Imprint> imprints;
  imprints.reserve(findings.size());
  for (const Finding& finding : findings) imprints.push_back(imprint_of(finding));
  return imprints;
}

std::vector<std::string> numbered_fingerprints(std::span<const Finding> findings) {
  std::map<std::string, int> seen;
  std::vector<std::string> numbered;
  for (const Imprint& imprint : imprints_of(findings))
    numbered.push_back(fmt("{}:{}", imprint.fingerprint, ++seen[imprint.fingerprint]));
  return numbered;
}

Matching match(std::span<const Imprint> before, std::span<const Imprint> after) {
  Matching result{std::vector<bool>(after.size()), std::vector<std::optional<std::size_t>>(after.size()),
                  std::vector<bool>(before.size(), true)};
  // The closest matches are paired first.
  for (const auto& [by_file, by_detail] : {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
    const auto key = [&](const Imprint& imprint) {
      return imprint.fingerprint + (by_detail ? imprint.detail : "") + (by_file ? imprint.file : "");
    };
    std::map<std::string, std::deque<std::size_t>> waiting;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (result.gone[i]) waiting[key(before[i])].push_back(i);
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      const auto found = result.partners[i] ? waiting.end() : waiting.find(key(after[i]));
      if (found == waiting.end() || found->second.empty()) continue;
      const std::size_t old = found->second.front();
      found->second.pop_front();
      result.partners[i] = old;
      result.gone[old] = false;
      result.known[i] = !is_worse(after[i], before[old]);
    }
  }
  return result;
}

}  // namespace dtplan::change
