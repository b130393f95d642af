#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "catalog/object.h"

namespace dtplan::resolve {

enum class Type : std::uint8_t { other, floating, geospatial, structured };

Type type_of(const ast::DataType& type);

// What is known of an expression or a column. Two with one identity have the same value, whatever their names.
struct Value {
  std::size_t identity = 0;
  Type type = Type::other;

  // These spread to every expression over it.
  bool reads_column : 1 = false;
  bool aggregated : 1 = false;  // in this query block
  bool windowed : 1 = false;
  bool computed_over_rows : 1 = false;  // by an aggregate or a window, here or further up
  bool varies : 1 = false;              // from one run to the next
  bool follows_clock : 1 = false;
  bool outer_marked : 1 = false;  // with (+)
  bool side_unknown : 1 = false;  // holds a column that could belong to any of several tables
  int first_table = -1;           // the range of FROM's tables whose columns it holds
  int last_table = -1;
  int select_only_call = -1;  // a call in it that only the select list allows: an index of Body::calls

  // These hold only while it is passed on unchanged.
  bool is_column : 1 = false;
  bool is_maximum : 1 = false;
  bool equals_maximum : 1 = false;  // `x = m`, where m is a MAX() from another query block
  bool is_flatten_seq : 1 = false;
  bool crossed_window : 1 = false;  // went through a window that is not partitioned by it
  bool was_named : 1 = false;       // its type and policy have been counted as used
  const catalog::Policy* policy = nullptr;

  void absorb(const Value& operand);
};

std::size_t mix(std::size_t seed, std::size_t value);
std::size_t mix(std::size_t seed, std::string_view text);

struct Column {
  std::string name;  // empty for an expression with no alias
  Span span;
  Value value;
};

// The columns of a table or a query.
class Relation {
 public:
  const std::vector<Column>& columns() const { return columns_; }
  void reserve(std::size_t columns) { columns_.reserve(columns); }
  void add(Column column);
  const Column* find(const std::string& name) const;

  void mark_crossed_window(const std::set<std::size_t>& partition);

  // Whether the value is passed on bare.
  bool selects(const Column& wanted) const;

  // Set when there may be more columns than are known. It seeds their identities.
  std::optional<std::size_t> open;
  std::vector<std::string> excluded;  // from those unknown columns

  std::vector<Column> key;    // a unique key of a documented shape
  bool may_have_key = false;  // of a shape that the documentation leaves open

 private:
  struct Index {
    std::unordered_map<std::string, std::size_t> by_name;
    std::unordered_set<std::size_t> identities;
  };

  std::vector<Column> columns_;
  std::shared_ptr<Index> index_;  // only for wide relations; copies share it until one grows
};

}  // namespace dtplan::resolve
