#include "server/mcp/placement.h"

#include <algorithm>
#include <set>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"
#include "project/sql_text.h"
#include "server/mcp/shorthand.h"

namespace dtplan::server::mcp {
namespace {

constexpr std::string_view statement_file = "<statement>.sql";

std::string statement_path(const std::string& root) {
  return root == "." ? std::string(statement_file) : fmt("{}/{}", root, statement_file);
}

bool is_stated(const catalog::Object& object) {
  return object.defined && !object.local && (object.written || object.define) && object.statement;
}

bool is_redefinition(const catalog::Object& given, const catalog::Object& old) {
  const auto is_relation = [](const catalog::Object& object) { return object.is_table() || object.has_query(); };
  const auto fits = [](const std::string& a, const std::string& b) { return a.empty() || b.empty() || a == b; };
  return (given.kind == old.kind || (is_relation(given) && is_relation(old))) &&
         given.parameter_types == old.parameter_types && fits(given.name.schema, old.name.schema) &&
         fits(given.name.database, old.name.database);
}

// Whether it drops a schema or a database, or suspends something. In a standalone script the analysis takes these for
// manual maintenance and ignores them, so it would wrongly report no change.
bool stops_others(const ast::Statement& statement) {
  const auto* drop = statement.as<ast::Drop>();
  const auto* alter = statement.as<ast::Alter>();
  const auto* suspend = alter ? std::get_if<ast::Alter::Suspend>(&alter->action) : nullptr;
  return (drop && !drop->undo && drop->kind >= ast::ObjectKind::database) || (suspend && suspend->suspended);
}

// In the middle of a script, an ALTER could run before its table exists, and a USE would change what follows it.
bool may_stand_anywhere(const ast::Statement& statement) {
  const auto* create = statement.as<ast::Create>();
  return statement.as<ast::Set>() || (create && create->kind < ast::ObjectKind::warehouse);
}

Span without_semicolon(Span statement) {
  if (statement.text().ends_with(';')) --statement.end;
  return statement;
}

std::string statement_named(const catalog::Object& given, std::string_view name) {
  const Span statement = without_semicolon(given.statement);
  std::string text(statement.text());
  if (statement.contains(given.span)) text.replace(given.span.begin - statement.begin, given.span.text().size(), name);
  return text;
}

class StatementPlacer {
 public:
  StatementPlacer(const analysis::Analysis& base, SpeltOut text)
      : compilation_(*base.compilation), rest_(std::move(text.sql)), placement_{.notes = std::move(text.notes)} {
    for (const catalog::Object* object : compilation_.catalog.objects()) {
      if (!is_stated(*object)) continue;
      ++by_statement_[place_key(object->statement)];
      ++by_script_[object->session.script];
      if (object->counts()) by_name_.emplace(object->name.object, object);
    }
    const auto& projects = compilation_.repository.projects;
    const auto largest = std::ranges::max_element(projects, {}, [](const auto& one) { return one.scripts.size(); });
    if (largest != projects.end()) project_ = &*largest;
  }

  Placement place(const analysis::Analysis& base) && {
    // Only an analysis renders the templates, and so tells what the text defines.
    Placement alone = place_file(statement_path(project_ ? project_->root : "."), rest_);
    const analysis::Analysis probe = analysis::trial(base, alone.overlay);
    const auto& scripts = probe.compilation->scripts;
    const auto script = std::ranges::find(scripts, alone.given.front().path, [](const auto& one) {
      return one.source->file ? one.source->file->path() : std::string();
    });
    if (script == scripts.end() || script->parsed->analyzed + script->parsed->failed == 0) {
      throw Error(
          "`sql` holds no statement that dtplan checks. Give a query, or a whole CREATE, ALTER or DROP; for a dbt or "
          "SQLMesh model, give its path as `file`");
    }
    for (const catalog::Object& object : probe.compilation->catalog.all()) {
      if (!is_stated(object) || !alone.holds(object.statement)) continue;
      if (const catalog::Object* old = redefined_by(object)) take_place(object, *old);
    }
    place_rest(*script->parsed);
    write_splices();
    return std::move(placement_);
  }

