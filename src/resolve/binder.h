#pragma once

#include "resolve/resolve.h"
#include "resolve/scope.h"

namespace dtplan::resolve {

Definition bind_definition(const Resolved& resolved, const catalog::Object& object);

// Binds one definition into a Body. Its members are in bind_*.cpp, one file for each level of the syntax.
class Binder {
 public:
  struct Bound {
    std::shared_ptr<const Relation> relation;
    std::uint32_t step = 0;
  };

  Binder(const Resolved& resolved, const catalog::Object& owner, Body& body)
      : resolved_(resolved), owner_(owner), body_(body) {}

  Bound query(const ast::Query& node, const Scope* outer);
  Value expression(const ast::Expression& node, const Scope& scope, Clause clause);
  void record_every_column() { records_every_column_ = true; }
  void finish(const Bound& result);

 private:
  using Kind = model::Operator::Kind;

  struct Cte {
    const ast::Cte* syntax = nullptr;
    Span recursive;
    std::optional<Bound> bound;  // null while it is being bound
  };

  struct Window {
    std::size_t call = 0;
    std::vector<Column> partition;
    std::vector<Column> order;
  };

  // What the expressions of the block being bound have shown so far.
  struct BlockState {
    std::size_t index = 0;
    std::vector<Window> windows;
    std::vector<std::uint32_t> subquery_steps;
    Span first_aggregate;
  };

  // bind_query.cpp
  void bind_ctes(const ast::Query& node, const Scope* outer);
  Bound set_operation(const ast::Query& node, const Scope* outer);
  std::uint32_t limited(std::uint32_t step, const std::optional<ast::RowLimit>& limit);
  std::uint32_t add_step(Step step);
  std::uint32_t add_step(Kind kind, std::uint32_t child, Span span) { return add_step({kind, {child}, span}); }

  // bind_select.cpp
  Bound select(const ast::Select& node, const Scope* outer, std::span<const ast::Expression> order);
  std::vector<Condition> conditions(const ast::Expression& node, const Scope& scope, Clause clause);
  bool give_conditions_to_joins(std::size_t first_join, std::span<const Condition> where);
  std::vector<Column> group_keys(const ast::GroupBy& node, const Scope& scope, const Relation& output);
  std::uint32_t add_windows(std::uint32_t step, const Window* ranking, Block& block, Relation& output);
  const Window* top_per_key_window(const ast::Select& node) const;

  // bind_star.cpp
  void expand_star(const ast::Expression& node, const Scope& scope, Relation& output);

  // bind_from.cpp
  std::uint32_t join_tree(const ast::JoinTree& node, Scope& scope);
  std::uint32_t table_reference(const ast::TableReference& node, Scope& scope, std::optional<std::uint32_t> left);
  Bound named_table(const ast::NamedTable& node, const ast::TableReference& reference);
  Bound stored_table(const ast::NamedTable& node);
  Bound table_function(const ast::Call& node, const Scope& scope, std::optional<std::uint32_t> left);
  Bound apply_operator(const ast::TableOperator& node, const Scope::Table& table, std::uint32_t step,
                       const Scope* outer);
  std::shared_ptr<Relation> open_relation();

  // bind_expression.cpp
  Value column(const ast::Column& node, Span span, const Scope& scope, Clause clause);
  Value operation(const ast::Operation& node, const Scope& scope, Clause clause);
  Value subquery(const ast::Subquery& node, const Scope& scope, Clause clause);
  Column named_value(const ast::Expression& node, const Scope& scope, Clause clause);
  void note_use(const std::string& name, Span span, Value& value, bool through_star);
  void note_indirect_call(const Value& value, Clause clause);

  // bind_call.cpp
  Value call(const ast::Call& node, const Scope& scope, Clause clause, bool yields_table = false);
  void identify(Call& call) const;

  std::size_t fresh_identity() { return mix(mix(0, owner_.id), ++identities_); }

  const Resolved& resolved_;
  const catalog::Object& owner_;
  Body& body_;
  std::unordered_map<std::string, std::vector<Cte>> ctes_;  // the innermost last
  std::vector<const ast::Query*> anchors_;                  // the unions whose first branch is being bound
  BlockState block_;
  std::size_t identities_ = 0;
  bool records_every_column_ = false;
};

// The same columns under the names of a column list. Any that the list lacks keep theirs.
std::shared_ptr<const Relation> renamed(const std::shared_ptr<const Relation>& relation,
                                        std::span<const ast::Identifier> names);

// The same columns, and perhaps more.
std::shared_ptr<const Relation> reopened(const Relation& relation, std::size_t seed);

}  // namespace dtplan::resolve
