#include <algorithm>

#include "base/text.h"
#include "change/fix/clock/readers.h"
#include "change/fix/items.h"
#include "rewrite/lists.h"

// Lifts the clock from one SELECT: its clock-dependent items become formulas, and it returns their inputs instead.
namespace dtplan::change {
namespace {

using resolve::Clause;
using resolve::ValueNumber;

// Whether a column of type `declared` can store any value of type `given` without changing it.
bool holds_unchanged(const resolve::Type& declared, const resolve::Type& given) {
  return given.is_known() && declared.family == given.family &&
         (given.family == resolve::Type::text || !declared.size ||
          (given.size && declared.scale >= given.scale &&
           (given.family == resolve::Type::number || declared.size >= given.size)));
}

// Whether it evaluates some operands only conditionally, as CASE does.
bool is_conditional(const Expression& part) {
  using enum ast::Operation::Kind;
  constexpr auto functions = std::to_array<std::string_view>({"IFF", "COALESCE", "NVL", "NVL2", "IFNULL", "DECODE"});
  const auto* call = part.as<resolve::Call>();
  return call ? std::ranges::contains(functions, call->name)
              : part.is(searched_case) || part.is(simple_case) || part.is(conjunction) || part.is(disjunction);
}

std::string as_value_name(const std::string& name) {
  return lower(name).ends_with("_value") ? name : with_suffix(name, "_value");
}

class SelectLifter {
 public:
  SelectLifter(Lifting& lifting, const resolve::Scan& scan)
      : lifting_(lifting),
        definition_(lifting.definition),
        tree_(definition_.tree),
        code_(definition_.code),
        scan_(scan),
        block_(*scan.as<SelectScan>()),
        select_(*block_.syntax),
        shape_(definition_.bound.shapes[scan.id]),
        is_outermost_(!scan.columns.empty() && scan.columns == definition_.bound.output().columns) {}

  bool run() && {
    follow_stars();
    const auto is_changed = [&](const resolve::Source& source) { return output_of(source).is_changed(); };
    find_dependents();
    if (dependents_.empty() && std::ranges::none_of(block_.from.sources, is_changed) && !blocked_limit()) return true;
    if (!is_plain_enough()) return false;
    index_kept_values();
    find_guarded();
    if (!drop_clock_sources() || !defer_items() || !rewrite_filters() || !rewrite_keys() || !rewrite_order())
      return false;
    for (const resolve::Source& source : block_.from.sources) {
      if (lifting_.lifted_table(tree_[source.scan]))
        read_base_table(definition_, source, qualified_.contains(&source), lifting_.edits);
    }
    return lifting_.declined.empty();
  }

 private:
  const Lifting::Output& output_of(const resolve::Source& source) const { return lifting_.outputs[source.scan]; }
  const Expression& value_of(resolve::ColumnId column) const { return tree_[*tree_[column].value]; }
  bool depends(const Expression& part) const { return dependents_.contains(part.id); }
  std::string words(std::string_view sql) const { return code_.words(sql, select_.span); }

  const ast::Query* blocked_limit() const {
    const ast::Query& query = definition_.query();
    const bool is_own = query.branches.size() == 1 && ast::select_of(query.branches.front()) == &select_;
    const auto& limit = query.limit ? query.limit : select_.top;
    return is_own && limit && !(query.limit && select_.top) && definition_.is_blocked_at(limit->span) ? &query
                                                                                                      : nullptr;
  }

  // Works out which sources each `*` expands, and where their unknown columns end up.
  void follow_stars() {
    std::map<std::pair<const ast::Expression*, std::uint32_t>, std::size_t> widths;
    for (const resolve::ColumnId column : scan_.columns) {
      const auto* reference = value_of(column).as<ColumnRef>();
      if (reference && reference->via == ColumnRef::Via::star) ++widths[{value_of(column).syntax, reference->source}];
    }
    Lifting::Output& output = lifting_.outputs[scan_.id];
    std::size_t position = 0;
    bool is_orderly = !block_.from.joins_on_names;
    for (const ast::SelectItem& item : select_.items) {
      const auto* star = item.value.as<ast::Star>();
      position += star ? 0 : 1;
      for (std::uint32_t i = 0; star && i < block_.from.sources.size(); ++i) {
        const resolve::Source& source = block_.from.sources[i];
        if (!star->qualifier.empty() && star->qualifier.back() != source.alias) continue;
        const resolve::Scan& input = tree_[source.scan];
        const std::size_t width = widths[{&item.value, i}];
        const UnknownRun run = width == input.columns.size() ? lifting_.unknown_run(input) : UnknownRun{0, width};
        if (input.open)
          output.unknown = {output.unknown ? output.unknown->first : position + run.first, position + run.last};
        stars_.emplace_back(&item, &source);
        output.helpers.append_range(output_of(source).helpers);
        is_orderly &= star->replaced.empty();
        position += width;
      }
    }
    passed_helpers_ = output.helpers.size();
    if (!is_orderly) output.unknown.reset();
  }

