#include "compile/rule.h"
#include "knowledge/date_parts.h"

namespace dtplan::compile {
namespace {

bool lacks(const Type& type, std::string_view part) {
  if (type.family == Type::date) return part == "HOUR" || part == "MINUTE" || part == "SECOND";
  return type.family == Type::time && part == "YEAR";
}

// Parts that EXTRACT accepts, but DATEADD, DATEDIFF and DATE_TRUNC do not.
bool is_only_readable(std::string_view part) {
  return part == "WEEKOFYEAR" || part.starts_with("EPOCH") || part.starts_with("TIMEZONE");
}

}  // namespace

void invalid_date_part(const Statement& statement, Report report) {
  const resolve::Tree& tree = statement.tree;
  for (const auto& [expression, call] : tree.all<Call>()) {
    if (!call.built_in) continue;
    // HOUR(d) is DATE_PART(hour, d).
    const Type* given = call.signature->temporal.contains(0) && expression.operand_count == 1
                            ? &statement.type(tree.operands(expression).front())
                            : nullptr;
    if (given && lacks(*given, call.name)) {
      report.error(call.span(), fmt("invalid value [{0}] for parameter '{0} date/time part'", call.name),
                   given->rests_on_table, fmt("a {} has no such part", to_string(*given)));
    }
    if (call.signature->date_part.bits == 0) continue;
    const bool extracts = call.name == "DATE_PART" || call.name == "EXTRACT";
    const auto arguments = tree.arguments(expression);
    for (const ExpressionId id : arguments) {
      const auto* word = tree[id].as<resolve::DatePart>();
      if (!word) continue;
      const std::string_view part = knowledge::date_part(word->written);
      const Type& value = statement.type(arguments.back());
      const bool lacks_part = lacks(value, part);
      const std::string written = upper(word->written).substr(0, 60);
      const auto near = part.empty() ? nearest(written, knowledge::date_part_names()) : std::vector<std::string>();
      const std::string hint = near.empty() ? "" : suggestion(near.front());
      if (!extracts && (part.empty() || is_only_readable(part))) {
        report.error(tree[id].span,
                     fmt("['{}'] is not a valid date/time component for function {}", written, call.name), false, hint);
      } else if (extracts && (part.empty() || part == "MILLISECOND" || part == "MICROSECOND" || lacks_part)) {
        report.error(tree[id].span, fmt("invalid value [{}] for parameter '{} date/time part'", written, call.name),
                     lacks_part && value.rests_on_table,
                     lacks_part ? fmt("a {} has no such part", to_string(value)) : hint);
      }
    }
  }
}

}  // namespace dtplan::compile
