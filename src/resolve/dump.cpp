#include "resolve/dump.h"

#include "base/overloaded.h"
#include "base/text.h"
#include "resolve/facts/lineage.h"

namespace dtplan::resolve {
namespace {

class Dumper {
 public:
  explicit Dumper(const Bound& bound) : bound_(bound), tree_(bound.tree) {}

  std::string run() && {
    scan(tree_.root, "", 0);
    for (const ColumnId column : bound_.output().columns) {
      std::vector<std::string> origins;
      for (const ColumnId origin : origins_of(tree_, column))
        origins.push_back(fmt("{}.{}", tree_[tree_[origin].scan].as<TableScan>()->name.text(), tree_[origin].name));
      if (!origins.empty()) line(0, fmt("lineage {} <- {}", name_of(column), join(origins, ", ")));
    }
    return std::move(text_);
  }

 private:
  void line(std::size_t depth, std::string_view words) { text_.append(depth * 2, ' ').append(words) += '\n'; }

  std::string name_of(ColumnId id) const { return fmt("{}#{}", tree_[id].name, std::to_underlying(id)); }

  std::string head_of(const Expression& expression) const {
    constexpr std::array reasons = {"missing", "ambiguous", "unknown", "placeholder", "pseudocolumn", "alias"};
    constexpr std::array roles = {"", "aggregate ", "window ", "table "};
    return std::visit(
        Overloaded{
            [&](const ColumnRef& reference) { return name_of(reference.column) + (reference.doubtful ? "?" : ""); },
            [&](const Unbound& unbound) {
              return fmt("<{} {}>", reasons.at(std::to_underlying(unbound.why)), expression.span.text());
            },
            [&](const Call& call) { return fmt("{}{}", roles.at(std::to_underlying(call.role)), call.name); },
            [&](const Operation& operation) { return ast::to_string(*operation.syntax); },
            [&](const Cast& cast) { return "cast to " + to_string(type_of(cast.syntax->type)); },
            [&](const Subquery& subquery) { return fmt("subquery @{}", std::to_underlying(subquery.query)); },
            [&](const Lambda&) { return std::string("lambda"); },
            // Print only the type of anything but a number, since a string may hold a secret.
            [&](const Constant&) {
              const auto& literal = *expression.syntax->as<ast::Literal>();
              return literal.kind == ast::Literal::Kind::number ? literal.value
                                                                : "<" + to_string(bound_.types[expression]) + ">";
            },
            [&](const auto&) { return std::string(expression.span.text()); },
        },
        expression.node);
  }

  std::string text_of(ExpressionId id) const {
    std::vector<std::string> operands;
    for (const ExpressionId operand : tree_.operands(tree_[id])) operands.push_back(text_of(operand));
    const bool has_brackets = !operands.empty() || tree_[id].as<Call>();
    return head_of(tree_[id]) + (has_brackets ? '(' + join(operands, ", ") + ')' : "");
  }

  void clause(std::size_t depth, std::string_view name, const Expressions& expressions) {
    for (const ExpressionId id : expressions) line(depth, fmt("{} {}", name, text_of(id)));
  }

  void column(ColumnId id, std::size_t depth) {
    std::vector<std::string> inputs;
    if (tree_[id].value) inputs.push_back(text_of(*tree_[id].value));
    for (const ColumnId input : tree_[id].inputs) inputs.push_back(name_of(input));
    line(depth, fmt("{} {}{}{}", name_of(id), to_string(bound_.types[id]),
                    bound_.nullability[id] == Nullability::never_null ? " NOT NULL" : "",
                    inputs.empty() ? "" : " = " + join(inputs, " | ")));
  }

  void from(const From& tables, std::size_t depth) {
    for (const Source& source : tables.sources)
      scan(source.scan, source.alias.empty() ? "from " : fmt("from {}: ", source.alias), depth);
    for (const Join& join : tables.joins) {
      clause(depth, "on", join.conditions);
      clause(depth, "using", join.shared);
    }
  }

  void parts(const Scan& whole, std::size_t depth) {
    if (whole.from()) from(*whole.from(), depth);
    std::visit(Overloaded{
                   [&](const AliasScan& alias) {
                     // A CTE is shown once, where it is defined.
                     if (!shown_.contains(alias.input)) scan(alias.input, "", depth);
                   },
                   [&](const FunctionScan& function) { clause(depth, "call", {function.call}); },
                   [&](const OperatorScan& applied) {
                     scan(applied.input, "", depth);
                     clause(depth, "over", applied.expressions);
                     if (applied.subquery) scan(*applied.subquery, "in ", depth);
                   },
                   [&](const SelectScan& select) {
                     clause(depth, "where", select.where);
                     clause(depth, "group by", select.group_by);
                     clause(depth, "having", select.having);
                     clause(depth, "qualify", select.qualify);
                     clause(depth, "order by", select.order_by);
                   },
                   [&](const QueryScan& query) {
                     for (const auto& cte : query.ctes) scan(cte.query, fmt("with {}: ", cte.syntax->name.name), depth);
                     for (const ScanId branch : query.branches) scan(branch, "", depth);
                     clause(depth, "order by", query.order_by);
                   },
                   [&](const ModifyScan& modify) {
                     if (modify.query) scan(*modify.query, "rows ", depth);
                     clause(depth, "when", modify.conditions);
                     for (const ModifyScan::Write& write : modify.writes) {
                       clause(depth, "writes", write.columns);
                       clause(depth, "value", write.values);
                     }
                   },
                   [&](const ExpressionScan& body) { clause(depth, "gives", {body.value}); },
                   [](const auto&) {},
               },
               whole.node);
    for (const ExpressionId nested : bound_.shapes[whole.id].subqueries)
      scan(tree_[nested].as<Subquery>()->query, "subquery ", depth);
  }

  void scan(ScanId id, std::string_view label, std::size_t depth) {
    constexpr std::array kinds = {"opaque", "table",  "alias", "values", "function",  "operator",
                                  "joins",  "select", "query", "modify", "expression"};
    const Scan& whole = tree_[id];
    shown_.insert(id);
    const auto* query = whole.as<QueryScan>();
    const bool is_bare_query = query && query->ctes.empty() && query->branches.size() == 1 && query->order_by.empty();
    std::string detail = whole.as<TableScan>() ? ' ' + whole.as<TableScan>()->name.text() : "";
    if (const auto* alias = whole.as<AliasScan>()) detail = fmt(" of @{}", std::to_underlying(alias->input));
    const Scan& shown = is_bare_query ? tree_[query->branches.front()] : whole;
    if (whole.open) detail += ", with unknown columns";
    std::vector<std::string> key;
    for (const ColumnId part : bound_.keys[id].unique) key.push_back(name_of(part));
    if (!key.empty()) detail += fmt(", key ({})", join(key, ", "));
    line(depth, fmt("{}{} @{}{}", label, kinds.at(shown.node.index()), std::to_underlying(id), detail));
    for (const auto* list : {&shown.columns, &shown.unlisted}) {
      for (const ColumnId own : *list) {
        if (tree_[own].scan == shown.id) column(own, depth + 1);
      }
    }
    parts(shown, depth + 1);
  }

  const Bound& bound_;
  const Tree& tree_;
  FlatSet<ScanId> shown_;
  std::string text_;
};

}  // namespace

std::string dump(const Bound& bound) { return Dumper(bound).run(); }

}  // namespace dtplan::resolve