  void find_dependents() {
    for (const Expression& part : tree_.expressions_within(block_)) {
      if (part.block != scan_.id) continue;
      const auto* call = part.as<resolve::Call>();
      const auto* reference = part.as<ColumnRef>();
      const bool is_leaf = call ? call->is(knowledge::FunctionClass::clock) && definition_.is_blocked_within(part.span)
                                : reference && (reference->is_item() && reference->block == scan_.id
                                                    ? depends(value_of(reference->column))
                                                    : lifting_.deferred.contains(reference->column));
      if (is_leaf ||
          std::ranges::any_of(tree_.operands(part), [&](ExpressionId id) { return dependents_.contains(id); }))
        dependents_.insert(part.id);
    }
  }

  void find_guarded() {
    for (const Expression& part : tree_.expressions_within(block_) | std::views::reverse) {
      const bool is_guarded = guarded_.contains(part.id);
      if (is_guarded && part.is(ast::Operation::Kind::element)) raw_paths_.insert(definition_.bound.values[part]);
      if (!is_guarded && !is_conditional(part)) continue;
      for (const ExpressionId operand : tree_.operands(part) | std::views::drop(is_guarded ? 0 : 1))
        guarded_.insert(operand);
    }
  }

  // Whether a doubtful name can be taken as it was bound, because the only doubt is a table with unknown columns.
  bool can_settle(const ColumnRef& reference) {
    const std::string_view name = tree_[reference.column].name;
    const auto has_it = [&](const resolve::Source& source) { return column_named(source, name).has_value(); };
    const auto holders = std::ranges::count_if(block_.from.sources, has_it);
    if (reference.is_item()) {
      const auto is_namesake = [&](resolve::ColumnId column) { return tree_[column].name == name; };
      if (holders > 0 || std::ranges::count_if(scan_.columns, is_namesake) > 1) return false;
      lifting_.assumptions.insert(fmt("`{}` means the alias, and no table that the query reads has such a column",
                                      lifting_.spellings(std::string(name))));
      return true;
    }
    // A second table with that column would make the name ambiguous, unless the two are joined on it.
    return holders == 1 && tree_[reference.column].presence == resolve::Presence::listed &&
           std::ranges::none_of(block_.from.joins, [&](const resolve::Join& join) {
             return std::ranges::contains(join.syntax->using_columns, name, &ast::Identifier::name);
           });
  }

  // A cross join to one row that holds only the clock adds nothing once the formulas read the clock themselves.
  bool drop_clock_sources() {
    const auto pads_left = [](const resolve::Join& join) {
      return join.syntax->kind == ast::Join::Kind::right || join.syntax->kind == ast::Join::Kind::full;
    };
    const auto is_clock = [&](const resolve::Join& join) {
      return join.right && lifting_.outputs[*join.right].is_only_clock;
    };
    const auto& joins = block_.from.joins;
    for (const resolve::Join& join : joins | std::views::filter(is_clock)) {
      const auto stars_it = [&](const auto& star) {
        return star.second->scan == *join.right && !star.first->value.template as<ast::Star>()->qualifier.empty();
      };
      // If the clock source is the first table, it is removed together with the join that follows it.
      const bool is_first = &join == joins.data() && joins.size() > 1 && joins[1].first_right == 1 &&
                            joins[1].syntax->kind != ast::Join::Kind::first && !is_clock(joins[1]);
      const ast::Join& cross = *(is_first ? joins[1] : join).syntax;
      if ((cross.kind != ast::Join::Kind::cross && cross.kind != ast::Join::Kind::comma) || cross.on ||
          cross.table.lateral || std::ranges::any_of(joins, pads_left) || std::ranges::any_of(stars_, stars_it))
        return lifting_.decline(only_clock);
      const Span table = cross.table.span;
      const Span keyword = cross.kind == ast::Join::Kind::comma ? code_.span_of(code_.before(table)) : cross.keyword;
      const Span gone = is_first ? between(start_of(join.syntax->table.span), table)
                                 : between(code_.span_of(code_.before(keyword)), end_of(table));
      lifting_.edits.push_back(code_.keeping_comments({gone, ""}));
    }
    return true;
  }

