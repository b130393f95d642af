#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "change/fix/model_file.h"
#include "rewrite/lists.h"

// A grouping that cannot be incremental becomes a small FULL table of its own. Its GROUP BY gives it a key, so the rest
// of the query may read it and be incremental.
namespace dtplan::change {
namespace {

struct Grouping {
  const resolve::Scan* scan = nullptr;
  Span name;  // the CTE's, or the alias
};

std::vector<Grouping> named_subqueries(const resolve::Tree& tree) {
  std::vector<Grouping> found;
  for (const auto& [scan, query] : tree.all<resolve::QueryScan>()) {
    for (const resolve::QueryScan::Cte& cte : query.ctes) {
      if (cte.is_read) found.push_back({&tree[cte.query], cte.syntax->name.span});
    }
  }
  for (const auto& [scan, select] : tree.all<SelectScan>()) {
    for (const resolve::Source& source : select.from.sources) {
      if (source.has_alias && tree[source.scan].as<resolve::QueryScan>())
        found.push_back({&tree[source.scan], source.span});
    }
  }
  return found;
}

// Whether an aggregate contains a blocker. The clock elsewhere in the SELECT is left to the lifting in clock/.
bool holds_lasting_blocker(const Definition& definition, const SelectScan& select) {
  for (const Expression& part : definition.tree.expressions_within(select)) {
    if (part.as<resolve::Call>() && part.as<resolve::Call>()->is_aggregate() && definition.is_blocked_within(part.span))
      return true;
  }
  return false;
}

bool stands_alone(const Definition& definition, const resolve::Scan& scan, const SelectScan& select) {
  const resolve::Tree& tree = definition.tree;
  std::set<std::string_view> names;
  const auto is_named_once = [&](resolve::ColumnId column) {
    return !tree[column].name.empty() && names.insert(tree[column].name).second;
  };
  if (scan.open || !std::ranges::all_of(scan.columns, is_named_once) || definition.is_unsteady(scan.span)) return false;
  for (const auto& [other, alias] : tree.all<resolve::AliasScan>()) {
    if (scan.span.contains(other.span) && !scan.span.contains(tree[alias.input].span)) return false;
  }
  return std::ranges::none_of(tree.expressions_within(select), [&](const Expression& part) {
    return part.as<ColumnRef>() && part.as<ColumnRef>()->block < scan.id;
  });
}

// Removes the indentation that the query had inside its brackets.
std::string outdented(const Code& code, Span query) {
  const std::string line = code.line_break(query);
  const std::string_view line_end = std::string_view(line).substr(0, line.find_first_of(" \t"));
  const auto spans_lines = [&](const sql::Token& token) {
    return code.span_of(token).text().contains(line_end.back());
  };
  std::string text(query.text());
  if (std::ranges::any_of(code.tokens(query), spans_lines)) return text;
  for (auto at = text.find(line); at != std::string::npos; at = text.find(line, at + 1))
    text.replace(at, line.size(), line_end);
  return text;
}

std::string keyed_table_head(const Definition& definition, const std::string& name) {
  const Object& table = definition.object;
  const auto words = [&](std::string_view sql) { return definition.code.words(sql, table.statement); };
  std::string text = std::string(between(start_of(table.statement), table.span).text()) + name;
  for (const ast::Option& option : table.written->properties.options) {
    if (option.key == "TARGET_LAG" || option.key == "LAG") text += words("\n  TARGET_LAG = DOWNSTREAM");
    if (option.key == "WAREHOUSE" || option.key == "SCHEDULER") text += words("\n  ") + std::string(option.span.text());
  }
  return text + words("\nAS\n");
}

}  // namespace

Proposal give_grouping_a_table(const Definition& definition) {
  const Object& table = definition.object;
  const resolve::Tree& tree = definition.tree;
  const Code& code = definition.code;
  if (table.written->modifier("ICEBERG") || !table.policies.empty() || !can_gain_a_statement(table)) return {};
  for (const auto& [scan, name] : named_subqueries(tree)) {
    const auto* query = scan->as<resolve::QueryScan>();
    const auto* select = tree[query->branches.front()].as<SelectScan>();
    if (!select || !select->syntax->group_by || !holds_lasting_blocker(definition, *select) ||
        definition.bound.keys[scan->id].unique.empty() || definition.is_in_subquery(scan->span) ||
        !std::ranges::all_of(name.text(), is_word_part))
      continue;
    if (!stands_alone(definition, *scan, *select))
      return {.declined = fmt("`{}` cannot become a dynamic table of its own: that needs distinct column names, a "
                              "repeatable result and no use of the query around it",
                              name.text())};
    const std::string suffix = fmt("_{}", name.text());
    const std::string body = outdented(code, scan->span);
    // A comment at the end of the subquery's last line moves with the subquery.
    const std::string comment = rewrite::List(code, {scan->span}).comment_beside(0);
    Span replaced = scan->span;
    if (!comment.empty())
      replaced.end = static_cast<std::uint32_t>(replaced.file->text().find(comment, replaced.end) + comment.size());
    const std::string beside = comment.empty() ? "" : ' ' + comment;
    Proposal proposal{.summary = "give the grouping that must stay FULL a small table of its own",
                      .caveat = "the new table stays FULL, and takes storage of its own"};
    std::string reference;
    if (definition.is_model_file) {
      if (table.session.script->file->text().contains("{%")) return {};
      const ModelFile model(definition);
      const std::string model_name = model.name_with(suffix);
      constexpr auto own =
          std::to_array<std::string_view>({"alias", "target_lag", "refresh_mode", "cluster_by", "immutable_where",
                                           "pre_hook", "post_hook", "grants", "contract"});
      const std::string line_end = code.words("\n", {scan->span.file, 0, 0});
      proposal.new_files.emplace_back(
          model.path_of(model_name),
          fmt("{0}{1}{1}{2}{3}{1}", model.config_without("target_lag='downstream'", own), line_end, body, beside));
      proposal.creates = model.relation_of(model_name);
      reference = model.reference_to(model_name);
    } else {
      const auto renaming = renamed_with_suffix(table.span, suffix);
      if (!renaming) return {};
      reference = spliced(table.span, {*renaming});
      proposal.creates = {table.name.database, table.name.schema, fold_identifier(renaming->text)};
      proposal.add({start_of(table.statement), fmt("{}{};{}{}", keyed_table_head(definition, reference), body, beside,
                                                   code.words("\n\n", table.statement))});
    }
    if (definition.side.named(*proposal.creates, table, definition.side)) return {};
    proposal.add({replaced, code.words("SELECT * FROM ", scan->span) + reference});
    proposal.moves_comments = true;
    return proposal;
  }
  return {};
}

}  // namespace dtplan::change
