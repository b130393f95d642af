#include <algorithm>
#include <filesystem>

#include "base/places.h"
#include "base/text.h"
#include "change/rename/inert.h"
#include "change/rename/subject.h"
#include "project/dbt/model_config.h"
#include "project/documents/document.h"
#include "project/files/paths.h"
#include "project/files/walk.h"

namespace dtplan::change::renaming {
namespace {

using analysis::names::find_words;
using analysis::names::has_word;
using analysis::names::is_inside;

// From each `endmacro` back to the last `macro` before it.
Places<> macros_in(const SourceFile& file) {
  const std::vector<Span> starts = find_words(whole_file(file), "macro");
  std::vector<Span> bodies = find_words(whole_file(file), "endmacro");
  for (Span& body : bodies) {
    const auto after = std::ranges::lower_bound(starts, body.begin, {}, &Span::begin);
    body.begin = after == starts.begin() ? 0 : std::prev(after)->end;
  }
  return Places<>::of(bodies, std::identity());
}

bool may_hold_sql(std::string_view path) {
  return is_sql_file(path) ||
         has_word("py ipynb js ts java scala sh ps1 tf tfvars hcl yml yaml toml lkml", project::extension_of(path));
}

// Checks every occurrence of the name in the project's files. Each is edited, or is known to mean something else. Any
// other occurrence makes the rename fail.
class WordAudit {
 public:
  explicit WordAudit(Subject& subject)
      : subject_(subject),
        compilation_(*subject.analysis.compilation),
        name_(subject.symbol().name),
        workspace_(compilation_.request.input, subject.analysis.settings) {
    for (const Occurrence& use : subject.namesakes) {
      if (!use.is_spelt) continue;
      const bool is_it = use.symbol == subject.symbol();
      uses_[use.span.file->path()][use.span.begin] |= is_it;
    }
    for (const catalog::Action& action : compilation_.catalog.actions()) {
      if (action.position.applied) applied_.insert(action.session.script->file->path());
    }
    for (const catalog::ParsedScript& script : compilation_.scripts) {
      scripts_.insert(script.source->file->path());
      if (script.source->applied == true) applied_.insert(script.source->file->path());
    }
    for (const Unit* reader : subject.readers) readers_.insert(reader->script->file->path());
    if (subject.is_column() || subject.is_local()) note_constants();
  }

  Renaming run() && {
    for (const std::string& path : paths()) {
      const SourceFile* loaded = workspace_.is_file(path) ? workspace_.load(path) : nullptr;
      if (loaded && has_word(loaded->text(), name_)) audit(*loaded);
    }
    for (const auto& [path, uses] : uses_) {
      if (std::ranges::contains(uses | std::views::values, true))
        subject_.refuse({}, fmt("{} uses it, but that use cannot be edited", path));
    }
    if (subject_.named_file) move_file();
    return std::move(result_);
  }

 private:
  std::string absolute(std::string_view path) const { return project::resolve(workspace_.working_folder(), path); }

  std::set<std::string> paths() {
    std::set<std::string> all;
    for (const std::string& path : uses_ | std::views::keys) all.insert(absolute(path));
    if (subject_.is_local()) return all;
    for (const std::string& path : scripts_) all.insert(absolute(path));
    for (const auto& file : compilation_.repository.sources) {
      if (may_hold_sql(file->path())) all.insert(absolute(file->path()));
    }
    std::vector<std::string> roots = compilation_.request.input.paths;
    for (const project::Project& project : compilation_.repository.projects) roots.push_back(project.root);
    for (const std::string& root :
         std::set(std::from_range, roots | std::views::transform([&](const auto& each) { return absolute(each); }))) {
      if (workspace_.tree().kind(root) != project::FileTree::Kind::directory) continue;
      for (const project::File& file : project::walk(workspace_, root)) {
        if (!file.generated && may_hold_sql(file.path)) all.insert(file.path);
      }
    }
    for (const auto& settings : {subject_.analysis.settings.file, subject_.analysis.settings.calibration}) {
      if (!settings.empty()) all.insert(absolute(settings.string()));
    }
    return all;
  }

