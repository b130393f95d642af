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

void Counterparts::add(const Name& real) { by_object_[real.object][real.schema].push_back(real); }

std::vector<Name> Counterparts::candidates(const Name& name) const {
  const auto found = by_object_.find(name.object);
  if (found == by_object_.end()) return {};
  const auto& schemas = found->second;
  const auto own = schemas.find(name.schema);
  if (own != schemas.end() && std::ranges::binary_search(own->second, name)) return {name};
  std::vector<Name> names;
  const auto take = [&](const std::vector<Name>& namesakes) {
    std::ranges::copy_if(namesakes, std::back_inserter(names), [&](const Name& real) {
      return may_be(name.database, real.database) && may_be(name.schema, real.schema);
    });
  };
  if (name.schema.empty() || has_placeholder(name.schema)) {
    for (const auto& [schema, namesakes] : schemas) take(namesakes);
    return names;
  }
  // Look only in this schema and among names with no schema: thousands of schemas may hold an object of this name.
  if (own != schemas.end()) take(own->second);
  if (const auto hidden = schemas.find(""); hidden != schemas.end()) take(hidden->second);
  return names;
}

}  // namespace dtplan::account