  bool is_plain_enough() {
    if (select_.connect_by || (select_.top && !blocked_limit()) ||
        (select_.group_by && !select_.group_by->elements.empty()))
      return lifting_.decline("its SELECT has TOP, CONNECT BY or grouping sets");
    for (const resolve::Source& source : block_.from.sources) {
      if (!output_of(source).is_changed()) continue;
      if (needs_whole_rows(definition_, scan_) || uses_bare(definition_, block_, output_of(source).helpers))
        return lifting_.decline(fmt("it depends on the exact set of columns in `{}`", source.span.text()));
    }
    for (const Expression& part : tree_.expressions_within(block_)) {
      const auto* reference = depends(part) ? part.as<ColumnRef>() : nullptr;
      if (reference && (reference->block != scan_.id || (reference->doubtful && !can_settle(*reference))))
        return lifting_.decline(
            fmt("it is not known what `{}` means; declare the tables that it reads", part.span.text()));
      if (depends(part) &&
          !std::ranges::contains(std::array{Clause::select_list, Clause::where, Clause::group_by, Clause::order_by},
                                 part.clause))
        return lifting_.decline(fmt("the clock decides which rows {} keeps", part.clause == Clause::having ? "HAVING"
                                                                             : part.clause == Clause::qualify
                                                                                 ? "QUALIFY"
                                                                                 : "a join"));
    }
    const auto& helpers = lifting_.outputs[scan_.id].helpers;
    const bool is_listed = is_outermost_ && !definition_.object.written->properties.columns.empty();
    if (!helpers.empty() &&
        (select_.distinct || shape_.groups || std::set(std::from_range, helpers).size() < helpers.size() ||
         (is_listed && (select_.items.size() > 1 || stars_.size() > 1))))
      return lifting_.decline("its `*` would pick up the helper columns that the fix adds");
    return std::ranges::all_of(
        stars_, [&](const auto& star) { return trim_star(*star.first->value.template as<ast::Star>(), *star.second); });
  }

  // Removes the lifted columns from `* EXCLUDE (...)`, since excluding a column that does not exist is an error.
  bool trim_star(const ast::Star& star, const resolve::Source& source) {
    if (!output_of(source).is_changed()) return true;
    if (star.pattern || !star.replaced.empty() || !star.renamed.empty())
      return lifting_.decline("its `*` has ILIKE, REPLACE or RENAME");
    std::vector<Span> names;
    std::vector<bool> gone;
    for (const ast::Identifier& name : star.excluded) {
      const auto column = column_named(source, name.name);
      names.push_back(name.span);
      gone.push_back(column && lifting_.deferred.contains(*column));
      excluded_.insert(name.name);
    }
    if (!std::ranges::contains(gone, true)) return true;
    if (stars_.size() > 1) return lifting_.decline("its `*` excludes a column that depends on the clock");
    if (std::ranges::contains(gone, false)) {
      lifting_.edits.append_range(rewrite::List(code_, names).edits(gone, {}));
      return true;
    }
    Span clause = cover(names.front(), names.back());
    if (code_.before(clause).kind == sql::TokenKind::LPAREN)
      clause = cover(code_.span_of(code_.before(clause)), code_.span_of(code_.after(clause)));
    clause.begin = code_.before(code_.span_of(code_.before(clause))).end;
    lifting_.edits.push_back({clause, ""});
    return true;
  }

  std::optional<resolve::ColumnId> column_named(const resolve::Source& source, std::string_view name) {
    const auto [entry, is_new] = source_columns_.try_emplace(&source);
    for (const auto* list : {&tree_[source.scan].columns, &tree_[source.scan].unlisted}) {
      for (const resolve::ColumnId column : is_new ? std::span(*list) : std::span<const resolve::ColumnId>())
        entry->second.try_emplace(tree_[column].name, column);
    }
    const auto found = entry->second.find(name);
    return found == entry->second.end() ? std::nullopt : std::optional(found->second);
  }

