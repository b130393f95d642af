#pragma once

#include <functional>

#include "resolve/bind/scope.h"
#include "resolve/environment.h"

namespace dtplan::resolve {

// Builds the resolved tree of one statement. Its methods are spread over the files of this folder, as marked below.
class Binder {
 public:
  Binder(const Environment& environment, Tree& tree) : environment_(environment), tree_(tree) {}

  ScanId query(const ast::Query& node, Scope* outer);
  ScanId modification(const ast::Dml& node);
  ScanId routine_body(const ast::Expression& node, std::span<const std::string> parameters);
  ScanId predicate(const ast::Expression& node, Reference table, std::shared_ptr<const Relation> relation);

 private:
  struct Cte {
    const ast::Cte* syntax = nullptr;
    Span recursive;
    ScanId query{};
    std::optional<std::pair<ScanId, std::size_t>> place;  // its QueryScan and index there; null while being bound
  };

  // The result of looking up a name in a scan. `repeated` is set if several columns have that name.
  struct Found {
    ColumnId column{};
    bool repeated = false;
  };

  // The columns that a name could mean in some sources.
  struct Candidates {
    std::optional<ColumnRef> first;  // the first match among the columns that are known to exist
    bool several = false;
    bool rests_on_table = false;
    std::uint32_t open = 0;  // how many sources may have it among their unknown columns
    std::uint32_t last_open = 0;
    bool has_source = false;  // some source matches the qualifier, like `t` in `t.a`
  };

  using Meaning = std::variant<ColumnRef, Unbound, Variable>;

  // columns.cpp
  ScanId begin_scan(Span span);
  ScanId finish_scan(ScanId id, decltype(Scan::node) node);
  ScanId add_scan(Span span, decltype(Scan::node) node) { return finish_scan(begin_scan(span), std::move(node)); }
  ScanId add_opaque_scan(Span span, OpaqueScan::Kind kind);
  ColumnId add_column(ScanId scan, Column column);
  ScanId add_alias_scan(ScanId input, std::span<const ast::Identifier> names, Span name);
  void share_columns(ScanId scan, ScanId input);
  void pass_unlisted(ScanId scan, ScanId input, const std::function<bool(std::string_view)>& is_passed);
  std::optional<Found> find_column(ScanId scan, std::string_view name);
  ColumnId assume_column(ScanId scan, std::string_view name, Presence presence, int depth = 0);
  bool has_room_for(std::size_t columns) const;
  std::string_view keep(std::string text);

  // names.cpp
  Meaning meaning_of(const ast::Column& name, Scope& scope);
  std::optional<Meaning> meaning_in(const ast::Column& name, Scope& scope);
  std::optional<Meaning> meaning_among(const ast::Column& name, Scope& scope, const Candidates& found);
  Candidates candidates(const ast::Column& name, const Scope& scope, Scope::Range range);
  bool could_supply(const ast::Column& name, Scope* scope);
  bool is_alias_ahead(const ast::Column& name, Scope& scope);
  bool is_alias(ColumnId item) const;
  Unbound missing(const ast::Column& name, const Scope& scope, Scope::Range range = {});

  // expressions.cpp
  ExpressionId expression(const ast::Expression& node, Scope& scope);
  ExpressionId add_expression(const Scope& scope, Span span, const ast::Expression* syntax,
                              decltype(Expression::node) node, std::span<const ExpressionId> operands = {});
  ExpressionId add_name(const Scope& scope, Span span, const ast::Expression* syntax, const Meaning& meaning);
  ExpressionId key(const ast::Expression& node, Scope& scope);
  Expressions conditions(const ast::Expression* node, Scope& scope, Clause clause);

  // calls.cpp
  ExpressionId call(const ast::Call& node, const ast::Expression* syntax, Span span, Scope& scope);
  Call identify(const ast::Call& node, bool yields_table);
  ExpressionId argument(const Call& call, std::size_t position, Scope& scope);

  // queries.cpp
  void bind_ctes(const ast::Query& node, ScanId id, Scope* outer);
  void unite_columns(ScanId id);
  std::optional<ScanId> read_cte(const ast::ObjectName& name);

  // select.cpp
  ScanId select(const ast::Select& node, Scope* outer, std::span<const ast::SortKey> order);
  void add_item(const ast::SelectItem& item, Scope& scope);

  // star.cpp
  Expressions expand_star(const ast::Expression& node, Scope& scope, std::vector<std::uint32_t>& open_sources);
  void pass_unknown_columns(const ast::Select& node, const Scope& scope, std::span<const std::uint32_t> open_sources);

  // from.cpp
  void join_tree(const ast::JoinTree& node, Scope& scope);
  void bind_from(const ast::JoinTree& node, Scope& scope);
  void share_names(Join& join, Scope& scope);
  std::optional<ScanId> table_reference(const ast::TableReference& node, Scope& scope);

  // tables.cpp
  ScanId named_table(const ast::ObjectName& name);
  ScanId stored_table(Reference reference, std::shared_ptr<const Relation> relation);
  ScanId table_function(const ast::Call& node, Span span, Scope& scope);
  ScanId values(const ast::Values& node, Span span, Scope& scope);
  ScanId apply_operator(const ast::TableOperator& node, const Source& input, Scope* outer);
  void pivot_columns(ScanId id, ScanId input);

  // modifications.cpp
  ExpressionId target_column(std::string_view name, Span span, Scope& scope);

  const Environment& environment_;
  Tree& tree_;
  FlatMap<std::string_view, std::vector<Cte>> ctes_;  // the CTEs in scope, by name; the innermost is last
  std::vector<const ast::Query*> anchors_;            // the queries whose first branch is being bound
  FlatMap<ScanId, ScanId> open_inputs_;               // for an open scan, the input that its unknown columns come from

  // Speeds up find_column in scans with many columns. Filled on demand; the two counts say how far.
  struct NameIndex {
    FlatMap<std::string_view, Found> by_name;
    std::size_t listed = 0;
    std::size_t unlisted = 0;
  };
  FlatMap<ScanId, NameIndex> indexes_;
  std::size_t missing_names_ = 0;
};

// Whether a qualifier can mean the source: `a.t.id` is a column of `t` or `a.t`, but not of `b.t`.
bool is_named_by(const Source& source, std::span<const std::string> qualifier);

}  // namespace dtplan::resolve