 private:
  struct Splice {
    std::size_t end = 0;
    std::string text;
  };

  const catalog::Object* redefined_by(const catalog::Object& given) const {
    std::vector<const catalog::Object*> found;
    for (auto [at, end] = by_name_.equal_range(given.name.object); at != end; ++at) {
      if (is_redefinition(given, *at->second)) found.push_back(at->second);
    }
    const auto is_exact = [&](const catalog::Object* old) { return old->name == given.name; };
    if (std::ranges::any_of(found, is_exact)) std::erase_if(found, std::not_fn(is_exact));
    if (found.size() <= 1) return found.empty() ? nullptr : found.front();
    throw Error(fmt("{} could be {} at {} or {} at {}; qualify its name, or give the file's whole text with `file`",
                    given.quoted(), found[0]->quoted(), describe(found[0]->span), found[1]->quoted(),
                    describe(found[1]->span)));
  }

  void take_place(const catalog::Object& given, const catalog::Object& old) {
    if (!replaced_.insert(&old).second) throw Error(fmt("`sql` defines {} twice", old.quoted()));
    const project::Script& script = *old.session.script;
    project_ = &compilation_.repository.projects[old.session.project];
    const bool is_sql = script.deployment <= project::Deployment::dcm;
    if (is_sql && by_statement_[place_key(old.statement)] == 1 && old.statement.contains(old.span) &&
        script.deployment != project::Deployment::versioned) {
      const Span statement = without_semicolon(old.statement);
      splices_[statement.file][statement.begin] = {statement.end, statement_named(given, old.span.text())};
      if (script.deployment == project::Deployment::loose) homes_[given.statement.begin] = statement;
    } else if (script.deployment == project::Deployment::versioned) {
      // An applied migration must not be edited, so the new definition stays in `rest_` and runs after the last one.
      if (given.statement.contains(given.span)) renamed_[given.span.begin] = {given.span.end, old.name.text()};
      placement_.notes.push_back(fmt("{} follows its definition at {}.", old.quoted(), describe(old.span)));
      return;
    } else if (!is_sql && by_script_[&script] == 1 && !script.unrendered) {
      const std::string path = fmt("<statement for {}>", old.name.text());
      const auto position = static_cast<std::size_t>(&script - project_->scripts.data());
      placement_.overlay.scripts.replaced[{old.session.project, position}] =
          std::make_shared<const SourceFile>(path, statement_named(given, old.name.text()));
      placement_.given.push_back({path});
    } else {
      throw Error(
          fmt("{} is generated at {}, and cannot be replaced alone; give that file's whole new text with `file`",
              old.quoted(), describe(old.span)));
    }
    placement_.notes.push_back(fmt("{} takes the place of its definition at {}.", old.quoted(), describe(old.span)));
    for (std::size_t i = given.statement.begin; i < given.statement.end; ++i) {
      if (rest_[i] != '\n' && rest_[i] != '\r') rest_[i] = ' ';
    }
  }

  void place_rest(const sql::Script& parsed) {
    for (const auto& [begin, name] : renamed_ | std::views::reverse) rest_.replace(begin, name.end - begin, name.text);
    std::size_t first = project::skip_blanks(rest_, 0);
    while (first < rest_.size() && rest_[first] == ';') first = project::skip_blanks(rest_, first + 1);
    if (first >= rest_.size()) return;

    const SourceFile* last_migration = nullptr;
    for (const project::Script& script : project_ ? project_->scripts : std::span<const project::Script>()) {
      if (script.deployment == project::Deployment::versioned) last_migration = script.file;
    }
    const std::string_view subject = replaced_.size() > renamed_.size() ? "The rest" : "The text";
    if (last_migration) {
      const std::size_t end = last_migration->text().size();
      splices_[last_migration][end] = {end, "\n;\n" + rest_};
      placement_.notes.push_back(
          fmt("{} runs after the last migration, and is shown at the end of {}.", subject, last_migration->path()));
      return;
    }
    if (std::ranges::any_of(parsed.statements, stops_others)) {
      throw Error(
          "this project has no migrations, so dtplan cannot tell when a DROP SCHEMA or a SUSPEND would run. To see "
          "what a removal breaks, give the defining file without it, with `file`");
    }
    if (!homes_.empty() && std::ranges::all_of(parsed.statements, may_stand_anywhere)) return place_rest_beside_homes();
    const std::string path = statement_path(project_ ? project_->root : ".");
    placement_.overlay.files[path] = rest_;
    placement_.given.push_back({path});
    placement_.notes.push_back(fmt("{} is read as a new script, {}.", subject, path));
  }