  void index_kept_values() {
    const auto& listed = definition_.object.written->properties.columns;
    const bool is_listed = is_outermost_ && listed.size() == scan_.columns.size();
    std::map<std::string_view, int> uses;
    for (const resolve::ColumnId column : scan_.columns) ++uses[tree_[column].name];
    for (std::size_t i = 0; i < scan_.columns.size(); ++i) {
      const resolve::ColumnId column = scan_.columns[i];
      const std::string name(is_listed ? listed[i].name.name : tree_[column].name);
      taken_.insert(name);
      taken_.emplace(tree_[column].name);
      if (depends(value_of(column))) continue;
      selected_.insert(definition_.bound.values[column]);
      const bool is_usable = is_listed ? !listed[i].type || holds_unchanged(resolve::type_of(*listed[i].type),
                                                                            definition_.firm_type(column))
                                       : !name.empty() && uses[name] == 1;
      if (is_usable) names_.try_emplace(definition_.bound.values[column], name);
    }
    for (const resolve::ColumnId column : scan_.unlisted) {
      if (taken_.emplace(tree_[column].name).second)
        names_.try_emplace(definition_.bound.values[column], tree_[column].name);
    }
    taken_.insert_range(lifting_.outputs[scan_.id].helpers);
    for (const ExpressionId key : shape_.group_keys) {
      if (!depends(tree_[key])) keys_.insert(definition_.bound.values[key]);
    }
  }

  std::string new_name(const std::string& wanted) {
    const auto is_free = [&](const std::string& name) {
      const auto used = lifting_.last_use.find(name);
      return !taken_.contains(name) && !lifting_.reserved.contains(name) &&
             (used == lifting_.last_use.end() || used->second <= lifting_.place);
    };
    std::string name = lifting_.spellings.add(wanted);
    for (int number = 0; !is_free(name); ++number)
      name = lifting_.spellings.add(number == 0 ? as_value_name(wanted)
                                                : with_suffix(as_value_name(wanted), std::to_string(++clashes_ + 1)));
    taken_.insert(name);
    return name;
  }

  // A clock-free value that a formula needs, so this SELECT must return it. For `CURRENT_DATE - born`, it is `born`.
  struct Input {
    std::optional<ValueNumber> number;
    std::string text;
    std::string own_name;  // if it is a column
    std::string wanted_name;
    resolve::Type type;
    bool is_over_rows = false;  // it contains an aggregate or a window function
  };

  Formula::Part give(const Input& input) {
    if (const auto known = input.number ? names_.find(*input.number) : names_.end(); known != names_.end())
      return {known->second, true};
    if (const auto known = added_by_text_.find(input.text); known != added_by_text_.end()) return {known->second, true};
    const bool is_selected = input.number && selected_.contains(*input.number);
    if (select_.distinct && !is_selected) lifting_.decline("the clock decides which rows are DISTINCT");
    if (shape_.groups && !input.is_over_rows && !(input.number && keys_.contains(*input.number)))
      lifting_.decline("it groups by a value that depends on the clock");
    // A `*` over unknown columns may already return a column of this name, so choose another name.
    const std::string name =
        new_name(scan_.open && !input.own_name.empty() ? as_value_name(input.wanted_name) : input.wanted_name);
    added_.push_back(name == input.own_name ? input.text : input.text + words(" AS ") + lifting_.spellings(name));
    lifting_.outputs[scan_.id].helpers.push_back(name);
    lifting_.outputs[scan_.id].added_types.push_back(input.type);
    lifting_.helper_types[name] = input.type;
    if (input.number) names_.emplace(*input.number, name);
    return {added_by_text_[input.text] = name, true};
  }

  Formula::Part give(const Expression& value, std::string_view item_name) {
    const resolve::Traits& holds = definition_.bound.traits[value];
    const ValueNumber number = definition_.bound.values[value];
    if (const auto known = names_.find(number); known != names_.end()) return {known->second, true};
    const Expression& written = tree_.behind_alias(value);
    const auto* column = written.syntax ? written.syntax->as<ast::Column>() : nullptr;
    const std::string name = descriptive_name(definition_, written);
    return give({number, std::string(written.span.text()), column ? column->name : "",
                 name.empty()
                     ? with_suffix(lifting_.spellings(item_name.empty() ? "CLOCK" : std::string(item_name)), "_input")
                     : name,
                 definition_.firm_type(written), holds.aggregated || holds.windowed});
  }

