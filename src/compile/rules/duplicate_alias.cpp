#include "base/placeholder.h"
#include "compile/rule.h"

namespace dtplan::compile {
namespace {

// The name that must be unique in FROM. Empty when it is not known what Snowflake calls the source.
std::string name_of(const resolve::Source& source) {
  if (source.has_alias) return std::string(source.alias);
  if (!source.syntax->modifiers.empty()) return {};
  // Use the whole name, since `FROM a.t, b.t` is valid.
  if (const auto* named = std::get_if<ast::NamedTable>(&source.syntax->source)) return join(named->name.parts, ".");
  if (std::holds_alternative<ast::DerivedTable>(source.syntax->source)) return "values";
  return source.alias == "FLATTEN" ? "FLATTEN" : "";
}

}  // namespace

void duplicate_alias(const Statement& statement, Report report) {
  for (const auto& [scan, select] : statement.tree.all<SelectScan>()) {
    if (select.from.sources.size() < 2) continue;
    FlatSet<std::string> seen;
    for (const resolve::Source& source : select.from.sources) {
      const std::string name = name_of(source);
      if (name.empty() || has_placeholder(name) || seen.insert(name).second) continue;
      report.error(source.span, fmt("duplicate alias '{}'", source.alias.empty() ? name : source.alias), false,
                   "give each table of FROM a name of its own");
    }
  }
}

}  // namespace dtplan::compile
