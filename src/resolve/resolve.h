#pragma once

#include "catalog/catalog.h"
#include "resolve/body.h"
#include "settings/settings.h"

namespace dtplan::resolve {

struct Definition {
  std::optional<Body> body;                  // null when it could not be read
  std::unique_ptr<Body> frozen;              // a dynamic table's FROZEN WHERE, over its own columns
  std::shared_ptr<const Relation> relation;  // what a reader sees: named by the column list, if there is one
};

// Every view, dynamic table, SQL function and policy of a catalog, bound.
class Resolved {
 public:
  Resolved(const catalog::Catalog& catalog, const settings::Settings& settings, unsigned jobs);

  const catalog::Catalog& catalog() const { return catalog_; }
  const Definition& operator[](const catalog::Object& object) const { return definitions_[object.id]; }
  const Body* body(const catalog::Object& object) const;

  // The columns of `object` for a definition that reads it; null when they are not known, as in a cycle.
  std::shared_ptr<const Relation> columns(const catalog::Object& object, const catalog::Object& reader) const;

  Overrule overrule(const std::string& function) const;

 private:
  const catalog::Catalog& catalog_;
  std::map<std::string, settings::Placed<std::string>> overrules_;
  std::vector<Definition> definitions_;
  std::vector<std::size_t> levels_;  // each definition is bound after those of lower levels
};

}  // namespace dtplan::resolve