  std::string column_text(const resolve::Source& source, const std::string& name) {
    if (block_.from.sources.size() == 1 || source.alias.empty()) return lifting_.spellings(name);
    qualified_.insert(&source);
    return qualifier_of(code_, source) + '.' + lifting_.spellings(name);
  }

  Formula::Part give(const resolve::Source& source, const std::string& name) {
    const auto column = column_named(source, name);
    const auto number = column.transform(resolve::number_of_name);
    const bool is_starred =
        std::ranges::contains(stars_, &source, &decltype(stars_)::value_type::second) && !excluded_.contains(name);
    if (!column && is_starred) return {name, true};
    if (const auto known = number ? names_.find(*number) : names_.end(); known != names_.end())
      return {known->second, true};
    return give({number, column_text(source, name), name, lifting_.spellings(name),
                 column ? definition_.firm_type(*column) : resolve::Type{}});
  }

  // An outer join gives NULL for the column where it matched no row, and the formula must too. So it is wrapped in
  // `CASE WHEN join_key IS NOT NULL THEN ... END`.
  Formula formula_in_source(const ColumnRef& reference) {
    const Formula& formula = lifting_.deferred.at(reference.column);
    if (!block_.from.sources[reference.source].padded) return formula;
    for (const resolve::Join& join : block_.from.joins) {
      if (join.first_right != reference.source || join.syntax->kind != ast::Join::Kind::left) continue;
      resolve::Expressions keys = join.shared;
      for (const ExpressionId condition : join.conditions) {
        if (tree_[condition].is(ast::Operation::Kind::equal)) keys.append_range(tree_.operands(tree_[condition]));
      }
      for (const ExpressionId id : keys) {
        const auto* key = tree_[id].as<ColumnRef>();
        if (!key || key->is_item() || key->doubtful || key->source != reference.source || key->block != scan_.id)
          continue;
        Formula guarded{
            {{words("CASE WHEN ")}, {std::string(tree_[key->column].name), true}, {words(" IS NOT NULL THEN ")}}};
        guarded.parts.append_range(formula.parts);
        guarded.append(words(" END"));
        return guarded;
      }
    }
    lifting_.decline("an outer join can put NULL in a column that depends on the clock");
    return formula;
  }

  // The text of `value`, in which each part is replaced by the formula that `replace` returns for it, if any.
  Formula spliced_formula(const Expression& value,
                          const std::function<std::optional<Formula>(const Expression&)>& replace) const {
    std::vector<std::pair<Span, Formula>> parts;
    tree_.walk(value, [&](const Expression& part) {
      auto formula = replace(part);
      if (formula) parts.emplace_back(part.span, std::move(*formula));
      return !formula;
    });
    if (parts.size() == 1 && parts.front().first == value.span) return parts.front().second;
    std::ranges::sort(parts, {}, [](const auto& part) { return part.first.begin; });
    const auto* cast = value.as<resolve::Cast>();
    const auto* call = (cast ? tree_[tree_.operands(value).front()] : value).as<resolve::Call>();
    const bool is_case = value.is(ast::Operation::Kind::searched_case) || value.is(ast::Operation::Kind::simple_case);
    Formula whole{.needs_brackets = value.as<resolve::Operation>() && !is_case,
                  .is_bare_stamp = call && call->is(knowledge::FunctionClass::clock)};
    Span done = start_of(value.span);
    for (const auto& [span, formula] : parts) {
      whole.append(between(done, span).text());
      whole.append_operand(formula);
      done = span;
    }
    whole.append(between(done, end_of(value.span)).text());
    return whole;
  }