  // A redefinition may need the statements before it, and a new script would not have its script's schema or variables.
  void place_rest_beside_homes() {
    std::size_t placed = 0;
    for (const auto& [offset, home] : homes_) {
      std::string& text = splices_[home.file][home.begin].text;
      text.insert(0, rest_, placed, offset - placed);
      placed = offset;
      if (offset == homes_.rbegin()->first) text += fmt("\n;{}\n", trim(std::string_view(rest_).substr(offset)));
    }
    placement_.notes.emplace_back("The rest is tried in the same place, in the order given.");
  }

  void write_splices() {
    for (const auto& [file, splices] : splices_) {
      std::string& text = placement_.overlay.files[file->path()];
      std::size_t copied = 0;
      for (const auto& [begin, splice] : splices) {
        text += file->text().substr(copied, begin - copied);
        placement_.given.push_back({file->path(), text.size(), text.size() + splice.text.size()});
        text += splice.text;
        copied = splice.end;
      }
      text += file->text().substr(copied);
    }
  }

  const analysis::Compilation& compilation_;
  const project::Project* project_ = nullptr;  // the project that `rest_` is added to
  std::string rest_;                           // the agent's text, with the definitions placed elsewhere blanked out
  std::multimap<std::string_view, const catalog::Object*> by_name_;
  std::map<decltype(place_key(Span())), std::size_t> by_statement_;  // how many objects each defines
  std::map<const project::Script*, std::size_t> by_script_;
  std::set<const catalog::Object*> replaced_;
  std::map<std::size_t, Span> homes_;      // the statements of loose scripts that are replaced, by offset in `rest_`
  std::map<std::size_t, Splice> renamed_;  // names to qualify in `rest_`, by offset
  std::map<const SourceFile*, std::map<std::size_t, Splice>> splices_;
  Placement placement_;
};

}  // namespace

bool Placement::holds(const Span& span) const {
  return span && std::ranges::any_of(given, [&](const Stretch& stretch) {
           return span.file->path() == stretch.path && stretch.begin <= span.begin && span.begin < stretch.end;
         });
}

void Placement::require_read(const analysis::Analysis& after) const {
  const SourceFiles& sources = after.compilation->repository.sources;
  for (const auto& [path, text] : overlay.files) {
    if (!std::ranges::contains(sources, path, &SourceFile::path))
      throw Error(fmt("`{}` would not be read: it is ignored, excluded, or no part of a project", path));
    const auto is_its_script = [&](const catalog::ParsedScript& script) {
      return script.source->file && script.source->file->path() == path;
    };
    if (std::ranges::any_of(after.compilation->scripts, is_its_script)) continue;
    for (const Finding& finding : after.compilation->repository.findings) {
      if (finding.rule == "file-not-read" && finding.span && finding.span.file->path() == path)
        throw Error(finding.message);
    }
  }
}

Placement place_file(const std::string& path, const std::string& text) {
  return {.overlay = {.files = {{path, text}}}, .given = {{path}}};
}

Placement place_statements(const analysis::Analysis& base, const std::string& sql) {
  return StatementPlacer(base, spell_out(base, decode_text(sql))).place(base);
}

}  // namespace dtplan::server::mcp
