#include "project/dbt/columns.h"

#include <algorithm>
#include <set>

#include "base/encoding.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "settings/units.h"

namespace dtplan::project::dbt {
namespace {

constexpr std::size_t longest_seed_header = 1U << 16U;

// The first record, as Python's csv module splits it. Empty if it does not end within `text`.
std::vector<std::string> seed_header(std::string_view text, char delimiter) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' && quoted && text.substr(i + 1).starts_with('"')) {
      cells.back() += text[i++];
    } else if (c == '"' && (quoted || cells.back().empty())) {
      quoted = !quoted;
    } else if (!quoted && (c == '\n' || c == '\r')) {
      return cells;
    } else if (!quoted && c == delimiter) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  return quoted || text.size() >= longest_seed_header / 2 ? std::vector<std::string>() : cells;
}

// dbt puts a name into its CREATE TABLE as it stands, unless told to quote it. Null if that gives no identifier.
std::optional<std::string> column_identifier(std::string_view name, bool quote) {
  if (trim(name).empty() || name.contains("{{") || (quote && name.contains('"'))) return std::nullopt;
  if (quote) return quote_identifier(name);
  name = trim(name);
  std::string written = bare_identifier(name);
  if (written.starts_with('"') && written != name) return std::nullopt;
  return written;
}

bool may_reshape_table(const Label& hook) {
  const std::string sql = lower(hook.text);
  const std::string first = fmt(" {} ", word_at(sql, skip_blanks(sql, 0)));
  if (trim(sql).empty()) return false;
  const bool is_plain =
      std::string_view(" grant revoke comment delete insert update merge truncate use set alter ").contains(first);
  return !is_plain ||
         std::ranges::any_of(std::array{"add", "rename", "swap", "create", "call"}, [&](std::string_view word) {
           for (auto at = sql.find(word, 1); at != sql.npos; at = sql.find(word, at + 1)) {
             if (!is_word_part(sql[at - 1]) && word_at(sql, at) == word) return true;
           }
           return false;
         });
}

Outside::Table catalog_table(const Node& columns) {
  std::multimap<double, Outside::Column> by_index;
  for (const Node& column : columns.children) {
    by_index.emplace(settings::parse_number(column["index"].text).value_or(0),
                     Outside::Column{.name = column.key, .type = upper(word_at(column["type"].text, 0))});
  }
  Outside::Table table;
  for (auto& [index, column] : by_index) table.columns.push_back(std::move(column));
  return table;
}

// The columns that YAML describes for each source table, by its key in catalog.json: `source.PACKAGE.SOURCE.TABLE`.
std::unordered_map<std::string, const Node*> described_columns(const Project& project) {
  std::unordered_map<std::string, const Node*> described;
  for (const Package& package : project.packages) {
    for (const Node& file : package.properties) {
      for (const Node& source : file["sources"].children) {
        for (const Node& table : source["tables"].children)
          described[fmt("source.{}.{}.{}", package.name, source["name"].text, table["name"].text)] = &table["columns"];
      }
    }
  }
  return described;
}

}  // namespace

std::vector<ColumnText> seed_columns(const Project& project, const Model& seed) {
  const auto package = std::ranges::find(project.packages, seed.package, &Package::name);
  if (package == project.packages.end()) return {};
  const std::string path = resolve(package->root, seed.path);
  const std::string delimiter = seed.setting("delimiter") ? seed.text("delimiter") : ",";
  if (delimiter.size() != 1 || !project.workspace.is_file(path)) return {};
  const std::string start = decode_text(project.workspace.tree().head(path, longest_seed_header));
  if (start.starts_with("version https://git-lfs")) return {};
  const Setting* types = seed.setting("column_types");
  std::vector<ColumnText> columns;
  std::set<std::string> seen;
  for (const std::string& cell : seed_header(start, delimiter.front())) {
    // dbt invents names for empty or repeated header cells, so then the columns are not known.
    const auto name = column_identifier(cell, seed.flag("quote_columns"));
    if (!name || cell.contains("\uFFFD") || !seen.insert(*name).second) return {};
    const jinja::Value* type = types && types->value.dict() ? types->value.dict()->find(cell) : nullptr;
    const bool is_typed = type && type->string() && !type->text().contains('{');
    columns.push_back({.name = *name, .type = is_typed ? type->text() : "", .origin = first_line(*seed.file)});
  }
  return columns;
}

std::vector<ColumnText> contract_columns(const Model& model) {
  const Setting* contract = model.setting("contract");
  const jinja::Value* enforced =
      contract && contract->value.dict() ? contract->value.dict()->find("enforced") : nullptr;
  if (!model.columns || !enforced || lower(enforced->text()) != "true") return {};
  std::vector<ColumnText> columns;
  for (const Node& column : model.columns->children) {
    const auto name = column_identifier(column["name"].text, column["quote"].is_true());
    const std::string& type = column["data_type"].text;
    if (!name || type.empty() || type.contains('{')) return {};
    const auto is_not_null = [](const Node& constraint) { return constraint["type"].text == "not_null"; };
    const Span place = column["name"].span;
    columns.push_back({.name = *name,
                       .type = type,
                       .not_null = std::ranges::any_of(column["constraints"].children, is_not_null),
                       .origin = is_yaml(place.file->path()) ? place : first_line(*model.file)});
  }
  return columns;
}

bool may_gain_columns(const Model& model) {
  const std::string on_change = lower(model.text("on_schema_change"));
  const bool follows_query = !on_change.empty() && on_change != "ignore" && on_change != "fail";
  return model.later_runs_differ || (model.materialized() == "incremental" && follows_query) ||
         std::ranges::any_of(model.hooks(), may_reshape_table);
}

Node load_catalog(Workspace& workspace, const std::string& path) {
  const SourceFile* file = workspace.is_file(path) ? workspace.load(path) : nullptr;
  if (!file) return {};
  if (File* found = workspace.find(path)) found->claimed = true;
  try {
    bool in_sources = false;
    return parse_json(*file, [&](std::size_t depth, std::string_view key) {
      if (depth == 1) in_sources = key == "sources";
      return depth == 1 ? in_sources || key == "nodes" : depth != 3 || in_sources || key != "columns";
    });
  } catch (const BrokenDocument& error) {
    report_broken(workspace, "JSON", error, Secrets::possible, Confidence::likely);
    return {};
  }
}

void take_source_columns(const Project& project, const Node& catalog) {
  if (!catalog) return;
  const auto described = described_columns(project);
  for (const Node& entry : catalog["sources"].children) {
    const auto id = split(entry.key, '.');  // source.PACKAGE.SOURCE.TABLE
    const auto source =
        id.size() == 4 ? project.sources.find({std::string(id[2]), std::string(id[3])}) : project.sources.end();
    const auto name = source == project.sources.end() ? std::nullopt : parse_name(source->second.sql());
    if (!name || name->object != entry["metadata"]["name"].text || entry["columns"].children.empty()) continue;
    Outside::Table table = catalog_table(entry["columns"]);
    // If YAML describes a column that the catalog lacks, the catalog is out of date and may lack others too.
    const auto listed = described.find(entry.key);
    for (const Node& column :
         listed == described.end() ? std::span<const Node>() : std::span<const Node>(listed->second->children)) {
      table.complete &= std::ranges::any_of(table.columns, [&](const Outside::Column& known) {
        return equal_ignoring_case(known.name, unquoted(column["name"].text));
      });
    }
    project.workspace.add_outside_table(*name, std::move(table));
  }
}

}  // namespace dtplan::project::dbt