  // Whether the base table computes the whole expression, instead of the view computing it from its operands.
  bool is_given_whole(const Expression& part) {
    const ValueNumber number = definition_.bound.values[part];
    const auto* call = part.as<resolve::Call>();
    const auto operand_is = [&](const auto& wanted) {
      return std::ranges::any_of(tree_.operands(part), [&](ExpressionId id) { return wanted(tree_[id]); });
    };
    if (names_.contains(number) || keys_.contains(number) || part.operand_count == 0 || part.as<resolve::Subquery>() ||
        (call && call->role != resolve::Call::Role::scalar))
      return true;
    // The base table would evaluate it for every row, and `IFF(n > 0, x / n, ...)` would then divide by zero. So under
    // a condition, only what cannot fail is computed there.
    if (guarded_.contains(part.id)) {
      if (operand_is([](const Expression& it) { return it.as<resolve::Lambda>() != nullptr; }))
        lifting_.decline("a lambda would be evaluated for rows that a condition now excludes");
      const auto may_fail = [](const Expression& it) {
        return it.operand_count > 0 && !it.is(ast::Operation::Kind::element);
      };
      return !definition_.find(part, may_fail) ||
             operand_is([](const Expression& it) { return it.as<resolve::Lambda>() || it.as<resolve::WholeRow>(); });
    }
    return part.is(ast::Operation::Kind::element) || (call && !call->signature) ||
           operand_is([&](const Expression& it) {
             return it.as<resolve::Lambda>() || it.as<resolve::WholeRow>() ||
                    (part.as<resolve::Cast>() && it.is(ast::Operation::Kind::element) &&
                     !raw_paths_.contains(definition_.bound.values[it]));
           });
  }

  // MAX or MIN of a value that is constant within a non-empty group is that value.
  std::optional<Formula> formula_over_rows(const Expression& part, const resolve::Call& call,
                                           std::string_view item_name) {
    const bool picks_one = call.is_aggregate() && (call.name == "MAX" || call.name == "MIN") && !keys_.empty();
    const Expression* argument = picks_one ? &tree_[tree_.operands(part).front()] : nullptr;
    const Expression* row_value = !argument ? &part : definition_.find(*argument, [&](const Expression& it) {
      const auto* reference = it.as<ColumnRef>();
      if (!reference) return it.as<resolve::Unbound>() != nullptr;
      return !depends(it) || reference->is_item() || formula_in_source(*reference).reads_columns();
    });
    if (!row_value) return formula_of(*argument, item_name);
    lifting_.decline(fmt("the clock is used inside {}, so it affects what each row contributes", call.name));
    return Formula{};
  }

  Formula formula_of(const Expression& value, std::string_view item_name) {
    return spliced_formula(value, [&](const Expression& part) -> std::optional<Formula> {
      const resolve::Traits& holds = definition_.bound.traits[part];
      if (!depends(part)) {
        const bool reads_rows = holds.reads_column || holds.aggregated || holds.windowed || part.is_name();
        return reads_rows && is_given_whole(part) ? std::optional(Formula{{give(part, item_name)}}) : std::nullopt;
      }
      if (const auto* reference = part.as<ColumnRef>()) {
        if (reference->is_item()) return lifting_.deferred.at(reference->column);
        Formula formula = formula_in_source(*reference);
        for (Formula::Part& piece : formula.parts) {
          if (piece.is_column) piece = give(block_.from.sources[reference->source], piece.text);
        }
        return formula;
      }
      const auto* call = part.as<resolve::Call>();
      if (call && call->role != resolve::Call::Role::scalar) return formula_over_rows(part, *call, item_name);
      if (part.as<resolve::Subquery>() || part.as<resolve::Lambda>() || (call && call->defined))
        lifting_.decline("the clock is passed to a subquery, a lambda or a function of the project");
      return std::nullopt;
    });
  }

  // The expression with each lifted column replaced by its formula, so that this SELECT can compute it itself.
  Formula inline_formula(const Expression& value) {
    return spliced_formula(value, [&](const Expression& part) -> std::optional<Formula> {
      const auto* reference = depends(part) ? part.as<ColumnRef>() : nullptr;
      if (!reference) return std::nullopt;
      if (reference->is_item()) return inline_formula(value_of(reference->column));
      Formula formula = formula_in_source(*reference);
      for (Formula::Part& piece : formula.parts) {
        if (piece.is_column) piece = {column_text(block_.from.sources[reference->source], piece.text)};
      }
      return formula;
    });
  }

  rewrite::List item_list() const {
    return {code_, {std::from_range, select_.items | std::views::transform(&ast::SelectItem::span)}};
  }

