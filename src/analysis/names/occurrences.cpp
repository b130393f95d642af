#include <algorithm>

#include "analysis/names/names.h"
#include "base/text.h"
#include "resolve/bind/star.h"

namespace dtplan::analysis::names {

// The names in one unit.
class Names::Collector {
 public:
  Collector(Names& names, const Unit& unit, const Filter& wanted, std::vector<Occurrence>& found)
      : names_(names), unit_(unit), wanted_(wanted), found_(found) {}

  void read() {
    if (unit_.object) read_head(*unit_.object);
    if (unit_.step) read_step(*unit_.step);
    const resolve::Bound* bound = names_.bound(unit_);
    if (!bound) return;
    tree_ = &bound->tree;
    for (const auto& [scan, query] : tree_->all<resolve::QueryScan>()) {
      for (const auto& cte : query.ctes) ctes_[cte.query] = cte.syntax;
    }
    for (const auto& [query, cte] : ctes_) {
      if (!cte->name.name.starts_with(ephemeral_prefix)) add(cte_symbol(*cte), cte->name.span);
      for (const ast::Identifier& column : cte->columns) add_declared(column);
    }
    for (const resolve::Scan& scan : tree_->scans) read_scan(scan);
    for (const resolve::Expression& expression : tree_->expressions) read_expression(expression);
  }

 private:
  using Kind = Symbol::Kind;

  Occurrence* add(Symbol symbol, Span extent) {
    if (!extent || !wanted_(extent, symbol.name)) return nullptr;
    found_.push_back(occurrence_of(std::move(symbol), extent));
    found_.back().unit = &unit_;
    return &found_.back();
  }

  Occurrence* add_declared(const ast::Identifier& name) {
    return add({.kind = Kind::column, .name = name.name, .span = name.span}, name.span);
  }

  void add_column(resolve::ColumnId column, Span extent, bool is_sure = true) {
    if (!wanted_(extent, (*tree_)[column].name)) return;
    Traced traced = names_.trace(*tree_, column);
    traced.symbol.is_sure &= is_sure;
    Occurrence* added = add(traced.symbol, extent);
    if (!added) return;
    added->definition = traced.nearest;
    added->column = column;
  }

  void add_link(const catalog::Link& link) {
    if (link.object && spelt_in(link.span, link.object->name.object)) add(symbol_of(*link.object), link.span);
  }

  void read_head(const Object& object) {
    add(symbol_of(object), object.span);
    const auto add_list = [&](std::span<const ast::ColumnDefinition> list) {
      for (const ast::ColumnDefinition& column : list) {
        if (Occurrence* added = add_declared(column.name)) added->relation = added->symbol.object = &object;
      }
    };
    if (object.written) add_list(object.written->properties.columns);
    for (const ast::Alter::Change* change : object.column_changes) add_list(change->added.columns);
    if (object.written && object.source && object.source->object) {
      const auto& name = object.written->source ? object.written->source : object.written->copy_of;
      if (name) add(symbol_of(*object.source->object), name->span);
    }
    if (!object.task) return;
    for (const catalog::Link& parent : object.task->after) add_link(parent);
    if (object.task->finalizes) add_link(*object.task->finalizes);
    for (const catalog::Edge& gate : names_.compilation.catalog.graph().into(object.id, catalog::Edge::Kind::gate)) {
      const Object& stream = names_.compilation.catalog.all()[gate.from];
      add(symbol_of(stream), gate.span);
    }
  }

  void read_step(const pipelines::Step& step) {
    for (const auto* list : {&step.targets, &step.reads}) {
      for (const pipelines::Access& access : *list) {
        if (!access.through_view && spelt_in(access.span, access.object->name.object))
          add(symbol_of(*access.object), access.span);
      }
    }
  }

  static Symbol cte_symbol(const ast::Cte& cte) {
    if (!cte.name.name.starts_with(ephemeral_prefix))
      return {.kind = Kind::cte, .name = cte.name.name, .span = cte.name.span};
    return {.kind = Kind::ephemeral,
            .name = cte.name.name.substr(ephemeral_prefix.size()),
            .span = {cte.query->span.file, 0, 0}};
  }

  // The table or the CTE that a source reads by name.
  std::optional<Symbol> table_of(const resolve::Source& source) const {
    const auto* named = source.syntax ? std::get_if<ast::NamedTable>(&source.syntax->source) : nullptr;
    if (source.syntax && !named) return std::nullopt;
    for (resolve::ScanId id = source.scan;;) {
      const resolve::Scan& scan = (*tree_)[id];
      if (const auto* table = scan.as<resolve::TableScan>()) return symbol_of(*table);
      if (const auto* alias = scan.as<resolve::AliasScan>()) {
        if (ctes_.contains(alias->input)) return cte_symbol(*ctes_.at(alias->input));
        id = alias->input;
      } else if (const auto* applied = scan.as<resolve::OperatorScan>()) {
        id = applied->input;
      } else {
        break;
      }
    }
    for (const auto& [query, cte] : ctes_ | std::views::reverse) {
      if (named && named->name.parts == std::vector{cte->name.name} && cte->query->span.contains(named->name.span))
        return cte_symbol(*cte);
    }
    return std::nullopt;
  }

