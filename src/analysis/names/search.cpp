#include <algorithm>

#include "analysis/names/names.h"
#include "base/text.h"
#include "project/documents/document.h"
#include "project/files/paths.h"

namespace dtplan::analysis::names {
namespace {

void sort_by_place(std::vector<Occurrence>& found) {
  std::ranges::stable_sort(found, comes_before, &Occurrence::span);
  const auto is_repeat = [](const Occurrence& a, const Occurrence& b) {
    return is_same_place(a.span, b.span) && a.symbol == b.symbol && a.symbol.is_sure == b.symbol.is_sure;
  };
  found.erase(std::ranges::unique(found, is_repeat).begin(), found.end());
}

// A statement that a tool generates, such as a dbt model's, may come from anywhere in its file.
bool may_hold(const Unit& unit, Span position) {
  if (is_inside(position, unit.span)) return true;
  const project::Script* script = unit.script;
  return script && script->deployment > project::Deployment::dcm && script->file->path() == position.file->path();
}

}  // namespace

std::vector<Occurrence> Names::at(Span position) {
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (script.source->file->path() == position.file->path()) read_queries(script);
  }
  const Filter is_there = [&](Span extent, std::string_view) { return is_inside(position, extent); };
  std::vector<Occurrence> found;
  bool has_unit = false;
  for (const Unit& unit : units_) {
    if (!may_hold(unit, position)) continue;
    has_unit = true;
    collect(unit, is_there, found);
  }
  // An ephemeral dbt model has no unit of its own: it is a CTE inside each model that reads it.
  const std::string cte = fmt("{}{}", ephemeral_prefix, project::stem_of(position.file->path()));
  for (const Unit& unit : units_) {
    if (!has_unit && found.empty() && unit.script && unit.script->model && has_word(unit.script->sql.text(), cte))
      collect(unit, is_there, found);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (found.empty() && script.source->file->path() == position.file->path()) collect(script, is_there, found);
  }
  // Prefer a name written literally at the position, then the shortest. If a template expression produces several
  // names, prefer a table.
  const auto rank = [&](const Occurrence& each) {
    const bool is_table = each.symbol.kind == Symbol::Kind::object || each.symbol.kind == Symbol::Kind::ephemeral;
    return std::tuple(!each.is_spelt || !is_inside(position, each.span), each.extent.end - each.extent.begin,
                      !each.is_spelt && !is_table);
  };
  std::ranges::stable_sort(found, {}, rank);
  if (found.empty()) return found;
  const Occurrence best = found.front();
  std::erase_if(found, [&](const Occurrence& each) { return rank(each) != rank(best); });
  sort_by_place(found);
  if (!best.is_spelt) found.resize(1);
  return found;
}

std::vector<const Unit*> Names::readers(const Occurrence& start) {
  const Symbol& symbol = start.symbol;
  const bool is_column = symbol.kind == Symbol::Kind::column;
  const bool is_local = symbol.kind == Symbol::Kind::cte || symbol.kind == Symbol::Kind::alias;
  const bool is_relation =
      symbol.kind == Symbol::Kind::object && (!symbol.object || symbol.object->kind < catalog::Kind::stream);
  std::set<const Unit*> found;
  std::vector<std::string> pending = {is_relation ? symbol.name : symbol.table.object};
  const auto take = [&](const Unit& unit) {
    if (found.insert(&unit).second && unit.object && is_column) pending.push_back(unit.object->name.object);
  };
  if (start.unit) take(*start.unit);
  if (const Unit* own = symbol.object ? unit_of(*symbol.object) : nullptr) take(*own);

  const std::string word = symbol.kind == Symbol::Kind::ephemeral ? fmt("{}{}", ephemeral_prefix, symbol.name)
                           : !is_column && !is_local              ? symbol.name
                           : symbol.span ? fmt("{}{}", ephemeral_prefix, project::stem_of(symbol.span.file->path()))
                                         : "";
  FlatMap<const project::Script*, bool> says_word;
  std::multimap<std::string, const Unit*> by_table;
  for (const Unit& unit : units_) {
    if (symbol.span && may_hold(unit, symbol.span)) take(unit);
    if (is_column || is_relation) {
      for (std::string& table : tables_named(unit)) by_table.emplace(std::move(table), &unit);
    }
    if (is_relation || !unit.script || ((is_column || is_local) && !unit.script->model)) continue;
    const auto [entry, is_new] = says_word.try_emplace(unit.script, false);
    if (is_new) entry->second = has_word(unit.script->sql.text(), word);
    if (entry->second) take(unit);
  }
  while (!pending.empty()) {
    const std::string table = std::move(pending.back());
    pending.pop_back();
    const auto [first, last] = by_table.equal_range(table);
    for (auto reader = first; reader != last; ++reader) take(*reader->second);
    by_table.erase(first, last);
  }
  return {found.begin(), found.end()};
}