  // Marks the name as unrelated where it is in a query's constant, such as 'amount'. Strings in scripting blocks are
  // not marked, since they may be dynamic SQL.
  void note_constants() {
    std::set<const Unit*> units(std::from_range, subject_.readers);
    for (const Unit& unit : subject_.names.units()) {
      if (has_word(unit.span.text(), name_)) units.insert(&unit);
    }
    for (const Unit* unit : units) {
      const bool is_query = unit->object || (unit->step->dml && unit->step->dml->verb != ast::Dml::Verb::select);
      const resolve::Bound* bound = is_query ? subject_.names.bound(*unit) : nullptr;
      for (const auto& expression : bound ? bound->tree.expressions : std::span<const resolve::Expression>()) {
        const std::string_view text = expression.span.text();
        const bool is_data =
            expression.span && (expression.as<resolve::Constant>() || expression.as<resolve::DatePart>());
        if (!is_data || text.contains('{') || has_word(text, "SELECT") ||
            has_word(line_of(expression.span), "IDENTIFIER"))
          continue;
        for (const Span& word : find_words(expression.span, name_))
          uses_[word.file->path()].try_emplace(word.begin, false);
      }
    }
  }

  void audit(const SourceFile& loaded) {
    const SourceFile& file =
        *result_.files.emplace_back(std::make_shared<const SourceFile>(loaded.path(), std::string(loaded.text())));
    std::map<std::uint32_t, bool>& uses = uses_[file.path()];
    if (project::is_yaml(file.path())) read_properties(file, uses);
    const InertText inert(file);
    const Places<> macros = macros_in(file);
    const bool may_see_it = std::ranges::contains(uses | std::views::values, true) || can_see_subject(file);
    for (const Span& word : find_words(whole_file(file), name_)) {
      const auto use = uses.extract(word.begin);
      if (use ? use.mapped() : (subject_.is_model() && analysis::names::is_in_ref(word)) || is_its_setting(word)) {
        edit(word, macros);
      } else if (!use && may_see_it && !is_harmless(word) && !inert.holds(word)) {
        if (applied_.contains(file.path())) subject_.refuse(word, "a migration that has run names it");
        subject_.refuse(word, scripts_.contains(file.path()) ? "the name is also in SQL that dtplan does not follow"
                                                             : "a file that dtplan does not follow may name it");
      }
    }
  }

  bool can_see_subject(const SourceFile& file) const {
    if (project::name_of(file.path()).starts_with("dtplan.") && subject_.is_column()) return false;
    if (!subject_.is_column() || readers_.contains(file.path()) || has_word(file.text(), "endmacro")) return true;
    // dbt_project.yml configures whole folders, so it can refer to a column without naming its model.
    if (project::name_of(file.path()) == "dbt_project.yml") return true;
    // Dynamic SQL may get the table's name at run time, so it can use the column without naming the table.
    return has_word(file.text(), "IMMEDIATE") || has_word(file.text(), "IDENTIFIER") ||
           has_word(file.text(), "PROCEDURE") || std::ranges::any_of(subject_.carriers, [&](const std::string& table) {
             return has_word(file.text(), table);
           });
  }

  static std::string_view line_of(Span word) { return trim(word.file->line(word.file->position(word.begin).line)); }

  // The name in a heading of dtplan.toml, such as [tables."MARTS.SALES"].
  static std::optional<Name> heading_name(Span word) {
    const std::string_view line = line_of(word);
    const auto dot = line.find('.');
    if (!project::name_of(word.file->path()).starts_with("dtplan.") || !line.starts_with('[') || dot == line.npos)
      return std::nullopt;
    if (!has_word("tables sources", trim(line.substr(1, dot - 1)))) return Name{};
    const std::string_view name = unquoted(line.substr(dot + 1, line.find(']') - dot - 1));
    return parse_name(name.substr(name.find(':') + 1));
  }

