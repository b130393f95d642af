// The analysis skips a script's standalone SELECT statements. They are parsed here, on demand.
#include "analysis/ddl/spelling.h"
#include "analysis/names/names.h"
#include "base/places.h"
#include "base/text.h"
#include "sql/scanner.h"

namespace dtplan::analysis::names {

void Names::read_queries(const catalog::ParsedScript& script) {
  if (script.source->deployment > project::Deployment::dcm || !queries_read_.insert(script.source).second) return;
  const MappedText& sql = script.source->sql;
  const auto known = Places<>::of(units_in_[script.source], &Unit::span);
  std::optional<ddl::Spelling> spelling;
  sql::Scanner scanner(sql.text());
  for (auto token = scanner.next(); token.kind != sql::TokenKind::end_of_text; token = scanner.next()) {
    const sql::Token first = token;
    std::uint32_t end = first.end;
    for (; token.kind != sql::TokenKind::end_of_text && token.in(sql.text()) != ";"; token = scanner.next())
      end = token.end;
    if (first.kind != sql::TokenKind::SELECT && first.kind != sql::TokenKind::WITH) continue;
    const Span start = sql.span(first.begin, first.end);
    if (known.any_around(start)) continue;
    MappedText view;
    view.append_generated("CREATE VIEW V AS ", {start.file, start.begin, start.begin});
    view.append(sql, first.begin, end);
    sql::Script parsed = sql::parse_script(view);
    auto* create = parsed.statements.size() == 1 ? parsed.statements.front().as<ast::Create>() : nullptr;
    if (!create || !create->query || create->unreadable) continue;
    if (!spelling) spelling.emplace(std::span(&script, 1));
    OwnQuery& own =
        queries_.emplace_back(ast::Dml{.query = std::move(create->query)}, std::move(parsed.statements.front()));
    own.step = {.statement = &own.statement, .dml = &own.dml, .scope = spelling->session(*script.source, start)};
    add_unit({.step = &own.step, .script = script.source, .span = sql.span(first.begin, end)});
  }
}

void Names::read_queries(std::string_view word) {
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (has_word(script.source->sql.text(), word)) read_queries(script);
  }
}

}  // namespace dtplan::analysis::names