  // The source's alias, if any. The syntax tree has no span for the alias of a DML target, as in `UPDATE orders o`, so
  // that one is searched for in the text.
  std::optional<Symbol> alias_of(const resolve::Source& source) const {
    const std::string name(source.alias);
    if (source.has_alias) return Symbol{.kind = Kind::alias, .name = name, .span = source.span};
    const auto table = source.syntax || !source.span ? std::nullopt : table_of(source);
    if (!table || table->name == name || source.span.file != unit_.span.file) return std::nullopt;
    const auto words = find_words({source.span.file, source.span.end, std::max(source.span.end, unit_.span.end)}, name);
    return words.empty() ? std::nullopt : std::optional(Symbol{.kind = Kind::alias, .name = name, .span = words[0]});
  }

  void read_scan(const resolve::Scan& scan) {
    for (const resolve::Source& source : scan.from() ? scan.from()->sources : std::span<const resolve::Source>()) {
      if (const auto table = table_of(source))
        add(*table, source.syntax ? std::get<ast::NamedTable>(source.syntax->source).name.span : source.span);
      if (const auto alias = alias_of(source)) add(*alias, alias->span);
    }
    if (const auto* alias = scan.as<resolve::AliasScan>()) {
      for (std::size_t i = 0; i < alias->names.size(); ++i) add_column(scan.columns[i], alias->names[i].span);
    }
    const auto* select = scan.as<resolve::SelectScan>();
    if (!select) return;
    std::set<std::pair<std::uint32_t, std::string_view>> aliases;
    for (const ast::SelectItem& item : select->syntax->items) {
      if (item.alias) aliases.emplace(item.alias->span.begin, item.alias->name);
      const auto* star = item.value.as<ast::Star>();
      if (!star) continue;
      for (const auto& [from, to] : star->renamed) aliases.emplace(to.span.begin, to.name);
      read_star(*star, item.value.span, scan);
    }
    for (const resolve::ColumnId id : scan.columns) {
      const resolve::Column& column = (*tree_)[id];
      if (aliases.contains({column.span.begin, column.name})) add_column(id, column.span);
    }
  }

  void read_star(const ast::Star& star, Span span, const resolve::Scan& scan) {
    if (!star.qualifier.empty()) {
      const auto length = static_cast<std::uint32_t>(std::min(span.text().find('*'), span.text().size()));
      add_qualifier(star.qualifier.back(), {span.file, span.begin, span.begin + length}, scan.id);
    }
    for (const ast::Identifier* name : resolve::named_by(star)) {
      const std::size_t before = found_.size();
      for (const resolve::Source& source : scan.from()->sources) {
        if (!star.qualifier.empty() && source.alias != star.qualifier.back()) continue;
        for (const resolve::ColumnId column : (*tree_)[source.scan].columns) {
          if ((*tree_)[column].name == name->name) add_column(column, name->span);
        }
      }
      if (found_.size() == before) add({.kind = Kind::column, .name = name->name, .is_sure = false}, name->span);
    }
  }

  void add_qualifier(const std::string& name, Span text, resolve::ScanId block) {
    const auto word = spelt_in(text, name);
    if (!word || !wanted_(*word, name)) return;
    const auto source_in = [&](const resolve::Scan& scan) -> const resolve::Source* {
      if (!scan.from()) return nullptr;
      const auto found = std::ranges::find(scan.from()->sources, name, &resolve::Source::alias);
      return found == scan.from()->sources.end() ? nullptr : &*found;
    };
    const resolve::Source* source = source_in((*tree_)[block]);
    // Outer queries come first in `scans`, so searching backwards finds the innermost one that has the alias.
    for (const resolve::Scan& scan : tree_->scans | std::views::reverse) {
      if (!source && (scan.span.contains(text) || scan.id == tree_->root)) source = source_in(scan);
    }
    if (!source) return;
    if (const auto symbol = alias_of(*source).or_else([&] { return table_of(*source); })) add(*symbol, *word);
  }

  void read_expression(const resolve::Expression& expression) {
    using Via = resolve::ColumnRef::Via;
    if (const auto* call = expression.as<resolve::Call>()) {
      const auto& parts = call->syntax->function.parts;
      Occurrence* added = add(call->defined ? symbol_of(*call->defined)
                                            : Symbol{.kind = Kind::built_in, .name = parts.empty() ? "" : parts.back()},
                              call->span());
      if (added) added->call = expression.id;
    }
    const auto* reference = expression.as<resolve::ColumnRef>();
    if (!expression.is_name() || (reference && (reference->via == Via::star || reference->via == Via::position)))
      return;
    const auto* written = expression.syntax ? expression.syntax->as<ast::Column>() : nullptr;
    if (written && !written->qualifier.empty()) {
      Span front = expression.span;
      if (const auto last = spelt_in(front, written->name)) front.end = last->begin;
      add_qualifier(written->qualifier.back(), front, reference ? reference->block : expression.block);
    }
    if (reference) return add_column(reference->column, expression.span, !reference->doubtful);
    const std::string name(written ? written->name : expression.as<resolve::Unbound>()->bare_name());
    if (!name.empty()) add({.kind = Kind::column, .name = name, .is_sure = false}, expression.span);
  }

  Names& names_;
  const Unit& unit_;
  const Filter& wanted_;
  std::vector<Occurrence>& found_;
  const resolve::Tree* tree_ = nullptr;
  std::map<resolve::ScanId, const ast::Cte*> ctes_;  // by their queries
};

void Names::collect(const Unit& unit, const Filter& wanted, std::vector<Occurrence>& found) {
  Collector(*this, unit, wanted, found).read();
}

}  // namespace dtplan::analysis::names
