#pragma once

#include "analysis/completion/mend.h"
#include "analysis/completion/offers.h"

namespace dtplan::analysis::completion {

// The context in which the name at the cursor is looked up.
struct Site {
  const Compilation& compilation;
  Home home;
  catalog::Object owner;               // stands for the definition that the cursor is in
  std::vector<std::string> qualifier;  // {"DB", "RAW"} when the user is typing `db.raw.ord`
};

// In objects.cpp. Kind::table stands for anything that a query can read, such as views and streams.
void offer_objects(const Site& site, catalog::Kind kind, Offers& offers);
void offer_containers(const Site& site, catalog::Kind kind, Offers& offers);  // databases or schemas
void offer_tables(const Site& site, Offers& offers);
void offer_functions(const Site& site, Offers& offers);
std::vector<std::string> warehouses_of(const Compilation& compilation);

// scope.cpp
void offer_in_query(const Site& site, const Mended& mended, Offers& offers);

}  // namespace dtplan::analysis::completion
