#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/name.h"

namespace dtplan::project {

// What is known of the tables and views that no script defines. None of them is an object of the catalog.
struct Outside {
  struct Column {
    std::string name;                   // as Snowflake stores it: upper case unless quoted
    std::string type;                   // such as TEXT or NUMBER; empty when it is not known
    std::optional<std::uint32_t> size;  // a precision or a length
    std::uint32_t scale = 0;
    bool nullable = true;

    bool operator==(const Column&) const = default;
  };

  // A table's columns at the time of the export.
  struct Table {
    std::vector<Column> columns;
    bool complete = true;
  };

  // A CREATE that is not replayed, because it is in a program, a hook, a block or a file that was not read.
  struct Unfollowed {
    Name name;          // an empty part could be anything
    std::string place;  // "deploy.py:12"
  };

  std::map<Name, Table> tables;
  std::vector<Unfollowed> unfollowed;  // sorted by the last part of the name

  const Unfollowed* unfollowed_definition(const Name& name) const;
};

}  // namespace dtplan::project
