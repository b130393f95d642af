#pragma once

#include "base/text.h"
#include "compile/check.h"

// A rule is the function NAME in rules/NAME.cpp. The build finds it, and its id is NAME with dashes. Refusing valid SQL
// is worse than missing a mistake, so a rule is silent wherever a name or a type is in doubt.
namespace dtplan::compile {

using knowledge::Type;
using resolve::Call;
using resolve::Clause;
using resolve::ColumnId;
using resolve::ColumnRef;
using resolve::Expression;
using resolve::ExpressionId;
using resolve::SelectScan;
using resolve::Unbound;
using Op = ast::Operation::Kind;

struct Statement {
  const resolve::Bound& bound;
  const resolve::Tree& tree;
  const ast::Create* defined = nullptr;

  const Type& type(ExpressionId id) const { return bound.types[id]; }

  // Whether the name, which was bound to an alias, could be a column that the live table has but its DDL lacks.
  static bool may_be_column(const Expression* alias) { return alias && alias->as<ColumnRef>()->rests_on_table; }

  // Finds an aggregate or window call in the expression, following select-list aliases. Null if there is none, or if a
  // name might not mean the alias. `alias` is set to the first alias that was followed.
  const Expression* find_call(const Expression& expression, Call::Role role, const Expression** alias = nullptr) const;
};

class Report {
 public:
  Report(std::string_view rule, std::vector<CompileError>& errors) : rule_(rule), errors_(errors) {}

  // Set `only_likely` if the evidence is weak, or the error depends on a CREATE TABLE that may be out of date.
  void error(Span span, std::string snowflake_says, bool only_likely = false, std::string hint = {});

 private:
  std::string_view rule_;
  std::vector<CompileError>& errors_;
};

// The user's SQL, on one line and short enough for a message.
std::string quoted(Span span);

// "did you mean `X`?", or nothing.
std::string suggestion(std::string_view nearest);

}  // namespace dtplan::compile
