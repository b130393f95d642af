#pragma once

#include "base/masking.h"
#include "base/places.h"
#include "change/compare/side.h"
#include "rewrite/code.h"

namespace dtplan::change {

using resolve::ColumnRef;
using resolve::Expression;
using resolve::ExpressionId;
using resolve::SelectScan;
using rewrite::between;
using rewrite::Code;
using rewrite::Edit;
using rewrite::end_of;
using rewrite::spliced;
using rewrite::start_of;

// A table or view to rewrite. The spans in its tree point into the text that will be edited.
class Definition {
 public:
  Definition(const Side& its_side, const Object& defined, const Code& written, std::span<const Span> to_remove,
             bool in_model_file);

  const Side& side;
  const Object& object;
  const resolve::Bound& bound;
  const resolve::Tree& tree;
  const Code& code;
  std::span<const Span> blockers;  // the blockers to remove; all lie in this definition

  bool is_model_file;  // `code` is a dbt model, and not a statement

  const ast::Query& query() const { return *object.written->query; }
  bool is_blocked_at(Span span) const { return blockers_.at(span) != nullptr; }
  bool is_blocked_within(Span span) const { return blockers_.any_within(span); }
  // Only subqueries in expressions count, such as `x IN (SELECT ...)`. Those in FROM do not.
  bool is_in_subquery(Span span) const { return subqueries_.any_around(span); }

  // Whether the span has something like RANDOM(), NEXTVAL or SAMPLE, whose result may change if it is copied or moved.
  bool is_unsteady(Span span) const { return unsteady_.any_within(span); }

  // The type, or unknown if other template values could give the tables that it reads other column types.
  resolve::Type firm_type(const Expression& expression) const;
  resolve::Type firm_type(resolve::ColumnId column) const;

  // The first subexpression for which `wanted` is true, or null.
  const Expression* find(const Expression& expression, const std::function<bool(const Expression&)>& wanted) const;

 private:
  bool is_firm(const Object& source, int depth) const;
  bool is_firm(const resolve::Reference& table, int depth) const;

  Places<> blockers_;
  Places<> subqueries_;
  Places<> unsteady_;
  mutable std::map<std::size_t, bool> firm_;  // by object id
};

const ast::Column* bare_name_in(const Expression& expression);

}  // namespace dtplan::change
