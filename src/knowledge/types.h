#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dtplan::knowledge {

// A Snowflake data type. Any part of it may be unknown.
struct Type {
  // The temporal ones from `date` on are in the order in which they widen.
  enum class Family : std::uint8_t {
    unknown,
    null,  // of a bare NULL, which takes on any type
    boolean,
    number,
    floating,
    text,
    binary,
    time,
    date,
    timestamp_ntz,
    timestamp_ltz,
    timestamp_tz,
    timestamp,  // whichever of the three TIMESTAMP_TYPE_MAPPING says
    interval,
    variant,
    array,
    object,
    structured,
    geography,
    geometry,
  };
  using enum Family;

  Family family = unknown;
  std::optional<std::uint32_t> size;  // a number's precision, a length, or the digits of a fraction of a second
  std::uint32_t scale = 0;
  std::optional<std::string_view> collation;  // of text, and empty for none; it points into a syntax tree
  bool rests_on_table = false;                // it comes from a CREATE TABLE; the live table may differ

  bool is_known() const { return family > null; }
  bool is_numeric() const { return family == number || family == floating; }
  bool is_timestamp() const { return family >= timestamp_ntz && family <= timestamp; }
  bool is_temporal() const { return family >= time && family <= timestamp; }
  bool is_geospatial() const { return family == geography || family == geometry; }
  bool is_container() const { return family == array || family == object; }
};

// The type that a name such as STRING or BIGINT stands for, with Snowflake's default sizes.
Type named_type(std::string_view name, std::optional<std::uint32_t> size = {}, std::uint32_t scale = 0);

// As DESCRIBE spells it: "NUMBER(24,2)". Without the brackets when only the family is known.
std::string to_string(const Type& type);

// The type of the result when CASE, COALESCE or UNION mixes values of these two types.
Type common_type(const Type& a, const Type& b);

// Whether `=` between values of these two types agrees with how DISTINCT compares them.
bool compare_alike(const Type& a, const Type& b);

}  // namespace dtplan::knowledge
