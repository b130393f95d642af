#pragma once

#include "change/compare/side.h"

namespace dtplan::change {

// A name that an object needs in order to work.
struct Use {
  catalog::Kind kind = catalog::Kind::table;
  Name name;
  Span span;
  std::string_view verb;         // "reads"
  bool follows_rename = false;   // it keeps working if the used object is renamed
  bool has_no_overload = false;  // a call that none of the functions or procedures of this name can take
};

// Calls `visit` with the resolved tree of the object's query or body, or of each statement in its program.
void for_each_tree(const Side& side, const Object& object, const std::function<void(const resolve::Bound&)>& visit);

std::vector<Use> uses_of(const Side& side, const Object& user);

// The tables whose columns reach a statement's result through nothing but `*`.
struct Starred {
  std::vector<const resolve::TableScan*> tables;
  std::set<std::string_view> excluded;  // by any of those stars
};

Starred starred_by(const resolve::Tree& tree);

}  // namespace dtplan::change
