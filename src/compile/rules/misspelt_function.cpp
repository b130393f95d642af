#include "compile/rule.h"

namespace dtplan::compile {
namespace {

constexpr std::size_t shortest_suspect = 5;

// One letter added, removed or changed, or two adjacent letters swapped.
bool differs_by_a_slip(std::string_view a, std::string_view b) {
  const auto [left, right] = std::ranges::mismatch(a, b);
  a = {left, a.end()};
  b = {right, b.end()};
  const auto rest = [](std::string_view text, std::size_t from) { return text.substr(std::min(from, text.size())); };
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0] && rest(a, 2) == rest(b, 2);
  return swapped || rest(a, 1) == b || a == rest(b, 1) || rest(a, 1) == rest(b, 1);
}

}  // namespace

// The account may have functions that we cannot see, so only a bare name one typo from a built-in one is reported.
void misspelt_function(const Statement& statement, Report report) {
  for (const auto& [expression, call] : statement.tree.all<Call>()) {
    const auto is_plain = [](char c) { return is_letter(c) || c == '_'; };
    if (!call.is_unknown() || call.has_namesake || call.overrule != resolve::Overrule::none ||
        call.name.size() < shortest_suspect || !std::ranges::all_of(call.name, is_plain))
      continue;
    std::string_view nearest;
    for (const std::string& name : knowledge::built_in_names()) {
      // A prefix such as F_ or X marks a team's own version of a function.
      const bool is_prefixed = call.name.substr(1) == name && call.name[0] != call.name[1];
      if (!is_prefixed && differs_by_a_slip(call.name, name) && (nearest.empty() || name < nearest)) nearest = name;
    }
    if (!nearest.empty()) report.error(call.span(), fmt("Unknown function {}", call.name), true, suggestion(nearest));
  }
}

}  // namespace dtplan::compile