std::vector<Occurrence> Names::references(const Occurrence& start) {
  const Symbol& symbol = start.symbol;
  if (!symbol.span && symbol.table.object.empty()) return {start};
  const Filter has_name = [&](Span, std::string_view name) { return name == symbol.name; };
  const bool needs_word = symbol.kind == Symbol::Kind::column;
  std::vector<Occurrence> found;
  std::set<const project::Script*> scripts;
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (!has_word(script.source->sql.text(), symbol.name)) continue;
    scripts.insert(script.source);
    if (symbol.kind <= Symbol::Kind::column) read_queries(script);
  }
  for (const Unit* unit : readers(start)) {
    if (!needs_word || scripts.contains(unit->script) || unit == start.unit) collect(*unit, has_name, found);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (symbol.kind <= Symbol::Kind::column && scripts.contains(script.source)) collect(script, has_name, found);
  }
  std::erase_if(found, [&](const Occurrence& each) { return each.symbol != symbol; });
  sort_by_place(found);
  return found;
}

std::vector<Occurrence> Names::references_in(const SourceFile& file, const Occurrence& start) {
  const Symbol& symbol = start.symbol;
  if (!symbol.span && symbol.table.object.empty()) return {start};
  const Span text = whole_file(file);
  const Filter is_wanted = [&](Span extent, std::string_view name) {
    return name == symbol.name && is_inside(extent, text);
  };
  std::vector<Occurrence> found;
  for (const Unit& unit : units_) {
    if (&unit == start.unit || (is_inside(unit.span, text) && has_word(unit.span.text(), symbol.name)))
      collect(unit, is_wanted, found);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (script.source->file->path() == file.path()) collect(script, is_wanted, found);
  }
  std::erase_if(found, [&](const Occurrence& each) { return each.symbol != symbol; });
  sort_by_place(found);
  return found;
}

std::vector<Occurrence> Names::all_named(std::string_view name) {
  read_queries(name);
  const Filter has_name = [&](Span, std::string_view other) { return equal_ignoring_case(name, other); };
  const std::string cte = fmt("{}{}", ephemeral_prefix, name);
  std::vector<Occurrence> found;
  std::set<const project::Script*> scripts;
  for (const catalog::ParsedScript& script : compilation.scripts) {
    const std::string_view text = script.source->sql.text();
    if (has_word(text, name) || has_word(text, cte)) scripts.insert(script.source);
  }
  for (const Unit& unit : units_) {
    const auto is_it = [&](const std::string& table) { return table == name; };
    if (scripts.contains(unit.script) || std::ranges::any_of(tables_named(unit), is_it)) collect(unit, has_name, found);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (scripts.contains(script.source)) collect(script, has_name, found);
  }
  sort_by_place(found);
  return found;
}

Span Names::declared_source(const Occurrence& table) const {
  const std::string_view call = table.extent.text();
  if (table.symbol.kind != Symbol::Kind::object || !has_word(call, "source")) return {};
  for (const auto& file : compilation.repository.sources) {
    if (!project::is_yaml(file->path()) || !has_word(file->text(), "sources")) continue;
    try {
      const project::Node yaml = project::parse_yaml(MappedText(*file));
      for (const project::Node& source : yaml["sources"].children) {
        for (const project::Node& listed : source["tables"].children) {
          const project::Node& identifier = listed["identifier"] ? listed["identifier"] : listed["name"];
          if (has_word(call, source["name"].text) && has_word(call, listed["name"].text) &&
              equal_ignoring_case(identifier.text, table.symbol.name))
            return listed["name"].span;
        }
      }
    } catch (const project::BrokenDocument&) {
      continue;  // the analysis already reports broken YAML
    }
  }
  return {};
}

}  // namespace dtplan::analysis::names
