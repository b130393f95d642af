#include "pipelines/formats.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

struct FormatType {
  std::string_view name;
  std::string_view options;
  std::string_view compressions = " AUTO GZIP BZ2 BROTLI ZSTD DEFLATE RAW_DEFLATE NONE ";
};

constexpr auto format_types = std::to_array<FormatType>({
    {"CSV",
     " COMPRESSION RECORD_DELIMITER FIELD_DELIMITER MULTI_LINE FILE_EXTENSION PARSE_HEADER SKIP_HEADER "
     "SKIP_BLANK_LINES "
     "DATE_FORMAT TIME_FORMAT TIMESTAMP_FORMAT BINARY_FORMAT ESCAPE ESCAPE_UNENCLOSED_FIELD TRIM_SPACE "
     "FIELD_OPTIONALLY_ENCLOSED_BY NULL_IF ERROR_ON_COLUMN_COUNT_MISMATCH EMPTY_FIELD_AS_NULL SKIP_BYTE_ORDER_MARK "
     "ENCODING "},
    {"JSON",
     " COMPRESSION DATE_FORMAT TIME_FORMAT TIMESTAMP_FORMAT BINARY_FORMAT TRIM_SPACE MULTI_LINE NULL_IF FILE_EXTENSION "
     "ENABLE_OCTAL ALLOW_DUPLICATE STRIP_OUTER_ARRAY STRIP_NULL_VALUES IGNORE_UTF8_ERRORS SKIP_BYTE_ORDER_MARK "},
    {"PARQUET",
     " COMPRESSION SNAPPY_COMPRESSION BINARY_AS_TEXT USE_LOGICAL_TYPE TRIM_SPACE USE_VECTORIZED_SCANNER NULL_IF ",
     " AUTO LZO SNAPPY NONE "},
    {"AVRO", " COMPRESSION TRIM_SPACE NULL_IF ", " AUTO GZIP BROTLI ZSTD DEFLATE RAW_DEFLATE NONE "},
    {"ORC", " TRIM_SPACE NULL_IF "},
    {"XML",
     " COMPRESSION IGNORE_UTF8_ERRORS PRESERVE_SPACE STRIP_OUTER_ELEMENT DISABLE_AUTO_CONVERT SKIP_BYTE_ORDER_MARK "},
});

bool lists(std::string_view words, std::string_view word) { return words.contains(fmt(" {} ", word)); }

// An option that no type has may be new in Snowflake, so it is not reported.
void check_against_type(const ast::Option& option, const FormatType& type, bool is_stated,
                        std::vector<FormatFault>& faults) {
  const auto has_it = [&](const FormatType& other) { return lists(other.options, option.key); };
  const auto owner = std::ranges::find_if(format_types, has_it);
  if (owner != format_types.end() && !has_it(type)) {
    faults.push_back({option.span, fmt("{} is an option of {} files, and this format is {}{}", option.key, owner->name,
                                       type.name, is_stated || type.name != "CSV" ? "" : " by default")});
  } else if (option.key == "COMPRESSION" && !has_placeholder(option.value) &&
             !lists(type.compressions, upper(option.value))) {
    faults.push_back(
        {option.span, fmt("the COMPRESSION of {} files is one of: {}", type.name, trim(type.compressions))});
  }
}

void check_delimiters(std::span<const ast::Option> options, std::vector<FormatFault>& faults) {
  constexpr std::size_t longest_delimiter = 20;
  std::vector<const ast::Option*> given;
  for (const char* key : {"FIELD_DELIMITER", "RECORD_DELIMITER"}) {
    const ast::Option* option = sql::find_option(options, key);
    if (!option || option->value.empty() || upper(option->value) == "NONE" || has_placeholder(option->value)) continue;
    given.push_back(option);
    // An escape such as \x1f stands for one character, so the length of a value with escapes is not checked.
    if (character_count(option->value) > longest_delimiter && !option->span.text().contains('\\'))
      faults.push_back({option->span, fmt("{} may have at most {} characters", key, longest_delimiter)});
  }
  if (given.size() == 2 && (given[0]->value.contains(given[1]->value) || given[1]->value.contains(given[0]->value)))
    faults.push_back({given[0]->span, "neither FIELD_DELIMITER nor RECORD_DELIMITER may be part of the other"});
}

void check_combinations(std::span<const ast::Option> options, std::vector<FormatFault>& faults) {
  const ast::Option* type = sql::find_option(options, "TYPE");
  if (type && sql::find_option(options, "FORMAT_NAME"))
    faults.push_back({type->span, "TYPE and FORMAT_NAME exclude each other"});
  const ast::Option* parse = sql::find_option(options, "PARSE_HEADER");
  const ast::Option* skip = sql::find_option(options, "SKIP_HEADER");
  if (parse && skip && equal_ignoring_case(parse->value, "TRUE") && skip->value != "0")
    faults.push_back({skip->span, "PARSE_HEADER = TRUE and SKIP_HEADER exclude each other"});
  std::map<std::string_view, std::string> first_values;
  for (const ast::Option& option : options) {
    if (first_values.try_emplace(option.key, upper(option.value)).first->second != upper(option.value))
      faults.push_back({option.span, fmt("{} is given twice, with different values", option.key)});
  }
}

}  // namespace

std::vector<FormatFault> format_faults(std::span<const ast::Option> options, const std::string& inherited_type) {
  std::vector<FormatFault> faults;
  const ast::Option* stated = sql::find_option(options, "TYPE");
  const auto type = std::ranges::find(format_types, stated ? upper(stated->value) : inherited_type, &FormatType::name);
  for (const ast::Option& option : options) {
    if (type != format_types.end()) check_against_type(option, *type, stated != nullptr, faults);
  }
  check_combinations(options, faults);
  check_delimiters(options, faults);
  return faults;
}

}  // namespace dtplan::pipelines
