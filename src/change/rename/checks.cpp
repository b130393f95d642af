#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include "base/encoding.h"
#include "base/limits.h"
#include "base/masking.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "base/words.h"
#include "change/rename/inert.h"
#include "change/rename/subject.h"
#include "project/files/paths.h"
#include "project/files/trees.h"
#include "project/sql_text.h"
#include "sql/scanner.h"

namespace dtplan::change::renaming {
namespace {

using analysis::names::has_word;
using analysis::names::is_same_place;

// Refuses queries that depend on the column's name without spelling it, such as NATURAL JOIN or OBJECT_CONSTRUCT(*).
void check_hidden_uses(Subject& subject, const resolve::Tree& tree) {
  const auto is_carried = [&](resolve::ScanId scan) { return subject.is_carried_by(tree, tree[scan]); };
  const auto is_in_reach = [&](const resolve::Scan& block) {
    return block.from() && std::ranges::any_of(block.from()->sources, is_carried, &resolve::Source::scan);
  };
  for (const resolve::Scan& scan : tree.scans) {
    for (const resolve::Join& join : scan.from() ? scan.from()->joins : std::span<const resolve::Join>()) {
      if (join.syntax->natural && is_in_reach(scan))
        subject.refuse(join.syntax->keyword, "a NATURAL join goes by the names of its columns");
    }
    const auto* query = scan.as<resolve::QueryScan>();
    const auto* change = scan.as<resolve::ModifyScan>();
    if ((query && std::ranges::any_of(query->syntax->branches, &ast::Branch::by_name) &&
         std::ranges::any_of(query->branches, is_carried)) ||
        (change && std::ranges::any_of(change->syntax->clauses, &ast::MergeClause::by_name) && is_in_reach(scan)))
      subject.refuse(scan.span, "BY NAME matches columns by their names");
    const auto* applied = scan.as<resolve::OperatorScan>();
    if (applied && applied->syntax->kind == ast::TableOperator::Kind::unpivot && is_carried(applied->input) &&
        !is_carried(scan.id))
      subject.refuse(scan.span, "UNPIVOT puts the column's name into its rows, so the data would change");
    const auto* select = scan.as<resolve::SelectScan>();
    for (const ast::SelectItem& item : select ? select->syntax->items : std::span<const ast::SelectItem>()) {
      const auto* star = item.value.as<ast::Star>();
      if (star && star->pattern && is_in_reach(scan)) subject.refuse(item.span(), "ILIKE picks columns by their names");
    }
  }
  const auto star_that_may_hold_it = [&](resolve::ExpressionId id) {
    const auto* star = tree[id].as<resolve::WholeRow>() ? tree[id].syntax->as<ast::Star>() : nullptr;
    // `t.*` may name a table of an outer query.
    const bool may_hold_it = star && (star->qualifier.empty() ? is_in_reach(tree[tree[id].block])
                                                              : std::ranges::any_of(tree.scans, is_in_reach));
    return may_hold_it ? star : nullptr;
  };
  for (const resolve::Expression& expression : tree.expressions) {
    const auto* call = expression.as<resolve::Call>();
    const bool makes_object =
        expression.is(ast::Operation::Kind::object) || (call && call->name.starts_with("OBJECT_"));
    if (makes_object && std::ranges::any_of(tree.operands(expression), star_that_may_hold_it))
      subject.refuse(expression.span, "its name is a key of this object");
    if (const ast::Star* star = star_that_may_hold_it(expression.id); star && star->pattern)
      subject.refuse(expression.span, "ILIKE picks columns by their names");
    const auto* unbound = expression.as<resolve::Unbound>();
    if (unbound && unbound->why == resolve::Unbound::Why::placeholder && is_in_reach(tree[expression.block]))
      subject.refuse(expression.span, "a template with no known value may name it");
  }
}

void check_unread_definitions(const Subject& subject) {
  for (const Unit& unit : subject.names.units()) {
    if (!unit.object || !(unit.object->unreadable || unit.script->unrendered)) continue;
    const std::string_view text = unit.script->unrendered ? unit.script->file->text() : unit.span.text();
    const auto is_named = [&](const std::string& relation) { return has_word(text, relation); };
    if (std::ranges::any_of(subject.carriers, is_named))
      subject.refuse(unit.object->span, "a statement that was not understood reads its table, and may select it");
  }
}

// dbt's `config` names tags and schemas, and `source` names tables that no model makes.
bool is_in_config_or_source(Span word) {
  const std::string_view before = word.file->text().substr(0, word.begin);
  const std::size_t opening = before.rfind("{{");
  if (opening == std::string_view::npos || before.substr(opening).contains("}}")) return false;
  const std::string_view tag = before.substr(std::min(before.find_first_not_of("{- \t\r\n", opening), before.size()));
  return (project::word_at(tag, 0) == "config" || project::word_at(tag, 0) == "source") && !has_word(tag, "if");
}

// A template may read the column's table for some values of its variables, and another table for others.
void check_other_branches(const Subject& subject) {
  std::map<std::string, const catalog::Object*> relations;  // by the word that a template would use
  for (const Unit& unit : subject.names.units()) {
    if (unit.object && unit.object->kind <= catalog::Kind::stream)
      relations.emplace(upper(unit.script->model ? unit.script->model->name : unit.object->name.object), unit.object);
  }
  for (const catalog::ParsedScript& script : subject.analysis.compilation->scripts) {
    const SourceFile* file = script.source->file;
    const std::string_view sql = script.source->sql.text();
    if (!file || !is_sql_file(file->path()) || sql == file->text() || !has_word(file->text(), "if")) continue;
    std::set<std::string> rendered;
    add_words(sql, rendered);
    std::set<std::string> written;
    add_words(file->text(), written);
    const auto is_named = [&](const std::string& table) { return written.contains(table) || rendered.contains(table); };
    if (std::ranges::none_of(subject.carriers, is_named)) continue;
    const InertText inert(*file);
    const std::string without_comments = masked(file->text());
    for (const std::string& word : written) {
      const auto relation = relations.find(word);
      if (relation == relations.end() || rendered.contains(word) || has_word(sql, relation->second->name.object))
        continue;
      for (const Span& place : analysis::names::find_words(whole_file(*file), word)) {
        if (!inert.holds(place) && without_comments[place.begin] != ' ' && !is_in_config_or_source(place))
          subject.refuse(place, "a template's other branch reads this table");
      }
    }
  }
}

// After ALTER TABLE a SWAP WITH b, the readers of each table read the other, so a column cannot be renamed in just one.
// This searches the text, since a task or a procedure may swap too.
void check_swaps(const Subject& subject) {
  for (const catalog::ParsedScript& script : subject.analysis.compilation->scripts) {
    const MappedText& sql = script.source->sql;
    if (!has_word(sql.text(), "SWAP")) continue;
    for (const auto part : sql.text() | std::views::split(';')) {
      const std::string_view statement(part);
      const auto is_named = [&](std::string_view word) { return has_word(statement, word); };
      if (!is_named("SWAP") || !is_named("WITH") || !is_named("ALTER") ||
          std::ranges::none_of(subject.carriers, is_named))
        continue;
      const auto end = static_cast<std::uint32_t>(part.end() - sql.text().begin());
      subject.refuse(sql.span(end - 1, end), "its table is swapped with another table, which would keep the old name");
    }
  }
}

// Whether the name may be a column of an earlier statement's result, read through RESULT_SCAN.
bool reads_result(const Subject& subject, const Occurrence& use) {
  return !use.declares && use.unit && has_word(use.unit->span.text(), "RESULT_SCAN") &&
         std::ranges::contains(subject.readers, use.unit->script, &Unit::script);
}

// The analysis does not keep the text of a Python model.
std::string code_on_disk(const Subject& subject, const SourceFile& file) {
  const project::Tree& tree = subject.analysis.compilation->request.input.tree;
  const std::string path = project::resolve(std::filesystem::current_path().string(), file.path());
  return decode_text((tree ? tree : project::disk())->read(path, limits::file_bytes).value_or(""));
}

// An undeclared column of the same name may be the one being renamed, if dtplan cannot see its table's query or cannot
// tell which table it is.
void check_undeclared_columns(const Subject& subject, const std::set<const Unit*>& readers) {
  const auto may_pass_it = [&](const Unit& unit) {
    const bool is_partly_seen = unit.script->guess || unit.script->deployment > project::Deployment::terraform;
    if (!unit.object || !is_partly_seen || readers.contains(&unit)) return false;
    const SourceFile& file = *unit.script->file;
    const std::string python = project::extension_of(file.path()) == "py" ? code_on_disk(subject, file) : "";
    return std::ranges::any_of(subject.carriers, [&](const std::string& relation) {
      return has_word(file.text(), relation) || has_word(python, relation);
    });
  };
  const bool has_unseen_reader = std::ranges::any_of(subject.names.units(), may_pass_it);
  const project::Outside& outside = subject.analysis.compilation->repository.outside;
  for (const Occurrence& use : subject.namesakes) {
    const Symbol& symbol = use.symbol;
    if (symbol.kind != Symbol::Kind::column || symbol.name != subject.symbol().name || symbol.span) continue;
    const std::string& table = symbol.table.object;
    const bool is_computed = table.empty() ? symbol.is_sure : has_placeholder(table);
    if (has_unseen_reader || is_computed || subject.carriers.contains(table) ||
        (!table.empty() && outside.unfollowed_definition(symbol.table)))
      subject.refuse(use.span, "dtplan cannot tell for sure what this use of the name refers to");
  }
}

// Whether the object has several definitions. Its readers are bound to only one, but may run while another is in
// effect.
bool is_defined_again(const catalog::Object& object) {
  const catalog::Object* earlier = object.replaced;
  return object.contested || (earlier && earlier->defined && !earlier->position.applied) ||
         (object.superseded_by && !object.position.applied);
}

bool may_be_same_table(const Name& outside, const Name& own) {
  const auto may_match = [](const std::string& a, const std::string& b) {
    return a == b || a.empty() || b.empty() || has_placeholder(a) || has_placeholder(b);
  };
  return may_match(outside.schema, own.schema) && may_match(outside.database, own.database);
}

void check_column_clash(Subject& subject, const std::string& stored) {
  const auto refuse = [&](Span place) {
    subject.refuse(place, fmt("a table or query that has it also has a column `{}`", stored));
  };
  for (const Unit* reader : subject.readers) {
    const auto relation = reader->object ? subject.analysis.compilation->resolved.relation(*reader->object) : nullptr;
    for (const auto& column : relation ? relation->columns : std::span<const resolve::Relation::Column>()) {
      if (column.name == stored &&
          subject.names.trace(*reader->object, subject.symbol().name).symbol == subject.symbol())
        refuse(column.span);
    }
    const resolve::Bound* bound = subject.names.bound(*reader);
    for (const resolve::Scan& scan : bound ? bound->tree.scans : std::span<const resolve::Scan>()) {
      for (const auto* list : {&scan.columns, &scan.unlisted}) {
        for (const resolve::ColumnId column : *list) {
          if (bound->tree[column].name == stored && subject.is_carried_by(bound->tree, scan))
            refuse(bound->tree[column].span);
        }
      }
    }
  }
}

}  // namespace

void check_uses(Subject& subject) {
  const Symbol& symbol = subject.symbol();
  const std::set<const Unit*> readers(std::from_range, subject.readers);
  const Occurrence* previous = nullptr;
  for (const Occurrence& use : subject.namesakes) {
    const bool is_it = use.symbol == symbol;
    if (previous && use.is_spelt && is_same_place(previous->span, use.span) && is_it != (previous->symbol == symbol))
      subject.refuse(use.span, "this also names something else, as in USING or in a template that is used twice");
    previous = &use;
    if (use.symbol.kind != symbol.kind || use.symbol.name != symbol.name) continue;
    if ((!use.symbol.is_sure && (is_it || readers.contains(use.unit))) ||
        (subject.is_column() && !is_it && reads_result(subject, use)))
      subject.refuse(use.span, "dtplan cannot tell for sure what this use of the name refers to");
    if (!is_it && symbol.kind == Symbol::Kind::object &&
        (use.symbol.object ? use.symbol.object->name == symbol.object->name
                           : may_be_same_table(use.symbol.table, symbol.object->name)))
      subject.refuse(use.span, "this name may refer to the same table");
    // Terraform's references and dbt's `this` pick up the new name without an edit. `prove` checks that afterwards.
    const bool follows = use.declares ? subject.named_file != nullptr
                                      : !subject.is_column() && use.unit &&
                                            (use.unit->script->deployment == project::Deployment::terraform ||
                                             (subject.is_model() && has_word(use.span.text(), "this")));
    if (is_it && !use.is_spelt && !follows) {
      if (equal_ignoring_case(use.span.text().substr(0, 7), "NATURAL"))
        subject.refuse(use.span, "a NATURAL join goes by the names of its columns");
      subject.refuse(use.span, "a template or a variable builds its name");
    }
  }
  if (!subject.is_column()) return;
  check_unread_definitions(subject);
  check_other_branches(subject);
  check_swaps(subject);
  check_undeclared_columns(subject, readers);
  for (const Unit* reader : subject.readers) {
    if (const resolve::Bound* bound = subject.names.bound(*reader)) check_hidden_uses(subject, bound->tree);
    if (reader->object && is_defined_again(*reader->object) &&
        subject.names.trace(*reader->object, symbol.name).symbol == symbol)
      subject.refuse(reader->object->span, "a table or view that has it is defined more than once");
    const bool loads = reader->step && reader->step->dml && reader->step->dml->verb == ast::Dml::Verb::load;
    if (loads && has_word(reader->span.text(), "MATCH_BY_COLUMN_NAME"))
      subject.refuse(reader->span, "COPY matches the files' columns by name");
    const bool unloads = reader->step && reader->step->dml && reader->step->dml->verb == ast::Dml::Verb::unload;
    if (unloads && has_word(reader->span.text(), "HEADER"))
      subject.refuse(reader->span, "COPY writes the columns' names into its files");
  }
}

void check_new_name(Subject& subject) {
  constexpr std::size_t longest_name = 255;
  const std::string& name = subject.new_name;
  const std::string stored = upper(name);

  if (name.empty() || name.size() > longest_name || is_digit(name.front()) || !std::ranges::all_of(name, is_word_part))
    subject.refuse({}, "the new name must be letters, digits and underscores, and not start with a digit");
  // The lexer lists the reserved words first.
  const sql::TokenKind kind = sql::Scanner(name).next().kind;
  if ((kind >= sql::TokenKind::ALL && kind <= sql::TokenKind::WITH) || stored.starts_with("CURRENT_") ||
      stored.starts_with("LOCALTIME"))
    subject.refuse({}, fmt("{} is a reserved word", stored));
  if (stored == subject.symbol().name) subject.refuse({}, "it has that name already");
  if (subject.is_column()) return check_column_clash(subject, stored);

  const std::set<const Unit*> readers(std::from_range, subject.readers);
  const catalog::Object* own = subject.symbol().object;
  for (const Occurrence& other : subject.names.all_named(stored)) {
    const Symbol& symbol = other.symbol;
    if (symbol.name != stored || symbol.kind == Symbol::Kind::column || other.call) continue;
    const bool is_relation =
        symbol.kind == Symbol::Kind::object && (!symbol.object || symbol.object->kind <= catalog::Kind::stream);
    const bool clashes =
        subject.is_local()
            ? readers.contains(other.unit)
            : is_relation && (subject.is_model() ||
                              may_be_same_table(symbol.object ? symbol.object->name : symbol.table, own->name));
    if (clashes) subject.refuse(other.span, fmt("the name `{}` is taken", stored));
  }
}

}  // namespace dtplan::change::renaming
