#include "server/lsp/mending.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "rewrite/edit.h"
#include "sql/script.h"

namespace dtplan::server::lsp {
namespace {

bool is_half_typed(const ast::Create& create) { return create.unreadable || create.has_syntax_error; }

}  // namespace

std::optional<std::string> with_good_definitions(const catalog::ParsedScript& script, const SourceFile& good) {
  const SourceFile& file = *script.source->file;
  if (script.source->unrendered || script.source->sql.text() != file.text()) return std::nullopt;

  const sql::Script before = sql::parse_script(MappedText(good));
  std::multimap<std::vector<std::string>, Span> unmatched;  // the good definitions, by name and then in order
  for (const ast::Statement& statement : before.statements) {
    const auto* create = statement.as<ast::Create>();
    if (create && !is_half_typed(*create)) unmatched.emplace(create->name.parts, statement.span);
  }
  const std::set<std::vector<std::string>> names(std::from_range, std::views::keys(unmatched));
  std::vector<rewrite::Edit> edits;
  std::size_t half_typed = 0;
  for (const ast::Statement& statement : script.parsed->statements) {
    const auto* create = statement.as<ast::Create>();
    if (!create) continue;
    half_typed += is_half_typed(*create) ? 1 : 0;
    const auto [old, end] = unmatched.equal_range(create->name.parts);
    if (old == end && is_half_typed(*create) && names.contains(create->name.parts)) return std::nullopt;
    if (old == end) continue;
    if (is_half_typed(*create)) edits.push_back({statement.span, std::string(old->second.text())});
    unmatched.erase(old);
  }
  // A definition that is gone may have been swallowed by the half-typed one, or be the same one under a broken name.
  if (half_typed != script.parsed->failed || !unmatched.empty()) return std::nullopt;
  return rewrite::spliced(whole_file(file), std::move(edits));
}

}  // namespace dtplan::server::lsp