  bool is_its_setting(Span word) const {
    const catalog::Object* object = subject_.is_column() ? nullptr : subject_.symbol().object;
    const auto typed = object ? heading_name(word) : std::nullopt;
    if (!typed || !object->name.ends_with(*typed) || word.file->text().substr(word.end).starts_with('.')) return false;
    for (const catalog::Object* other : compilation_.catalog.objects()) {
      if (other != object && other->counts() && other->is_table() && other->name.ends_with(*typed))
        subject_.refuse(word, "this setting is for another table too");
    }
    return true;
  }

  bool is_harmless(Span word) const {
    const std::string_view line = line_of(word);
    const std::string_view before = word.file->text().substr(0, word.begin);
    const std::string extension = project::extension_of(word.file->path());
    if (subject_.is_local()) {
      const auto holds = [&](const Unit* unit) { return is_inside(word, unit->span); };
      if (!subject_.start.unit->script->model && std::ranges::none_of(subject_.readers, holds)) return true;
    }
    // A `ref` names a model, and never a column.
    if (analysis::names::is_in_ref(word)) return subject_.is_column() || subject_.is_local();
    if (const auto typed = heading_name(word))
      return typed->object.empty() ||
             (!typed->schema.empty() && subject_.symbol().object && !subject_.symbol().object->name.schema.empty() &&
              typed->schema != subject_.symbol().object->name.schema);
    if (extension == "tf") {
      const std::string_view kind = before.substr(before.find_last_of(" \t\n{[(,") + 1);
      if (line.starts_with("resource ") || (kind.starts_with("snowflake_") && kind.ends_with('.'))) return true;
    }
    return false;
  }

  // Whether a dbt model has the column being renamed. Null if its query is not known.
  std::optional<bool> model_has_it(const std::string& model) const {
    const std::string cte_name = fmt("{}{}", analysis::names::ephemeral_prefix, upper(model));
    for (const Unit& unit : subject_.names.units()) {
      if (!unit.object || !unit.script->model) continue;
      if (unit.script->model->name == model)
        return subject_.names.trace(*unit.object, name_).symbol == subject_.symbol();
      // dbt inlines an ephemeral model as a CTE, so look for it in the models that read it.
      const ast::Query* query = resolve::query_of(*unit.object);
      const auto is_it = [&](const ast::Cte& cte) { return cte.name.name == cte_name; };
      const resolve::Bound* bound =
          query && std::ranges::any_of(query->ctes, is_it) ? subject_.names.bound(unit) : nullptr;
      if (!bound) continue;
      for (const auto& [scan, with] : bound->tree.all<resolve::QueryScan>()) {
        for (const auto& cte : with.ctes) {
          if (!is_it(*cte.syntax)) continue;
          if (subject_.is_carried_by(bound->tree, bound->tree[cte.query])) return true;
          if (!bound->tree[cte.query].open) return false;
        }
      }
    }
    return std::nullopt;
  }

