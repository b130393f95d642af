#include "change/fix/clock/lifting.h"

#include <algorithm>

#include "base/text.h"
#include "change/fix/clock/readers.h"
#include "change/syntax/tokens.h"
#include "rewrite/lists.h"

namespace dtplan::change {
namespace {

using resolve::Scan;

void take_lifted_table(Lifting& lifting, const Scan& scan, const LiftedColumns& table) {
  lifting.outputs[scan.id] = {!table.deferred.empty(), table.helpers, table.unknown};
  for (const resolve::ColumnId column : scan.columns) {
    if (const auto formula = table.deferred.find(lifting.definition.tree[column].name); formula != table.deferred.end())
      lifting.deferred[column] = {formula->second.parts, formula->second.needs_brackets, formula->second.is_bare_stamp};
  }
}

bool pass_through_alias(Lifting& lifting, const Scan& scan, const resolve::AliasScan& alias) {
  const resolve::Tree& tree = lifting.definition.tree;
  const Lifting::Output input = lifting.outputs[alias.input];
  if (alias.names.empty()) lifting.outputs[scan.id] = input;
  if (!input.is_changed()) return true;
  if (!alias.names.empty() || scan.columns.size() != tree[alias.input].columns.size())
    return lifting.decline(fmt("`{}` renames its columns by their positions", alias.name.text()));
  for (const resolve::ColumnId column : scan.columns) {
    if (const auto formula = lifting.deferred.find(tree[column].inputs.front()); formula != lifting.deferred.end())
      lifting.deferred.emplace(column, formula->second);
  }
  return true;
}

// The position and type of a formula's input column in one branch, after the clock is removed.
struct BranchColumn {
  std::size_t position = 0;
  resolve::Type type;
};

std::optional<BranchColumn> column_of_branch(Lifting& lifting, const Scan& branch, const std::string& name) {
  std::size_t position = 0;
  for (const resolve::ColumnId column : branch.columns) {
    if (lifting.deferred.contains(column)) continue;
    if (lifting.definition.tree[column].name == name)
      return BranchColumn{position, lifting.definition.firm_type(column)};
    ++position;
  }
  const Lifting::Output& output = lifting.outputs[branch.id];
  for (const auto& [helper, type] : std::views::zip(output.helpers, output.added_types)) {
    if (helper == name) return BranchColumn{position, type};
    ++position;
  }
  return std::nullopt;
}

std::vector<std::string> shape_of_formula(const Formula& formula) {
  std::vector<std::string> words;
  for (std::string& word : normal_words(formula.text([](const std::string&) { return "x"; }))) {
    if (word == ")" && !words.empty() && words.back() == "(") {
      words.pop_back();
    } else {
      words.push_back(std::move(word));
    }
  }
  return words;
}

// Whether applying the first branch's formula after the UNION gives the other branch's result. The UNION must not
// convert any type.
bool is_same_formula(Lifting& lifting, const Scan& first, const Formula& model, const Scan& other,
                     const Formula& formula) {
  const auto columns_of = [](const Formula& it) {
    return std::vector(std::from_range, it.parts | std::views::filter(&Formula::Part::is_column));
  };
  const auto is_same_column = [&](const Formula::Part& left, const Formula::Part& right) {
    const auto one = column_of_branch(lifting, first, left.text);
    const auto another = column_of_branch(lifting, other, right.text);
    if (!one || !another || one->position != another->position) return false;
    if (one->type.is_known() && another->type.is_known()) return to_string(one->type) == to_string(another->type);
    lifting.assumptions.insert(fmt("`{}` has one type in all the branches of the UNION", lifting.spellings(left.text)));
    return true;
  };
  return shape_of_formula(model) == shape_of_formula(formula) &&
         std::ranges::equal(columns_of(model), columns_of(formula), is_same_column);
}

// A formula can move above a UNION only if every branch has the same formula in the same column.
bool pass_through_union(Lifting& lifting, const Scan& scan, const resolve::QueryScan& query) {
  const Definition& definition = lifting.definition;
  const resolve::Tree& tree = definition.tree;
  constexpr const char* unlike =
      "the branches of its UNION do not all compute the same expression from the clock in the same column";
  const Scan& first = tree[query.branches.front()];
  const std::vector<std::string> helpers = lifting.outputs[first.id].helpers;
  // A column list on the table would rename the columns that a formula reads.
  bool may_read_columns =
      definition.object.written->properties.columns.empty() || scan.columns != definition.bound.output().columns;
  for (const auto& [id, branch] : std::views::zip(query.branches, query.syntax->branches)) {
    const Lifting::Output& output = lifting.outputs[id];
    if (output.is_only_clock) return lifting.decline(only_clock);
    if (branch.joined_by > ast::Branch::Operator::union_distinct || branch.by_name || tree[id].open ||
        output.helpers.size() != helpers.size() || output.added_types.size() != helpers.size())
      return lifting.decline(unlike);
    may_read_columns &= branch.joined_by != ast::Branch::Operator::union_distinct;
  }
  for (const resolve::ColumnId column : scan.columns) {
    if (tree[column].has_unknown_inputs) return lifting.decline(unlike);
    const auto model = lifting.deferred.find(tree[column].inputs.front());
    const bool is_deferred = model != lifting.deferred.end();
    for (const auto& [id, input] : std::views::zip(query.branches, tree[column].inputs) | std::views::drop(1)) {
      const auto formula = lifting.deferred.find(input);
      if (is_deferred != (formula != lifting.deferred.end()) ||
          (is_deferred && !is_same_formula(lifting, first, model->second, tree[id], formula->second)))
        return lifting.decline(unlike);
    }
    if (!is_deferred) continue;
    if (model->second.reads_columns() && !may_read_columns) return lifting.decline(unlike);
    lifting.deferred.emplace(column, model->second);
    lifting.outputs[scan.id].has_deferred = true;
  }
  lifting.outputs[scan.id].helpers = helpers;
  return true;
}

void drop_clock_ctes(Lifting& lifting, const resolve::QueryScan& query) {
  const Code& code = lifting.definition.code;
  std::vector<Span> ctes;
  std::vector<bool> gone;
  for (const auto& [bound, cte] : std::views::zip(query.ctes, query.syntax->ctes)) {
    ctes.push_back(cover(cte.name.span, code.span_of(code.after(cte.query->span))));
    gone.push_back(lifting.outputs[bound.query].is_only_clock);
  }
  if (!std::ranges::contains(gone, true)) return;
  if (std::ranges::contains(gone, false)) return lifting.edits.append_range(rewrite::List(code, ctes).edits(gone, {}));
  Span clause = cover(start_of(query.syntax->span), ctes.back());
  while (clause.end < query.syntax->span.end && is_space(clause.file->text()[clause.end])) ++clause.end;
  lifting.edits.push_back({clause, ""});
}

bool pass_through_query(Lifting& lifting, const Scan& scan, const resolve::QueryScan& query) {
  const resolve::Tree& tree = lifting.definition.tree;
  const auto is_changed = [&](resolve::ScanId branch) { return lifting.outputs[branch].is_changed(); };
  drop_clock_ctes(lifting, query);
  if (query.branches.size() == 1) lifting.outputs[scan.id] = lifting.outputs[query.branches.front()];
  if (lifting.outputs[scan.id].is_only_clock && (query.syntax->limit || !query.ctes.empty()))
    return lifting.decline(only_clock);
  if (std::ranges::none_of(query.branches, is_changed)) return true;
  if (query.branches.size() > 1 && !pass_through_union(lifting, scan, query)) return false;
  for (const ExpressionId key : query.order_by) {
    const Expression* in_the_way = lifting.definition.find(tree[key], [&](const Expression& part) {
      const auto* reference = part.as<ColumnRef>();
      return reference && (reference->via == ColumnRef::Via::position || lifting.deferred.contains(reference->column));
    });
    if (in_the_way) return lifting.decline("its ORDER BY uses the columns that would be moved");
  }
  return true;
}

bool lift_out_of(Lifting& lifting, const Scan& scan) {
  const resolve::Tree& tree = lifting.definition.tree;
  if (const LiftedColumns* table = lifting.lifted_table(scan)) take_lifted_table(lifting, scan, *table);
  if (scan.as<SelectScan>()) return lift_out_of_select(lifting, scan);
  if (const auto* alias = scan.as<resolve::AliasScan>()) return pass_through_alias(lifting, scan, *alias);
  if (const auto* query = scan.as<resolve::QueryScan>()) return pass_through_query(lifting, scan, *query);
  const auto is_changed = [&](resolve::ScanId input) { return lifting.outputs[input].is_changed(); };
  return std::ranges::none_of(tree.inputs_of(scan), is_changed) ||
         lifting.decline("a PIVOT or a similar clause reads columns that depend on the clock");
}

}  // namespace

Spellings::Spellings(const Definition& definition) {
  std::ptrdiff_t balance = 0;
  for (const Span part : {definition.query().span, definition.object.written->properties.column_list}) {
    for (const sql::Token& token : part ? definition.code.tokens(part) : std::span<const sql::Token>()) {
      const std::string_view text = definition.code.span_of(token).text();
      if (!token.is_word && token.kind != sql::TokenKind::QUOTED_IDENTIFIER) continue;
      if (masked(text) == text) written_.try_emplace(fold_identifier(text), text);
      const bool is_name = token.kind == sql::TokenKind::IDENTIFIER &&
                           definition.code.after(definition.code.span_of(token)).kind != sql::TokenKind::LPAREN;
      if (is_name) balance += text == upper(text) ? -1 : 1;
    }
  }
  is_lower_ = balance >= 0;
}

std::string Spellings::operator()(const std::string& stored) const {
  std::string quoted = quote_identifier(stored);
  const auto known = written_.find(stored);
  if (quoted.starts_with('"')) return quoted;
  return known != written_.end() ? known->second : is_lower_ ? lower(quoted) : quoted;
}

std::string Spellings::add(std::string_view written) {
  const bool is_plain = !written.starts_with('"') && !written_.contains(fold_identifier(written));
  if (is_plain) written_.emplace(fold_identifier(written), is_lower_ ? lower(written) : upper(written));
  return fold_identifier(written);
}

Lifting::Lifting(const Definition& given, const LiftedTables& tables, std::set<std::string> names_in_use)
    : definition(given), lifted(tables), spellings(given), reserved(std::move(names_in_use)) {
  const resolve::Tree& tree = given.tree;
  resolve::ById<resolve::ScanId, std::size_t> places(tree.scans.size());
  for (std::size_t i = 0; i < tree.finished.size(); ++i) places[tree.finished[i]] = i;
  const auto note = [&](std::string_view name, resolve::ScanId scan) {
    last_use[name] = std::max(last_use[name], places[scan]);
  };
  for (const Expression& part : tree.expressions) {
    if (const ast::Column* name = bare_name_in(part)) note(name->name, part.block);
  }
  for (const resolve::Column& column : tree.columns) {
    if (tree[column.scan].as<SelectScan>()) note(column.name, column.scan);
  }
}

bool Lifting::decline(std::string why) {
  if (declined.empty()) declined = std::move(why);
  return false;
}

const LiftedColumns* Lifting::lifted_table(const Scan& scan) const {
  const auto* table = scan.as<resolve::TableScan>();
  const auto found = table && table->object ? lifted.find(table->object->id) : lifted.end();
  return found == lifted.end() ? nullptr : &found->second;
}

UnknownRun Lifting::unknown_run(const Scan& scan) {
  return outputs[scan.id].unknown.value_or(UnknownRun{0, scan.columns.size()});
}

std::optional<LiftedColumns> lift_clock(Lifting& lifting) {
  const Definition& definition = lifting.definition;
  const resolve::Tree& tree = definition.tree;
  const auto give_up = [&](std::string why) {
    lifting.decline(std::move(why));
    return std::nullopt;
  };
  for (const resolve::ScanId id : tree.finished) {
    if (!lift_out_of(lifting, tree[id])) return std::nullopt;
    ++lifting.place;
  }
  for (const auto& [expression, subquery] : tree.all<resolve::Subquery>()) {
    if (lifting.outputs[subquery.query].is_changed()) return give_up("a subquery's result depends on the clock");
  }

  const Scan& output = definition.bound.output();
  if (lifting.outputs[output.id].is_only_clock) return give_up(only_clock);
  LiftedColumns result{.helpers = lifting.outputs[output.id].helpers, .row_limit = lifting.row_limit};
  if (!lifting.outputs[output.id].is_changed() && !result.row_limit) return result;
  const auto& listed = definition.object.written->properties.columns;
  if (!listed.empty() && (output.open || listed.size() != output.columns.size()))
    return give_up("its list of columns could not be matched to its query");
  if (output.open) result.unknown = lifting.unknown_run(output);
  for (std::size_t i = 0; i < output.columns.size(); ++i) {
    const resolve::ColumnId column = output.columns[i];
    const std::string& name = result.columns.emplace_back(listed.empty() ? tree[column].name : listed[i].name.name);
    if (name.empty()) return give_up("one of its columns has no name; give it one");
    const auto formula = lifting.deferred.find(column);
    if (formula == lifting.deferred.end()) continue;
    if (result.unknown && i >= result.unknown->first && i < result.unknown->last)
      return give_up("the order of its columns is not known; declare the tables that it reads");
    result.deferred.emplace(name, formula->second);
  }
  return result;
}

}  // namespace dtplan::change
