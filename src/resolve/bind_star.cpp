#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "resolve/binder.h"

namespace dtplan::resolve {
namespace {

// `SELECT *, *` in a chain of views doubles the columns at every link.
constexpr std::size_t most_columns = 100'000;

bool matches_ilike(std::string_view name, std::string_view pattern) {
  std::size_t at = 0;
  std::size_t in_pattern = 0;
  std::optional<std::pair<std::size_t, std::size_t>> last_wildcard;
  while (at < name.size()) {
    const char wanted = in_pattern < pattern.size() ? pattern[in_pattern] : '\0';
    if (wanted == '%') {
      last_wildcard = {at, ++in_pattern};
    } else if (wanted == '_' || (wanted != '\0' && upper(wanted) == upper(name[at]))) {
      ++at;
      ++in_pattern;
    } else if (last_wildcard) {
      at = ++last_wildcard->first;
      in_pattern = last_wildcard->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == std::string_view::npos;
}

}  // namespace

void Binder::expand_star(const ast::Expression& node, const Scope& scope, Relation& output) {
  const auto& star = *node.as<ast::Star>();
  body_.expands_star = true;
  std::set<std::string_view> excluded;
  std::map<std::string_view, Value> replaced;
  std::map<std::string_view, std::string_view> new_names;
  for (const ast::Identifier& name : star.excluded) excluded.insert(name.name);
  for (std::size_t i = 0; i < star.replaced.size(); ++i)
    replaced.emplace(star.replaced[i].name, expression(star.replacements[i], scope, Clause::select_list));
  for (const auto& [from, to] : star.renamed) new_names[from.name] = to.name;

  std::set<std::string> listed;
  bool found_table = false;
  for (std::size_t i = 0; i < scope.tables.size(); ++i) {
    const auto& [alias, relation] = scope.tables[i];
    if (!star.qualifier.empty() && alias != star.qualifier.back()) continue;
    found_table = true;
    const bool too_wide = output.columns().size() + relation->columns().size() > most_columns;
    if (relation->open || too_wide) output.open = output.open || too_wide ? fresh_identity() : relation->open;
    if (too_wide) continue;

    for (const Column& source : relation->columns()) {
      if (excluded.contains(source.name) || (star.pattern && !matches_ilike(source.name, *star.pattern))) continue;
      const bool is_shared = star.qualifier.empty() && std::ranges::contains(scope.shared, source.name);
      if (is_shared && !listed.insert(source.name).second) continue;
      Column column{source.name, node.span, as_seen_in(source.value, static_cast<int>(i))};
      if (const auto found = replaced.find(source.name); found != replaced.end()) column.value = found->second;
      if (const auto found = new_names.find(source.name); found != new_names.end()) column.name = found->second;
      if (column.value.is_flatten_seq) note_use(source.name, node.span, column.value, true);
      output.add(std::move(column));
    }
  }
  if (!found_table) output.open = fresh_identity();
  for (const ast::Identifier& name : star.excluded) output.excluded.push_back(name.name);
  for (const ast::Identifier& name : star.replaced) output.excluded.push_back(name.name);
}

}  // namespace dtplan::resolve
