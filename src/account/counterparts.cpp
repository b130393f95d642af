#include "account/counterparts.h"

#include <algorithm>

#include "base/placeholder.h"

namespace dtplan::account {

bool may_be(std::string_view part, std::string_view real) {
  if (part.empty() || real.empty()) return true;
  if (!has_placeholder(part)) return part == real;
  const std::size_t end = part.rfind("}}") + 2;
  const std::string_view prefix = part.substr(0, part.find("{{"));
  const std::string_view suffix = part.substr(end);
  return real.size() >= prefix.size() + suffix.size() && real.starts_with(prefix) && real.ends_with(suffix);
}

std::vector<Name> Counterparts::candidates(const Name& name) const {
  const auto found = by_object_.find(name.object);
  if (found == by_object_.end()) return {};
  if (std::ranges::binary_search(found->second, name)) return {name};
  std::vector<Name> names;
  std::ranges::copy_if(found->second, std::back_inserter(names), [&](const Name& real) {
    return may_be(name.database, real.database) && may_be(name.schema, real.schema);
  });
  return names;
}

}  // namespace dtplan::account
