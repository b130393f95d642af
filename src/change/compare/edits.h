#pragma once

#include "change/compare/side.h"

namespace dtplan::change {

// How two definitions of an object differ in meaning, with every ALTER applied.
struct Edits {
  bool kind = false;  // the kind of object, or a modifier such as TRANSIENT or ICEBERG
  bool query = false;
  bool columns = false;
  bool mode = false;
  bool frozen = false;
  bool policies = false;
  bool state = false;
  std::vector<std::string> options;  // except the refresh mode
  bool rest = false;                 // anything else before the query: clustering, tags, keys

  std::vector<std::string> listed() const;
  bool any() const {
    return kind || query || columns || mode || frozen || policies || state || rest || !options.empty();
  }
};

Edits edits_between(const Side& before, const Object& was, const Side& after, const Object& is);

// Whether the two CREATE statements mean the same, ignoring any later ALTER.
bool same_statement(const Object& was, const Object& is);

bool copies_grants(const Object& object);

}  // namespace dtplan::change
