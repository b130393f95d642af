#include <algorithm>

#include "analysis/lineage/builder.h"
#include "base/text.h"
#include "base/words.h"
#include "project/dbt/model_config.h"
#include "project/documents/document.h"
#include "project/files/paths.h"
#include "sql/splitter.h"

namespace dtplan::analysis::lineage {
namespace {

using catalog::Kind;

// The words of every statement that may read tables in ways that dtplan cannot analyse.
std::set<std::string> words_out_of_sight(const Compilation& compilation) {
  std::set<std::string> words = compilation.dataflow.unseen_words;
  for (const Object* object : compilation.catalog.objects()) {
    const bool is_view = object->kind >= Kind::view && object->kind <= Kind::semantic_view;
    const ast::Routine* routine = object->definition ? object->definition->routine.get() : nullptr;
    const bool is_unseen =
        object->unreadable || (routine && routine->unreadable) || (is_view && !resolve::query_of(*object));
    // When two files define the same name, either definition may be the deployed one.
    const bool is_rival =
        object->superseded_by && !object->is_overwritten() && (object->has_query() || object->program);
    const bool is_copy = object->written && object->written->copy_of;
    if (is_unseen || is_rival || is_copy) add_words(object->statement.text(), words);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (script.parsed->failed == 0) continue;
    for (const Finding& finding : script.parsed->findings) add_words(finding.statement.text(), words);
  }
  for (const pipelines::Run& run : compilation.dataflow.runs) {
    for (const pipelines::Step& step : run.steps) {
      if (!step.within || !step.dml || !step.dml->head_only) continue;
      const std::string_view text = step.statement->span.text();
      add_words(text.substr(std::min(text.size(), step.head.text().size())), words);
    }
  }
  return words;
}

// Lineage follows only what a script defines. Assume that any other statement, such as an ad hoc query, an ALTER or an
// alert, uses a column if it mentions both the table and the column.
void note_unfollowed(const Compilation& compilation, std::span<const ColumnOf> columns, std::vector<bool>& are_read) {
  std::vector<std::set<std::string>> own_words(columns.size());
  ListsByName<std::size_t> by_table;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    add_words(columns[i].relation->name.object, own_words[i]);
    by_table[own_words[i].empty() ? "" : *own_words[i].begin()].push_back(i);
    add_words(columns[i].column, own_words[i]);
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    std::set<std::pair<const SourceFile*, std::uint32_t>> definitions;
    for (const ast::Statement& statement : script.parsed->statements) {
      if (statement.as<ast::Create>() || statement.as<ast::Define>())
        definitions.emplace(statement.span.file, statement.span.begin);
    }
    if (script.parsed->skipped == 0 && definitions.size() == script.parsed->statements.size()) continue;
    const MappedText& text = script.source->sql;
    sql::Splitter splitter(text.text());
    for (sql::Piece piece; splitter.next(piece);) {
      const std::uint32_t begin = piece.tokens.front().begin;
      if (const Span place = text.span(begin, piece.end); definitions.contains({place.file, place.begin})) continue;
      std::set<std::string> words = {""};  // stands for a table whose name has no word
      add_words(text.text().substr(begin, piece.end - begin), words);
      for (const std::string& word : words) {
        const auto found = by_table.find(word);
        if (found == by_table.end()) continue;
        for (const std::size_t i : found->second)
          are_read[i] = are_read[i] || std::ranges::includes(words, own_words[i]);
      }
    }
  }
}

void add_words_of(const project::Node& node, std::set<std::string>& words) {
  add_words(node.key, words);
  add_words(node.text, words);
  for (const project::Node& child : node.children) add_words_of(child, words);
}

// A dbt YAML entry that mentions both a model and its column is assumed to list, test or expose that column.
void note_described(const Compilation& compilation, std::span<const ColumnOf> columns, std::vector<bool>& are_read) {
  ListsByName<std::size_t> by_model;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (const auto& model = columns[i].relation->session.script->model) by_model[upper(model->name)].push_back(i);
  }
  const auto note = [&](const project::Node& entry) {
    std::set<std::string> words;
    add_words_of(entry, words);
    for (const std::string& word : words) {
      const auto found = by_model.find(word);
      if (found == by_model.end()) continue;
      for (const std::size_t i : found->second) {
        std::set<std::string> own;
        add_words(columns[i].column, own);
        are_read[i] = are_read[i] || std::ranges::includes(words, own);
      }
    }
  };
  for (const auto& file : compilation.repository.sources) {
    if (by_model.empty() || !project::is_yaml(file->path())) continue;
    try {
      const project::Node document = project::parse_yaml(MappedText(*file));
      for (const project::Node& section : document.children) std::ranges::for_each(section.children, note);
    } catch (const project::BrokenDocument&) {
      note({.text = std::string(file->text())});
    }
  }
}

}  // namespace

std::vector<bool> are_read(const Analysis& analysis, std::span<const ColumnOf> columns) {
  if (columns.empty()) return {};
  Builder builder(*analysis.compilation);
  FlatSet<std::size_t> asked;
  FlatSet<std::string> last_parts;
  for (const ColumnOf& column : columns) {
    asked.insert(builder.statements.relation_of(*column.relation));
    last_parts.insert(column.relation->name.object);
  }
  // An outside table may really be one of the project's, if the schema of either is not known.
  ListsByName<std::size_t> namesakes;
  for (std::size_t i = 0; i < builder.graph().relations.size(); ++i) {
    const Relation& relation = builder.graph().relations[i];
    if (relation.object || !last_parts.contains(relation.name.object)) continue;
    namesakes[relation.name.object].push_back(i);
    asked.insert(i);
  }
  std::vector<std::size_t> readers;
  for (std::size_t i = 0; i < builder.statements.all.size(); ++i) {
    if (std::ranges::any_of(builder.statements.all[i].reads, [&](std::size_t read) { return asked.contains(read); }))
      readers.push_back(i);
  }
  builder.add(readers);

  const std::set<std::string> unseen = words_out_of_sight(*analysis.compilation);
  std::vector<bool> result;
  for (const auto& [object, column] : columns) {
    const Name& name = object->name;
    std::set<std::string> own;
    add_words(name.object, own);
    const auto may_be_it = [&](std::size_t other) {
      const std::string& schema = builder.graph().relations[other].name.schema;
      return (schema.empty() || name.schema.empty() || schema == name.schema) && builder.may_be_read(other, column);
    };
    result.push_back(builder.may_be_read(builder.statements.relation_of(*object), column) ||
                     std::ranges::any_of(namesakes[name.object], may_be_it) ||
                     std::ranges::all_of(own, [&](const std::string& word) { return unseen.contains(word); }));
  }
  note_unfollowed(*analysis.compilation, columns, result);
  note_described(*analysis.compilation, columns, result);
  return result;
}

}  // namespace dtplan::analysis::lineage
