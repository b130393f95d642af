#include "analysis/completion/names.h"
#include "resolve/relations.h"
#include "resolve/statements.h"

namespace dtplan::analysis::completion {
namespace {

using resolve::Bound;

std::unique_ptr<Bound> bind_at(const Site& site, const ParsedQuery& parsed) {
  if (!parsed.query()) return nullptr;
  const resolve::Resolved& resolved = site.compilation.resolved;
  const auto columns_of = [&](const resolve::Reference& table) -> std::shared_ptr<const resolve::Relation> {
    if (table.object) return resolved.relation(*table.object);
    const auto found = resolved.outside().tables.find(table.name);
    if (found == resolved.outside().tables.end()) return nullptr;
    return std::make_shared<const resolve::Relation>(resolve::outside_relation(found->second));
  };
  return resolve::bind_statement(*parsed.query(), {resolved, site.owner, columns_of});
}

class ScopeOffers {
 public:
  ScopeOffers(const Bound& bound, Span cursor, Offers& offers)
      : bound_(bound), tree_(bound.tree), cursor_(cursor), offers_(offers) {
    for (const auto& [scan, select] : tree_.all<resolve::SelectScan>()) {
      if (scan.span.contains(cursor)) blocks_.insert(blocks_.begin(), &scan);
    }
  }

  void ctes() const {
    for (const auto& [scan, query] : tree_.all<resolve::QueryScan>()) {
      for (const auto& cte :
           scan.span.contains(cursor_) ? std::span(query.ctes) : std::span<const resolve::QueryScan::Cte>())
        offers_.add({Offer::Kind::cte, offers_.last_part(cte.syntax->name.name), "", "CTE"});
    }
  }

  // Offers the columns of the table called `alias`. False if no table in scope has that name.
  bool columns_of(std::string_view alias) const {
    for (const resolve::Scan* block : blocks_) {
      for (const resolve::Source& source : sources_of(*block)) {
        if (source.alias != alias) continue;
        for (const resolve::ColumnId column : tree_[source.scan].columns) add(column, source, false);
        return true;
      }
    }
    return false;
  }

  // A column is offered as `table.column` if another table of its query, or of an inner one, has a column of that name.
  void columns(Mended::Wants wants) const {
    std::map<std::string_view, int> counts;
    for (const resolve::Scan* block : blocks_) {
      for (const resolve::Source& source : sources_of(*block)) {
        for (const resolve::ColumnId column : tree_[source.scan].columns) ++counts[tree_[column].name];
      }
      for (const resolve::Source& source : sources_of(*block)) {
        for (const resolve::ColumnId column : tree_[source.scan].columns) {
          const bool is_shared = counts[tree_[column].name] > 1;
          if (is_shared || wants != Mended::Wants::shared_column)
            add(column, source, is_shared && wants == Mended::Wants::value);
        }
      }
      if (wants != Mended::Wants::value) return;
      if (block == blocks_.front()) aliases(*block, counts);
    }
    for (const resolve::Scan* block : blocks_) {
      for (const resolve::Source& source : sources_of(*block))
        offers_.add({Offer::Kind::alias, offers_.last_part(source.alias), "", "table in FROM"});
    }
  }

 private:
  // The block's tables that the cursor can refer to. From inside a subquery in FROM there are none, unless it is
  // LATERAL: then they are the tables to its left.
  std::span<const resolve::Source> sources_of(const resolve::Scan& block) const {
    const std::span sources = block.from()->sources;
    const auto own =
        std::ranges::find_if(sources, [&](const auto& source) { return source.syntax->span.contains(cursor_); });
    return own == sources.end() || own->syntax->lateral ? std::span(sources.begin(), own) : sources.first(0);
  }

  void aliases(const resolve::Scan& block, const std::map<std::string_view, int>& columns) const {
    const auto& items = block.as<resolve::SelectScan>()->syntax->items;
    for (const resolve::ColumnId id : block.columns) {
      const auto names_it = [&](const ast::SelectItem& item) {
        return item.alias && item.alias->span == tree_[id].span;
      };
      if (!columns.contains(tree_[id].name) && std::ranges::any_of(items, names_it))
        offers_.add({Offer::Kind::alias, offers_.last_part(tree_[id].name), "", detail(id, "the select list")});
    }
  }

  std::string detail(resolve::ColumnId column, const std::string& origin) const {
    const resolve::Type& type = bound_.types[column];
    if (origin.empty()) return type.is_known() ? to_string(type) : "";
    return type.is_known() ? fmt("{}, from {}", to_string(type), origin) : "from " + origin;
  }

  void add(resolve::ColumnId column, const resolve::Source& source, bool is_qualified) const {
    const std::string name = offers_.last_part(tree_[column].name);
    const std::string table = offers_.name(source.alias);
    if (name.empty() || tree_[column].name == cursor_name) return;
    offers_.add({Offer::Kind::column, is_qualified && !table.empty() ? fmt("{}.{}", table, name) : name, name,
                 detail(column, table)});
  }

  const Bound& bound_;
  const resolve::Tree& tree_;
  Span cursor_;
  Offers& offers_;
  std::vector<const resolve::Scan*> blocks_;  // around the cursor, the innermost first
};

// For `SELECT orders.`, before there is a FROM.
void offer_columns_of_table(const Site& site, Offers& offers) {
  const auto name = name_from_parts(site.qualifier);
  const ParsedQuery parsed(name ? fmt("SELECT {} FROM {}", cursor_name, name->text()) : "");
  if (const auto bound = bind_at(site, parsed))
    ScopeOffers(*bound, parsed.cursor(), offers).columns_of(site.qualifier.back());
}

}  // namespace

void offer_in_query(const Site& site, const Mended& mended, Offers& offers) {
  using enum Mended::Wants;
  if (mended.wants == nothing) return;
  const ParsedQuery parsed(mended.query);
  if (const auto bound = bind_at(site, parsed)) {
    const ScopeOffers scope(*bound, parsed.cursor(), offers);
    if (mended.wants == table) {
      if (site.qualifier.empty()) scope.ctes();
    } else if (site.qualifier.empty()) {
      scope.columns(mended.wants);
    } else if (scope.columns_of(site.qualifier.back())) {
      return;
    } else {
      offer_columns_of_table(site, offers);
    }
  }
  if (mended.wants == table) offer_tables(site, offers);
  if (mended.wants == value) offer_functions(site, offers);
}

}  // namespace dtplan::analysis::completion