  // The item's comments that are not inside the formula's text, joined on one line.
  std::string comments_of(const ast::SelectItem& item, std::string beside) const {
    std::vector<std::string> comments;
    for (const sql::Token& token : code_.tokens(item.span())) {
      const Span span = code_.span_of(token);
      const sql::Token& next = code_.after(span);
      if (next.kind == sql::TokenKind::end_of_text) break;
      const Span gap = between(span, code_.span_of(next));
      const bool is_own = token.end < item.span().end
                              ? !item.value.span.contains(cover(span, code_.span_of(next)))
                              : next.kind == sql::TokenKind::COMMA && !gap.text().contains('\n');
      if (!is_own || trim(gap.text()).empty()) continue;
      std::ranges::replace_if(comments.emplace_back(trim(gap.text())), is_space, ' ');
    }
    if (!beside.empty()) comments.push_back(std::move(beside));
    return join(comments, " ");
  }

  bool defer_items() {
    std::map<const ast::Expression*, std::size_t> items;
    for (std::size_t i = 0; i < select_.items.size(); ++i) items.emplace(&select_.items[i].value, i);
    const rewrite::List list = item_list();
    removed_.resize(select_.items.size());
    for (const resolve::ColumnId column : scan_.columns) {
      const auto item = items.find(value_of(column).syntax);
      if (item != items.end()) removed_[item->second] = depends(value_of(column)) && !item->first->as<ast::Star>();
    }
    for (const resolve::ColumnId column : scan_.columns) {
      const Expression& value = value_of(column);
      if (!depends(value)) continue;
      const auto item = items.find(value.syntax);
      if (item == items.end()) return lifting_.decline("its `*` has REPLACE");
      Formula formula = formula_of(value, tree_[column].name);
      if (removed_[item->second]) formula.heading.append_range(list.heading(item->second, removed_));
      if (const std::string comment = comments_of(select_.items[item->second], list.comment_beside(item->second));
          removed_[item->second] && !comment.empty())
        formula.comment = comment;
      lifting_.deferred.emplace(column, std::move(formula));
      lifting_.outputs[scan_.id].has_deferred = true;
    }
    return lifting_.declined.empty();
  }

  // The clock in WHERE does not block incremental refresh, so lifted columns there are replaced by their formulas.
  bool rewrite_filters() {
    for (const ExpressionId condition : block_.where) {
      if (!depends(tree_[condition])) continue;
      Formula formula;
      const Formula inlined = inline_formula(tree_[condition]);
      tree_[condition].is_name() ? formula.append_operand(inlined) : void(formula = inlined);
      lifting_.edits.push_back({tree_[condition].span, formula.text(std::identity())});
    }
    return lifting_.declined.empty();
  }

  bool renumber(const Expression& key) {
    const auto* reference = key.as<ColumnRef>();
    if (!reference || reference->via != ColumnRef::Via::position)
      return !ast::whole_number(*key.syntax) ||
             lifting_.decline("a key is given by its position, and the columns are not all known");
    if (passed_helpers_ > 0) return lifting_.decline("a key is given by its position after a `*`");
    const auto before =
        std::ranges::subrange(scan_.columns.begin(), std::ranges::find(scan_.columns, reference->column));
    const auto gone =
        std::ranges::count_if(before, [&](resolve::ColumnId column) { return depends(value_of(column)); });
    if (gone > 0) lifting_.edits.push_back({key.span, std::to_string(std::ssize(before) - gone + 1)});
    return true;
  }

  // Drops the clock-dependent GROUP BY keys. The groups stay the same if those keys are computed from the other keys.
  bool rewrite_keys() {
    if (!select_.group_by) return true;
    const bool loses_keys =
        std::ranges::any_of(shape_.group_keys, [&](ExpressionId key) { return depends(tree_[key]); });
    if (loses_keys && keys_.empty()) return lifting_.decline("it groups only by values that depend on the clock");
    std::vector<Span> keys;
    std::vector<bool> gone;
    for (const ExpressionId id : block_.group_by) {
      keys.push_back(tree_[id].syntax->bracketed());
      gone.push_back(depends(tree_[id]));
      if (gone.back()) formula_of(tree_[id], "");
      if (!gone.back() && !renumber(tree_[id])) return false;
    }
    if (std::ranges::contains(gone, true)) lifting_.edits.append_range(rewrite::List(code_, keys).edits(gone, {}));
    return lifting_.declined.empty();
  }

  const ast::Query* own_query() const {
    for (const auto& [scan, query] : tree_.all<resolve::QueryScan>()) {
      if (query.branches.front() == scan_.id) return query.syntax;
    }
    return nullptr;
  }

