#include "knowledge/functions.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <unordered_map>

#include "base/text.h"
#include "knowledge/data.h"

namespace dtplan::knowledge {
namespace {

constexpr auto class_headings = std::to_array<std::string_view>(
    {"[scalar]", "[aggregate]", "[window]", "[clock]", "[random]", "[sequence]", "[context]", "[session]",
     "[unsettled-context]", "[volatile]", "[ai]", "[ai-aggregate]", "[approximate]", "[percentile]", "[mode]",
     "[any-value]", "[unsettled-aggregate]", "[geospatial]", "[table]"});

struct Functions {
  std::unordered_map<std::string_view, FunctionClass> by_name;
  std::vector<std::pair<std::string_view, FunctionClass>> by_prefix;
};

Functions read_functions() {
  Functions functions;
  FunctionClass current = FunctionClass::scalar;
  for (const std::string_view line : split(data_file("functions.txt"), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      const auto heading = std::ranges::find(class_headings, line);
      if (heading == class_headings.end()) throw std::logic_error(fmt("rules/functions.txt has no class {}", line));
      current = static_cast<FunctionClass>(heading - class_headings.begin());
      continue;
    }
    for (const std::string_view name : split(line, ' ')) {
      if (name.ends_with('*')) {
        functions.by_prefix.emplace_back(name.substr(0, name.size() - 1), current);
      } else {
        functions.by_name.emplace(name, current);
      }
    }
  }
  return functions;
}

}  // namespace

std::optional<FunctionClass> built_in_function(const std::string& name) {
  static const Functions functions = read_functions();
  if (const auto found = functions.by_name.find(name); found != functions.by_name.end()) return found->second;
  for (const auto& [prefix, function] : functions.by_prefix) {
    if (name.starts_with(prefix)) return function;
  }
  if (name.contains("INFORMATION_SCHEMA.") || name.starts_with("SNOWFLAKE.ACCOUNT_USAGE.")) return FunctionClass::table;
  return std::nullopt;
}

bool is_aggregate(FunctionClass function) {
  using enum FunctionClass;
  return std::ranges::contains(
      std::array{aggregate, ai_aggregate, approximate, percentile, mode, any_value, unsettled_aggregate}, function);
}

}  // namespace dtplan::knowledge
