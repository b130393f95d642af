#include "change/rename/rename.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "change/rename/subject.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace renaming {

Subject::Subject(const analysis::Analysis& whole, Span position) : analysis(whole), names(*whole.compilation) {
  const std::vector<Occurrence> found = names.at(position);
  if (found.empty()) throw Error("there is no name here that dtplan can rename");
  start = found.front();
  const Symbol& named = symbol();
  const catalog::Object* object = named.kind == Symbol::Kind::object ? named.object : nullptr;
  if (start.call || (object && object->kind > catalog::Kind::stream))
    refuse(start.span, "only tables, views, streams, columns, CTEs and aliases can be renamed");
  if (!named.is_sure) refuse(start.span, "which column it means is not known for sure");
  if (!named.span) {
    refuse(start.span, is_column() ? fmt("it is a column of `{}`, which the project does not declare; give it an alias",
                                         named.table.text())
                                   : "the project does not define it");
  }
  if (object && (object->contested || object->local))
    refuse(named.span, object->local ? "it is made when a body runs" : "more than one file defines or drops it");
  const auto moves_it = [&](const catalog::Action& action) { return action.is_move() && action.object == object; };
  if (object && !analysis::names::has_word(named.span.text(), named.name) &&
      std::ranges::any_of(whole.compilation->catalog.actions(), moves_it))
    refuse(named.span, "it is made under another name, and gets this one from ALTER");
  const bool is_file =
      named.kind == Symbol::Kind::ephemeral || (object && (object->deployment() == project::Deployment::dbt ||
                                                           object->deployment() == project::Deployment::snowddl));
  if (!is_file) return;
  named_file = object ? object->session.script->file : named.span.file;
  const std::string extension = project::extension_of(named_file->path());
  if (!equal_ignoring_case(project::stem_of(named_file->path()), named.name) ||
      (extension != "sql" && !project::is_yaml(named_file->path())))
    refuse(named.span, "its name is not that of a SQL model's file");
}

bool Subject::is_carried_by(const resolve::Tree& tree, const resolve::Scan& scan) {
  const auto is_it = [&](resolve::ColumnId column) {
    return tree[column].name == symbol().name && names.trace(tree, column).symbol == symbol();
  };
  return std::ranges::any_of(scan.columns, is_it) || std::ranges::any_of(scan.unlisted, is_it);
}

void Subject::refuse(Span place, std::string_view why) const {
  throw Error(fmt("cannot rename `{}`: {}{}", quote_identifier(symbol().name), why,
                  place ? fmt(" ({})", describe(place)) : ""));
}

}  // namespace renaming

Renamable renamable_at(const analysis::Analysis& analysis, Span position) {
  const renaming::Subject subject(analysis, position);
  if (subject.start.is_spelt) return {subject.start.span, std::string(subject.start.span.text())};
  if (!subject.named_file) subject.refuse(subject.start.span, "a template builds this name");
  return {subject.start.span, std::string(project::stem_of(subject.named_file->path()))};
}

Renaming rename(const analysis::Analysis& analysis, Span position, const std::string& new_name) {
  renaming::Subject subject(analysis, position);
  subject.new_name = new_name;
  subject.namesakes = subject.names.all_named(subject.symbol().name);
  subject.readers = subject.names.readers(subject.start);
  for (const renaming::Unit* reader : subject.readers) {
    if (!subject.is_column() || !reader->object) continue;
    subject.carriers.insert(reader->object->name.object);
    if (!reader->script->model) continue;
    // dbt's text names models, which may have an alias or be ephemeral.
    subject.carriers.insert(upper(project::stem_of(reader->script->file->path())));
    const ast::Query* query = resolve::query_of(*reader->object);
    for (const ast::Cte& cte : query ? query->ctes : std::span<const ast::Cte>()) {
      if (cte.name.name.starts_with(analysis::names::ephemeral_prefix))
        subject.carriers.insert(cte.name.name.substr(analysis::names::ephemeral_prefix.size()));
    }
  }
  renaming::check_new_name(subject);
  renaming::check_uses(subject);
  Renaming result = renaming::edit_texts(subject);
  renaming::prove(subject, result);
  return result;
}

}  // namespace dtplan::change
