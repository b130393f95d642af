#pragma once

#include "base/text.h"
#include "model/pipeline.h"
#include "refresh/summary.h"
#include "resolve/resolve.h"

// A rule is the function NAME in GROUP/NAME.cpp. The build finds it, and its id is NAME with dashes.
//   query/  runs on a dynamic table's query, and on every view and SQL function that it reaches
//   slow/   runs on the same, except functions, and finds patterns that are incremental but costly
//   table/  runs once on each dynamic table
//   usage/  runs once on the whole project, after the verdicts
// A rule only names obstacles. The engine adds the trail and decides what they mean for the declared mode.
namespace dtplan::refresh {

using knowledge::FunctionClass;
using resolve::Call;
using resolve::Clause;
using resolve::Expression;
using resolve::SelectScan;
using enum Confidence;

class Report {
 public:
  Report(std::string_view rule, std::vector<model::Reason>& reasons) : rule_(rule), reasons_(reasons) {}

  model::Reason& add(model::Obstacle obstacle, Span span, std::string message, Confidence confidence);
  model::Reason& forbidden(Span span, std::string message, Confidence confidence = certain);
  model::Reason& blocker(Span span, std::string message, Confidence confidence = certain);
  model::Reason& doubt(Span span, std::string message);
  model::Reason& slow(Span span, std::string message);

  // Reports at the call, with the function's name before `predicate`: "MODE cannot be refreshed incrementally".
  void forbidden(const resolve::Call& call, std::string_view predicate, Confidence confidence = certain);
  void blocker(const resolve::Call& call, std::string_view predicate, Confidence confidence = certain);

 private:
  std::string_view rule_;
  std::vector<model::Reason>& reasons_;
};

// The first place where a table's column is really used: a query names it, or `*` puts it in a dynamic table's result.
// A column that `*` only passes through a view or CTE is not used yet.
struct ColumnUse {
  std::string_view name;
  Span span;
  resolve::ColumnId column{};
  bool through_star = false;
};

// A call in the select list whose result a filter or GROUP BY uses, by an alias or a position.
struct IndirectCall {
  const Call* call = nullptr;
  Clause clause = Clause::where;
};

// One definition, as a query rule sees it.
struct Query {
  Query(const resolve::Resolved& all, const catalog::Object& defined, const resolve::Bound& its_tree);

  const resolve::Resolved& resolved;
  const catalog::Object& owner;
  const resolve::Bound& bound;
  const resolve::Tree& tree;
  Clause caller = Clause::select_list;  // for a function: the clause that calls it

  // Collected once, since many rules need them.
  std::vector<std::pair<const Expression&, const Call&>> calls;
  std::vector<const ast::TableOperator*> table_operators;
  std::vector<const ast::TableReference*> tables;
  std::vector<ColumnUse> column_uses;
  std::vector<IndirectCall> indirect_calls;

  bool is_function() const { return owner.kind == catalog::Kind::function; }
  bool is_dynamic_table() const { return owner.kind == catalog::Kind::dynamic_table; }

  // Where the expression ends up once SQL functions are expanded. Every filter counts as WHERE.
  Clause clause(const Expression& expression) const { return effective_clause(owner, expression.clause, caller); }
};

// "the select list", "GROUP BY"
std::string_view describe(Clause clause);

// A dynamic table, or a view or SQL function that it reaches.
struct Reached {
  const catalog::Object* object = nullptr;
  const Summary* summary = nullptr;  // null when it could not be read
  std::size_t parent = 0;
  Span reference;        // in the parent
  Span first_reference;  // in the dynamic table's own definition
  bool behind_boundary = false;
  bool behind_view = false;
  Clause caller = Clause::select_list;
  Confidence match = certain;  // likely if a name on the way matched loosely, or a template was guessed
};

// A step of the table's query or of one of its views.
struct PlacedStep {
  const resolve::Step* step = nullptr;
  std::size_t reached = 0;
  model::Operator::Children children;
  std::uint32_t ai_calls = 0;  // including those of the view reads and boundaries merged into it
};

// One dynamic table, as a table rule sees it.
struct Table {
  const resolve::Resolved& resolved;
  const Summaries& summaries;
  const catalog::Object& object;
  const model::Table& model;
  std::span<const Reached> reached;            // the table itself, then what it uses, nearest first
  std::span<const PlacedStep> steps;           // with views expanded; children first
  const std::map<std::size_t, Span>& reloads;  // by object id: a statement that replaces all of a table's rows

  const Summary* summary() const { return reached.front().summary; }
  std::vector<model::Hop> trail(const Reached& end) const;
};

// The whole project, as a usage rule sees it.
struct Usage {
  const catalog::Catalog& catalog;
  std::string_view rule;
  std::vector<Finding>& findings;
  std::span<const model::Table* const> tables;  // by object id

  const model::Table* table(const catalog::Object* object) const;
  Finding& report(Severity severity, Confidence confidence, const catalog::Object& about, Span span,
                  std::string message) const;
};

// How sure it is that the statement targets this object. Less sure if the name is defined in more than one file.
Confidence confidence_in(const catalog::Action& action);

}  // namespace dtplan::refresh
