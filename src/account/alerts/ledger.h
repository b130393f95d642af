#pragma once

#include <filesystem>
#include <map>

#include "account/health/report.h"

namespace dtplan::account {

// An open incident that has been reported to one destination.
struct Announcement {
  std::string destination;  // the name of the variable that holds its address
  Check check = Check::audit;
  Name name;

  auto operator<=>(const Announcement&) const = default;
};

using Ledger = std::map<Announcement, Time>;  // the value is when it was sent

// A file that is not there is an empty ledger. Both throw Error.
Ledger load_ledger(const std::filesystem::path& file);
void save_ledger(const std::filesystem::path& file, const Ledger& ledger);

}  // namespace dtplan::account
