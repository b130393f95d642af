#include "knowledge/types.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace dtplan::knowledge {
namespace {

constexpr std::uint32_t most_digits = 38;
constexpr std::uint32_t default_text_length = 16'777'216;
constexpr std::uint32_t default_binary_length = 8'388'608;

struct TypeName {
  std::string_view name;
  Type::Family family;
  std::optional<std::uint32_t> size;
};

// The first name of each family is the one that Snowflake prints.
constexpr auto type_names = std::to_array<TypeName>({
    {"NUMBER", Type::number, most_digits},
    {"VARCHAR", Type::text, default_text_length},
    {"DATE", Type::date, {}},
    {"TIMESTAMP_NTZ", Type::timestamp_ntz, 9},
    {"TIMESTAMP_LTZ", Type::timestamp_ltz, 9},
    {"TIMESTAMP_TZ", Type::timestamp_tz, 9},
    {"TIMESTAMP", Type::timestamp, 9},
    {"BOOLEAN", Type::boolean, {}},
    {"FLOAT", Type::floating, {}},
    {"VARIANT", Type::variant, {}},
    {"ARRAY", Type::array, {}},
    {"OBJECT", Type::object, {}},
    {"TIME", Type::time, 9},
    {"BINARY", Type::binary, default_binary_length},
    {"INTERVAL", Type::interval, {}},
    {"MAP", Type::structured, {}},
    {"GEOGRAPHY", Type::geography, {}},
    {"GEOMETRY", Type::geometry, {}},
    {"INT", Type::number, most_digits},
    {"INTEGER", Type::number, most_digits},
    {"BIGINT", Type::number, most_digits},
    {"SMALLINT", Type::number, most_digits},
    {"TINYINT", Type::number, most_digits},
    {"BYTEINT", Type::number, most_digits},
    {"DECIMAL", Type::number, most_digits},
    {"DEC", Type::number, most_digits},
    {"NUMERIC", Type::number, most_digits},
    {"STRING", Type::text, default_text_length},
    {"TEXT", Type::text, default_text_length},
    {"NVARCHAR", Type::text, default_text_length},
    {"NVARCHAR2", Type::text, default_text_length},
    {"VARCHAR2", Type::text, default_text_length},
    {"CHARACTER VARYING", Type::text, default_text_length},
    {"CHAR VARYING", Type::text, default_text_length},
    {"NCHAR VARYING", Type::text, default_text_length},
    {"CHAR", Type::text, 1},
    {"CHARACTER", Type::text, 1},
    {"NCHAR", Type::text, 1},
    {"DOUBLE", Type::floating, {}},
    {"DOUBLE PRECISION", Type::floating, {}},
    {"REAL", Type::floating, {}},
    {"FLOAT4", Type::floating, {}},
    {"FLOAT8", Type::floating, {}},
    {"VARBINARY", Type::binary, default_binary_length},
    {"DATETIME", Type::timestamp_ntz, 9},
    {"TIMESTAMPNTZ", Type::timestamp_ntz, 9},
    {"TIMESTAMPLTZ", Type::timestamp_ltz, 9},
    {"TIMESTAMPTZ", Type::timestamp_tz, 9},
});

Type widest(Type a, const Type& b) {
  if (a.collation != b.collation) a.collation.reset();
  if (!a.size || !b.size) return {.family = a.family, .collation = a.collation};
  const std::uint32_t leading = std::max(*a.size - a.scale, *b.size - b.scale);
  a.scale = std::max(a.scale, b.scale);
  a.size = a.family == Type::number ? std::min(most_digits, leading + a.scale) : leading;
  return a;
}

// `low.family` must come before `high.family` in the enum.
Type common_family(const Type& low, const Type& high) {
  if (low.family == Type::boolean && high.is_numeric()) return low;
  if (low.is_numeric() && high.family == Type::floating) return high;
  if (low.is_numeric() && high.family == Type::text) return {.family = low.family};
  if (low.family == Type::text && high.is_temporal()) return high;
  if (low.family >= Type::date && high.is_timestamp()) return high;
  return {};
}

}  // namespace

Type named_type(std::string_view name, std::optional<std::uint32_t> size, std::uint32_t scale) {
  for (const TypeName& known : type_names) {
    if (known.name != name) continue;
    Type type{.family = known.family, .size = known.size && size ? size : known.size};
    if (type.family == Type::number) type.scale = std::min(scale, *type.size);
    return type;
  }
  return {};
}

std::string to_string(const Type& type) {
  if (!type.is_known()) return type.family == Type::null ? "NULL" : "?";
  const Type::Family shown = type.family == Type::timestamp ? Type::timestamp_ntz : type.family;  // the default mapping
  const std::string_view name = std::ranges::find(type_names, shown, &TypeName::family)->name;
  if (!type.size) return std::string(name);
  return type.family == Type::number ? fmt("{}({},{})", name, *type.size, type.scale) : fmt("{}({})", name, *type.size);
}

Type common_type(const Type& a, const Type& b) {
  if (a.family == Type::null || b.family == Type::null) return a.family == Type::null ? b : a;
  if (!a.is_known() || !b.is_known()) return {};
  Type result = a.family == b.family ? widest(a, b) : a.family < b.family ? common_family(a, b) : common_family(b, a);
  result.rests_on_table = a.rests_on_table || b.rests_on_table;
  return result;
}

bool compare_alike(const Type& a, const Type& b) {
  if (!a.is_known() || a.family != b.family || a.family > Type::timestamp) return false;
  return a.family != Type::text || (a.collation && a.collation == b.collation);
}

}  // namespace dtplan::knowledge