  // A table's rows have no order, so a clock-dependent sort key is dropped. With a LIMIT, both move into the view.
  bool rewrite_order() {
    if (const ast::Query* query = blocked_limit()) {
      const bool has_tail = query->limit || !query->order.empty();
      const Span tail =
          has_tail ? Span{query->span.file, code_.after(select_.span).begin, query->span.end} : end_of(select_.span);
      Formula limit;
      Span done = start_of(tail);
      for (const ExpressionId key : block_.order_by) {
        limit.append(between(done, tree_[key].span).text());
        limit.append_operand(formula_of(tree_[key], "SORT"));
        done = tree_[key].span;
      }
      limit.append(between(done, end_of(tail)).text());
      if (const auto& top = select_.top) {
        limit.append(words(has_tail ? " LIMIT " : "LIMIT ") + std::string(last_word(code_, top->span)));
        lifting_.edits.push_back({between(code_.span_of(code_.before(top->span)), end_of(top->span)), ""});
      }
      lifting_.row_limit = std::move(limit);
      if (has_tail) lifting_.edits.push_back({between(select_.span, end_of(tail)), ""});
    } else if (!block_.order_by.empty() && !drop_sort_keys(*own_query())) {
      return false;
    }
    if (!std::ranges::contains(removed_, false) && added_.empty()) {
      const bool is_one_row = block_.from.sources.empty() && !select_.where && !select_.group_by && !select_.having &&
                              !select_.qualify && !select_.top && block_.order_by.empty();
      lifting_.outputs[scan_.id].is_only_clock = is_one_row;
      return is_one_row || lifting_.decline(only_clock);
    }
    if (std::ranges::contains(removed_, true) || !added_.empty())
      lifting_.edits.append_range(item_list().edits(removed_, added_));
    return true;
  }

  bool drop_sort_keys(const ast::Query& query) {
    std::vector<Span> keys;
    std::vector<bool> gone;
    for (const ExpressionId id : block_.order_by) {
      Span key = tree_[id].syntax->bracketed();
      for (const sql::Token& token : code_.tokens(between(key, query.limit ? query.limit->span : end_of(query.span)))) {
        if (token.kind == sql::TokenKind::COMMA) break;
        key.end = token.end;
      }
      keys.push_back(key);
      gone.push_back(depends(tree_[id]));
      if (!gone.back() && !renumber(tree_[id])) return false;
    }
    if (!std::ranges::contains(gone, true)) return true;
    if (query.limit) return lifting_.decline("the clock decides which rows its limit keeps");
    if (std::ranges::contains(gone, false)) {
      lifting_.edits.append_range(rewrite::List(code_, keys).edits(gone, {}));
    } else {
      lifting_.edits.push_back({between(select_.span, end_of(keys.back())), ""});
    }
    return true;
  }

  Lifting& lifting_;
  const Definition& definition_;
  const resolve::Tree& tree_;
  const Code& code_;
  const resolve::Scan& scan_;
  const SelectScan& block_;
  const ast::Select& select_;
  const resolve::Shape& shape_;
  bool is_outermost_;
  FlatSet<ExpressionId> dependents_;  // expressions that depend on the clock
  FlatSet<ExpressionId> guarded_;     // expressions that are evaluated only under a condition, as in a CASE branch
  // Paths such as `v:a` that appear under a condition. The base table returns them uncast, since the cast could fail.
  std::set<ValueNumber> raw_paths_;
  std::vector<std::pair<const ast::SelectItem*, const resolve::Source*>> stars_;
  std::size_t passed_helpers_ = 0;
  std::set<std::string> excluded_;
  std::map<const resolve::Source*, std::map<std::string_view, resolve::ColumnId>> source_columns_;
  std::set<const resolve::Source*> qualified_;
  std::map<ValueNumber, std::string> names_;  // for each value, the result column that holds it unchanged
  std::set<ValueNumber> selected_;
  std::set<ValueNumber> keys_;  // the GROUP BY keys that do not depend on the clock
  std::set<std::string> taken_;
  int clashes_ = 0;
  std::vector<bool> removed_;
  std::vector<std::string> added_;
  std::map<std::string, std::string> added_by_text_;
};

}  // namespace

bool lift_out_of_select(Lifting& lifting, const resolve::Scan& scan) { return SelectLifter(lifting, scan).run(); }

}  // namespace dtplan::change
