#include "base/name_matcher.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/short_placeholders.h"
#include "base/text.h"

namespace dtplan {
namespace {

using Candidate = NameMatcher::Candidate;

// The project part of a qualifier, which may start with the candidate's kind: "KIND:./finance/" gives "finance".
std::string_view project_in(std::string_view qualifier, const Candidate& candidate) {
  const std::string_view first = qualifier.substr(0, qualifier.find(':'));
  if (equal_ignoring_case(first, candidate.kind)) qualifier.remove_prefix(std::min(first.size() + 1, qualifier.size()));
  if (qualifier.size() > 1 && qualifier.ends_with('/')) qualifier.remove_suffix(1);
  if (qualifier.starts_with("./")) qualifier.remove_prefix(2);
  return qualifier;
}

// Whether `typed` is a run of whole folders in `path`, as "b/c" is in "a/b/c/d". A final "..." cuts the last one short.
bool has_folders(std::string_view path, std::string_view typed) {
  const bool is_cut = typed.size() > 3 && typed.ends_with("...");
  return fmt("/{}/", path).contains(is_cut ? fmt("/{}", typed.substr(0, typed.size() - 3)) : fmt("/{}/", typed));
}

void narrow_if_any(std::vector<const Candidate*>& matches, const auto& is_better) {
  if (std::ranges::any_of(matches, is_better)) std::erase_if(matches, std::not_fn(is_better));
}

// The candidates' names, without repeats. "KIND:" and "PROJECT:" are added only if the candidates differ in them.
std::vector<std::string> distinct_labels(const std::vector<const Candidate*>& candidates) {
  const auto varies = [&](std::string_view Candidate::* part) {
    return std::ranges::any_of(candidates, [&](const Candidate* one) { return one->*part != candidates[0]->*part; });
  };
  const bool with_kind = varies(&Candidate::kind);
  const bool with_project = varies(&Candidate::project);
  std::vector<std::string> labels;
  FlatSet<std::string> seen;
  for (const Candidate* one : candidates) {
    std::string label =
        (with_kind ? fmt("{}:", one->kind) : "") + (with_project ? fmt("{}:", one->project) : "") + one->name.text();
    if (seen.insert(label).second) labels.push_back(std::move(label));
  }
  return labels;
}

std::string some_of(std::vector<std::string> labels, std::string_view separator) {
  constexpr std::size_t most = 10;
  if (labels.size() > most) {
    labels[most - 1] = fmt("{} more", labels.size() - most + 1);
    labels.resize(most);
  }
  return join(labels, separator);
}

// Matches `*` wildcards in any letter case. After a mismatch it is enough to let the latest `*` take one more
// character.
bool fits_part(std::string_view part, std::string_view pattern) {
  std::size_t next = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t taken = 0;
  for (std::size_t at = 0; at < part.size();) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = ++next;
      taken = at;
    } else if (next < pattern.size() && upper(pattern[next]) == upper(part[at])) {
      ++next;
      ++at;
    } else if (after_star != std::string_view::npos) {
      next = after_star;
      at = ++taken;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace

bool has_wildcard(const Name& typed) {
  return typed.object.contains('*') || typed.schema.contains('*') || typed.database.contains('*');
}

bool fits_pattern(const Name& name, const Name& pattern) {
  return fits_part(name.object, pattern.object) && (pattern.schema.empty() || fits_part(name.schema, pattern.schema)) &&
         (pattern.database.empty() || fits_part(name.database, pattern.database));
}

std::string pattern_text(const Name& pattern) {
  std::vector<std::string> parts;
  for (const std::string* part : {&pattern.database, &pattern.schema, &pattern.object}) {
    if (part->empty()) continue;
    std::string plain = *part;
    std::ranges::replace(plain, '*', '_');
    parts.push_back(quote_identifier(plain) == plain ? *part : quote_identifier(*part));
  }
  return join(parts, ".");
}

Closeness::Closeness(const Name& typed, std::string_view qualifier) : is_exact(!has_wildcard(typed)) {
  if (is_exact) return;
  const auto letters = [](std::string_view part) {
    return part.size() - static_cast<std::size_t>(std::ranges::count(part, '*'));
  };
  spelt_out = {letters(typed.object), letters(typed.schema), letters(typed.database), qualifier.size()};
  text = upper(fmt("{}.{}.{}", typed.object, typed.schema, typed.database));
}

std::pair<std::string_view, std::string_view> split_qualifier(std::string_view typed) {
  const std::size_t colon = typed.substr(0, typed.find_first_of("\"{")).rfind(':');
  if (colon == std::string_view::npos) return {{}, typed};
  return {typed.substr(0, colon), typed.substr(colon + 1)};
}

void NameMatcher::add(Candidate candidate) {
  by_last_part_[upper(candidate.name.object)].push_back(candidates_.size());
  candidates_.push_back(std::move(candidate));
}

NameMatcher::Candidates NameMatcher::namesakes(const Name& name) const {
  const auto found = by_last_part_.find(upper(name.object));
  if (found == by_last_part_.end()) return {};
  return {std::from_range, found->second | std::views::transform([&](std::size_t i) { return &candidates_[i]; })};
}

NameMatcher::Candidates NameMatcher::best_matches(const Name& typed, std::string_view qualifier) const {
  Candidates matches = namesakes(typed);
  std::erase_if(matches, [&](const Candidate* one) {
    const std::string_view project = project_in(qualifier, *one);
    return !one->name.ends_with(typed) || !(project.empty() || has_folders(one->project, project));
  });
  // Prefer exact matches: a full name is not ambiguous just because a longer name ends the same way.
  narrow_if_any(matches, [&](const Candidate* one) { return one->project == project_in(qualifier, *one); });
  narrow_if_any(matches,
                [&](const Candidate* one) { return one->project.ends_with(fmt("/{}", project_in(qualifier, *one))); });
  narrow_if_any(matches, [](const Candidate* one) { return one->preferred; });
  narrow_if_any(matches, [&](const Candidate* one) { return one->name == typed; });
  narrow_if_any(matches, [&](const Candidate* one) { return one->name.object == typed.object; });
  return matches;
}

std::string NameMatcher::hint_for(const Name& typed) const {
  if (candidates_.empty()) return "the project has none";
  Candidates near = namesakes(typed);
  if (near.empty()) {
    const std::string wanted = upper(typed.object);
    const std::vector<std::string> last_parts(std::from_range, by_last_part_ | std::views::keys);
    for (const std::string& part : nearest(wanted, last_parts)) near = namesakes({.object = part});
    const bool is_misspelt = !near.empty();
    for (const Candidate& one : candidates_) {
      if (!is_misspelt && wanted.size() > 2 && upper(one.name.object).contains(wanted)) near.push_back(&one);
    }
  }
  if (!near.empty()) return fmt("did you mean {}?", some_of(distinct_labels(near), " or "));
  for (const Candidate& one : candidates_) near.push_back(&one);
  return "it takes the name, or a tail of the name, of one of " + some_of(distinct_labels(near), ", ");
}

bool NameMatcher::matches_any(const Name& typed, std::string_view qualifier) const {
  return !best_matches(typed, qualifier).empty();
}

NameMatcher::Result NameMatcher::find(const Name& typed, std::string_view qualifier) const {
  const Candidates matches = best_matches(typed, qualifier);
  const auto shown = [&] { return fmt("`{}{}{}`", qualifier, qualifier.empty() ? "" : ":", typed.text()); };
  if (matches.empty()) return std::unexpected(fmt("{} matches no {}; {}", shown(), noun_, hint_for(typed)));
  if (auto labels = distinct_labels(matches); labels.size() > 1) {
    return std::unexpected(
        fmt("{} matches more than one {}; write one of {}", shown(), noun_, some_of(std::move(labels), ", ")));
  }
  return std::vector<std::size_t>(std::from_range, matches | std::views::transform(&Candidate::index));
}

NameMatcher::Result NameMatcher::find(std::string_view typed) const {
  const auto is_cut = [](const Candidate& one) { return with_short_placeholders(one.name) != one.name; };
  if (has_short_placeholder(typed) && std::ranges::any_of(candidates_, is_cut)) {
    NameMatcher as_shown(noun_);
    for (Candidate one : candidates_) {
      one.name = with_short_placeholders(one.name);
      as_shown.add(std::move(one));
    }
    return as_shown.find(typed);
  }
  const auto [qualifier, written] = split_qualifier(typed);
  const Name bare{.object = std::string(written)};
  const Name name = parse_name(written).value_or(bare);
  if (matches_any(name, qualifier)) return find(name, qualifier);
  // A name with dots, colons or odd letters may be typed without its quotes.
  if (matches_any(bare, qualifier)) return find(bare, qualifier);
  const Name whole{.object = std::string(typed)};
  return matches_any(whole) ? find(whole) : find(name, qualifier);
}

bool NameMatcher::is_pattern(const Name& typed, std::string_view qualifier) const {
  return has_wildcard(typed) && !matches_any(typed, qualifier);
}

NameMatcher::Result NameMatcher::find_all(const Name& pattern, std::string_view qualifier) const {
  Candidates matches;
  for (const Candidate& one : candidates_) {
    const std::string_view project = project_in(qualifier, one);
    if (project.empty() || has_folders(one.project, project)) matches.push_back(&one);
  }
  narrow_if_any(matches,
                [&](const Candidate* one) { return qualifier.empty() || one->project == project_in(qualifier, *one); });
  std::erase_if(matches, [&](const Candidate* one) { return !fits_pattern(one->name, pattern); });
  if (!matches.empty())
    return std::vector<std::size_t>(std::from_range, matches | std::views::transform(&Candidate::index));

  const Name in_database{pattern.schema, "*", pattern.object};
  const bool means_database =
      pattern.database.empty() && !pattern.schema.empty() &&
      std::ranges::any_of(candidates_, [&](const Candidate& one) { return fits_pattern(one.name, in_database); });
  for (const Candidate& one : candidates_) matches.push_back(&one);
  const std::string hint = means_database    ? fmt("did you mean {}?", pattern_text(in_database))
                           : matches.empty() ? "the project has none"
                                             : "the project has " + some_of(distinct_labels(matches), ", ");
  return std::unexpected(
      fmt("`{}{}{}` matches no {}; {}", qualifier, qualifier.empty() ? "" : ":", pattern_text(pattern), noun_, hint));
}

std::vector<std::size_t> NameMatcher::find_deployed(const Name& name, std::string_view project) const {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> tails;
  for (const Candidate* one : namesakes(name)) {
    if (!project.empty() && project != one->project) continue;
    if (one->name == name) exact.push_back(one->index);
    if (one->name.ends_with(name) || name.ends_with(one->name)) tails.push_back(one->index);
  }
  return tails.size() == 1 ? tails : exact;
}

}  // namespace dtplan
