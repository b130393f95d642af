#pragma once

#include <string>
#include <vector>

#include "catalog/object.h"
#include "knowledge/types.h"

namespace dtplan::resolve {

using knowledge::Type;

Type type_of(const ast::DataType& type);

// How a value came about, as far as a reader in another query block or definition needs to know.
struct Provenance {
  // Any expression that uses the value inherits these two.
  bool computed_over_rows : 1 = false;  // by an aggregate or a window
  bool varies : 1 = false;              // from one run to the next

  // These are lost as soon as the value is used in a larger expression.
  bool is_maximum : 1 = false;
  bool is_flatten_seq : 1 = false;
  bool crossed_window : 1 = false;  // went through a window that is not partitioned by it
  bool only_starred : 1 = false;    // no query has named it since it was read from its table; only `*` passed it on
  const catalog::Policy* policy = nullptr;
};

// Whether a column is known to exist, and where.
enum class Presence : std::uint8_t {
  listed,   // at its position
  proven,   // position unknown, but the query names it and no other table could have it
  assumed,  // it may be one of the unknown columns
};

// What a reader sees of a table, a view or a stream. It is all that is kept of a definition's tree.
struct Relation {
  struct Column {
    std::string name;
    Span span;
    Type type;
    Provenance provenance;
    Presence presence = Presence::listed;
    bool nullable = true;
    bool is_virtual = false;
  };

  std::vector<Column> columns;    // the listed ones first
  bool open = false;              // there may be more
  bool rests_on_table = false;    // the list comes from a CREATE TABLE, from which the live table may differ
  std::vector<std::string> key;   // a unique key that Snowflake is documented to use
  std::size_t newest_source = 0;  // for a view: its sources' highest id, or SIZE_MAX if ALTER changes their columns
  bool may_have_key = false;      // Snowflake might derive a key, but its documentation does not say
};

}  // namespace dtplan::resolve