  // Reads dbt's YAML for models, sources and columns, and records in `uses` which occurrences mean the subject.
  void read_properties(const SourceFile& file, std::map<std::uint32_t, bool>& uses) const try {
    std::map<std::uint32_t, bool> noted;
    const auto note = [&](const project::Node& node, bool is_it) {
      const bool means_it = is_it && equal_ignoring_case(node.text, name_);
      for (const Span& word : find_words(node.span, name_)) {
        if (analysis::names::is_in_ref(word)) continue;
        if (noted.try_emplace(word.begin, means_it).first->second != means_it)
          subject_.refuse(word, "a YAML anchor shares this entry with another model");
        uses.try_emplace(word.begin, means_it);
      }
    };
    const auto note_entry = [&](const project::Node& entry, bool is_it, std::optional<bool> has_it) {
      note(entry["name"], is_it);
      note(entry["description"], false);
      for (const project::Node& column : entry["columns"].children) {
        if (has_it) note(column["name"], *has_it);
        note(column["description"], false);
      }
    };
    const project::Node yaml = project::parse_yaml(MappedText(file));
    // A `relationships` test names a column of another model.
    for (std::vector pending = {&yaml}; subject_.is_column() && !pending.empty();) {
      const project::Node& node = *pending.back();
      pending.pop_back();
      for (const project::Node& child : node.children) pending.push_back(&child);
      const project::Node& test = node["arguments"] ? node["arguments"] : node;
      const std::string_view to = test["to"].text;
      if (node.key != "relationships" || !equal_ignoring_case(test["field"].text, name_) || !to.starts_with("ref(") ||
          !to.ends_with(')'))
        continue;
      if (const auto has_it = model_has_it(std::string(unquoted(trim(to.substr(4, to.size() - 5))))))
        note(test["field"], *has_it);
    }
    for (const project::Node& model : yaml["models"].children) {
      const auto has_name = [&](const project::Node& column) { return has_word(column["name"].text, name_); };
      const bool is_asked = subject_.is_column() && std::ranges::any_of(model["columns"].children, has_name);
      note_entry(model, subject_.is_model(), is_asked ? model_has_it(model["name"].text) : false);
    }
    for (const project::Node& source : yaml["sources"].children) {
      for (const project::Node& table : source["tables"].children) {
        // A source may be a table that the project itself makes.
        if (subject_.is_model() || (subject_.is_column() && !subject_.carriers.contains(upper(table["name"].text))))
          note_entry(table, false, false);
      }
    }
  } catch (const project::BrokenDocument&) {
    return;  // the audit then treats the file's occurrences as unknown
  }

  void edit(Span word, const Places<>& macros) {
    const std::string_view text = word.file->text();
    const std::string& path = word.file->path();
    if (applied_.contains(path)) subject_.refuse(word, "a migration that has run names it");
    if (project::extension_of(path) == "json" || path.contains("dbt_packages/"))
      subject_.refuse(word, "the name is used in a file that a tool generates or installs");
    const bool is_ref = analysis::names::is_in_ref(word);
    if (!is_ref && macros.any_around(word)) subject_.refuse(word, "a macro names it, and may be used for other tables");
    // Write the new name in capitals where case matters: in a quoted SQL name, or where another kind of file has the
    // old name in capitals. dbt matches a model's name with its file's, letter for letter.
    const bool is_quoted = text.substr(0, word.begin).ends_with('"') && text.substr(word.end).starts_with('"');
    const bool is_upper =
        !is_ref && !(subject_.is_model() && project::is_yaml(path)) &&
        (is_sql_file(path) ? is_quoted : word.text() == upper(word.text()) || (is_quoted && word.text() == name_));
    result_.edits.push_back({word, is_upper ? upper(subject_.new_name) : subject_.new_name});
  }

  void move_file() {
    const std::string from = absolute(subject_.named_file->path());
    const std::string to =
        project::child_of(project::parent_of(from), fmt("{}.{}", subject_.new_name, project::extension_of(from)));
    if (workspace_.is_file(to)) subject_.refuse({}, fmt("{} exists", workspace_.shown(to)));
    if (from.contains("/dbt_packages/"))
      subject_.refuse(subject_.symbol().span, "it is a model of an installed package");
    result_.moved[from] = to;
  }

  Subject& subject_;
  const analysis::Compilation& compilation_;
  const std::string& name_;
  project::Workspace workspace_;
  std::map<std::string, std::map<std::uint32_t, bool>> uses_;  // by path and offset: whether the word means the subject
  std::set<std::string> scripts_;                              // these three are paths
  std::set<std::string> applied_;
  std::set<std::string> readers_;
  Renaming result_;
};

}  // namespace

Renaming edit_texts(Subject& subject) { return WordAudit(subject).run(); }

}  // namespace dtplan::change::renaming
