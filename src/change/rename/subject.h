#pragma once

#include "analysis/names/names.h"
#include "change/rename/rename.h"

namespace dtplan::change::renaming {

using analysis::names::Names;
using analysis::names::Occurrence;
using analysis::names::Symbol;
using analysis::names::Unit;

// What is being renamed, and every occurrence of its name.
struct Subject {
  Subject(const analysis::Analysis& whole, Span position);

  const analysis::Analysis& analysis;
  Names names;
  Occurrence start;
  const SourceFile* named_file = nullptr;  // the file that it is named after, as a dbt model is

  // These are set by `rename`.
  std::string new_name;  // as typed
  std::vector<Occurrence> namesakes;
  std::vector<const Unit*> readers;
  std::set<std::string> carriers;  // unqualified names of the tables and views that have the column, or may have it

  const Symbol& symbol() const { return start.symbol; }
  bool is_column() const { return symbol().kind == Symbol::Kind::column; }
  bool is_local() const { return symbol().kind == Symbol::Kind::cte || symbol().kind == Symbol::Kind::alias; }
  bool is_model() const { return named_file && named_file->path().ends_with(".sql"); }
  bool is_carried_by(const resolve::Tree& tree, const resolve::Scan& scan);  // whether it is one of the scan's columns

  [[noreturn]] void refuse(Span place, std::string_view why) const;
};

// checks.cpp: refuses the rename if the resolved trees show that it is unsafe.
void check_uses(Subject& subject);
void check_new_name(Subject& subject);

// texts.cpp: makes the edits, and refuses if any occurrence of the name in the project's files cannot be explained.
Renaming edit_texts(Subject& subject);

// proof.cpp: analyses the edited project, which must differ in nothing but the name.
void prove(Subject& subject, const Renaming& renaming);

}  // namespace dtplan::change::renaming
