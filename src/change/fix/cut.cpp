#include "change/fix/cut.h"

#include <algorithm>

#include "base/text.h"
#include "change/fix/columns.h"
#include "change/fix/items.h"
#include "change/syntax/parts.h"
#include "change/syntax/walk.h"

namespace dtplan::change {
namespace {

using ast::Expression;

std::optional<Halves> name_lower_half(const Site& site) {
  const Object& table = site.object;
  const std::string_view written = table.span.text();
  const std::string_view last = written.substr(written.rfind('.') + 1);
  const bool quoted = written.ends_with('"');
  if (table.written->name.parts.empty() || written.ends_with(')') || last.contains('&') ||
      first_name_of(table) != table.name)
    return std::nullopt;
  const std::string_view suffix = std::ranges::any_of(last, [](char c) { return c != upper(c); }) ? "_base" : "_BASE";
  Halves halves{
      .lower_name = fmt("{}{}{}", written.substr(0, written.size() - (quoted ? 1 : 0)), suffix, quoted ? "\"" : ""),
      .lower = table.name};
  halves.lower.object += quoted ? std::string(suffix) : upper(suffix);
  if (site.side.named(halves.lower, table, site.side)) return std::nullopt;
  return halves;
}

class Cut {
 public:
  Cut(const Site& site, const ast::Select& select, bool after_grouping)
      : site_(site),
        code_(site.code),
        query_(site.query()),
        select_(select),
        after_grouping_(after_grouping),
        aliases_(aliases_of(select)),
        reads_one_table_(tables_of(select.from).size() == 1),
        columns_(code_, reads_one_table_) {}

  std::optional<Halves> run(Halves halves) {
    std::vector<std::string> items = after_grouping_ ? lift_blocked_items() : lift_all_items();
    const std::string tail = upper_clauses();
    const auto lifted = Places<>::of(lifted_, std::identity());
    const auto is_lifted = [&](Span blocker) { return lifted.any_around(blocker); };
    if (!possible_ || (kept_ == 0 && pushed_.empty()) || !std::ranges::all_of(site_.blockers, is_lifted))
      return std::nullopt;
    if (passes_star_ && !helpers_.empty()) items.front() += words(" EXCLUDE (") + join(helpers_, ", ") + ')';

    const Span list = cover(span_of(code_, select_.items.front()), span_of(code_, select_.items.back()));
    const std::string comma =
        list.text().find_first_of("\r\n") == std::string_view::npos ? ", " : ',' + gap_before_second_item();
    if (after_grouping_) {
      thin_out_items(comma);
    } else {
      lower_edits_.push_back({list, join(pushed_, comma)});
    }
    const bool starts_line = between(select_.keyword, list).text().find_first_of("\r\n") != std::string_view::npos;
    const Span last =
        after_grouping_ || !first_upper_clause() ? select_.span : code_.span_of(code_.before(first_upper_clause()));
    halves.lower_query = spliced(cover(start_of(query_.span), last), std::move(lower_edits_));
    halves.upper_query = words("SELECT") + quantifiers_ + (starts_line ? code_.line_break(list) : " ") +
                         join(items, comma) + words("\nFROM ") + halves.lower_name + tail;
    return halves;
  }

 private:
  std::string words(std::string_view sql) const { return code_.words(sql, select_.span); }

  std::string gap_before_second_item() const {
    return select_.items.size() < 2 ? " " : code_.line_break(select_.items[1].value.span);
  }

  bool is_blocked(Span span) const { return site_.is_blocked_within(span); }

  bool reads_rows(const Expression& node) const {
    return holds(node, [&](const Expression& part) {
      const resolve::Call* call = site_.call_of(part);
      return (part.as<ast::Column>() && !site_.is_date_part(part)) || part.as<ast::Star>() ||
             (call && (call->is_aggregate || call->syntax->window));
    });
  }

  const ast::SelectItem* item_named_by(const Expression& node, bool prefer_alias) const {
    const auto* column = node.as<ast::Column>();
    if (!column || !column->qualifier.empty()) return nullptr;
    for (auto [entry, end] = aliases_.equal_range(column->name); entry != end; ++entry) {
      const ast::SelectItem& item = *entry->second;
      if (item.value.span.contains(node.span)) continue;
      if (prefer_alias ||
          (has_column(site_, select_, column->name) != Known::yes && !mentions(item.value, column->name)))
        return &item;
    }
    return nullptr;
  }

  std::string new_name(const std::string& wanted) {
    std::string name = wanted;
    while (name.empty() || !taken_.insert(fold_identifier(name)).second)
      name = fmt("{}_{}", code_.fresh_name("input"), taken_.size() + 1);
    return name;
  }

  std::string add_column(const Expression& value, const std::string& name) {
    columns_.add(value);
    return column_names_.emplace_back(name);
  }

  // The lower half's column for the value, added if there is none yet.
  std::string push_down(const Expression& node) {
    const std::string text(code_.whole(node.span).text());
    if (const auto known = columns_.find(node)) return column_names_[*known];
    std::string own_name =
        node.as<ast::Column>() ? std::string(code_.span_of(code_.tokens(node.span).back()).text()) : "";
    if (passes_star_ && node.as<ast::Column>() && select_.items.front().value.span.text() == "*" && reads_one_table_)
      return own_name;
    // One more column would make more rows distinct, or more groups.
    const bool aggregates =
        holds(node, [&](const Expression& part) { return site_.call_of(part) && site_.call_of(part)->is_aggregate; });
    if (after_grouping_ && (select_.distinct || (select_.group_by && select_.group_by->all && !aggregates)))
      possible_ = false;
    const std::string name = new_name(passes_star_ || own_name.starts_with('$') ? "" : own_name);
    pushed_.push_back(name == own_name ? text : text + words(" AS ") + name);
    helpers_.push_back(name);
    return add_column(node, name);
  }

  // Edits that make `node` read the lower half.
  void lift(const Expression& node, bool prefer_alias, std::vector<Edit>& edits) {
    walk(node, [&](const Expression& part) {
      if (item_named_by(part, prefer_alias && &part == &node) || site_.is_date_part(part)) return false;
      const resolve::Call* call = site_.call_of(part);
      const bool is_blocker = is_blocked(code_.whole(part.span));
      const bool names_alias =
          holds(part, [&](const Expression& inner) { return item_named_by(inner, false) != nullptr; });
      if (after_grouping_ ? !is_blocker && !names_alias && reads_rows(part) : part.as<ast::Column>() && !is_blocker) {
        edits.push_back({code_.whole(part.span), push_down(part)});
        return false;
      }
      const bool counts_rows = call && call->name == "COUNT" && !after_grouping_ &&
                               !holds(part, [](const Expression& inner) { return inner.as<ast::Column>() != nullptr; });
      if (part.as<ast::Subquery>() || part.as<ast::Lambda>() || part.as<ast::Star>() ||
          (after_grouping_ && call && (call->is_aggregate || call->syntax->window)))
        possible_ = false;
      return possible_ && !counts_rows;
    });
  }

  std::string lifted_item(const ast::SelectItem& item) {
    std::vector<Edit> edits;
    lift(item.value, false, edits);
    const Span span = lifted_.emplace_back(span_of(code_, item));
    const std::string name = written_name(code_, item);
    const std::string text = spliced(span, std::move(edits));
    // A column with no name is called by its text, which must then stay.
    if (name.empty() && text != span.text() && site_.object.columns.empty()) possible_ = false;
    return item.alias || name.empty() || text == name ? text : text + words(" AS ") + name;
  }

  std::vector<std::string> lift_all_items() {
    std::set<std::string> mentioned;
    walk(select_, [&](const Expression& part) {
      if (const auto* column = part.as<ast::Column>()) mentioned.insert(column->name);
      return true;
    });
    for (const ast::SelectItem& item : select_.items) {
      if (item.alias && !mentioned.contains(item.alias->name)) taken_.insert(item.alias->name);
    }
    const auto names_alias = [&](const Expression& part) { return item_named_by(part, false) != nullptr; };
    if (holds(select_.from, names_alias) || (select_.where && holds(*select_.where, names_alias))) possible_ = false;
    std::vector<std::string> items;
    items.reserve(select_.items.size());
    for (const ast::SelectItem& item : select_.items) items.push_back(lifted_item(item));
    if (select_.distinct) lift_quantifier(select_.distinct);
    return items;
  }

  std::vector<std::string> lift_blocked_items() {
    const auto stays = [&](const ast::SelectItem& item) { return !is_blocked(span_of(code_, item)); };
    passes_star_ = std::ranges::any_of(select_.items,
                                       [](const auto& item) { return item.value.template as<ast::Star>() != nullptr; });
    if (passes_star_ && !std::ranges::is_partitioned(select_.items, stays)) possible_ = false;
    for (const ast::SelectItem& item : select_.items) {
      if (!taken_.insert(stored_name(item)).second && !stored_name(item).empty()) possible_ = false;
    }
    std::vector<std::string> items(select_.items.size());
    std::vector<std::size_t> new_positions(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!stays(select_.items[i])) continue;
      items[i] = keep(select_.items[i]);
      new_positions[i] = ++kept_;
    }
    const auto used_below = items_used_below();
    for (std::size_t i = 0; i < items.size(); ++i) {
      const ast::SelectItem& item = select_.items[i];
      if (stays(item)) continue;
      items[i] = lifted_item(item);
      const bool is_constant = !reads_rows(item.value) && !site_.is_unsteady(item.value.span);
      const bool may_be_key = select_.group_by && select_.group_by->all && site_.is_unsteady(item.value.span);
      if ((select_.distinct && !is_constant) || may_be_key || used_below.contains(&item)) possible_ = false;
    }
    for (const Expression& key : select_.group_by ? select_.group_by->keys : std::span<const Expression>()) {
      const auto position = position_of(key);
      if (position && (passes_star_ || *position >= items.size() || new_positions[*position] == 0)) possible_ = false;
      if (position && possible_) lower_edits_.push_back({key.span, std::to_string(new_positions[*position])});
    }
    if (passes_star_) {
      items.erase(items.begin(), items.begin() + std::ranges::count_if(select_.items, stays));
      items.insert(items.begin(), "*");
    }
    return items;
  }

  std::string keep(const ast::SelectItem& item) {
    std::string name = written_name(code_, item);

    if (item.value.as<ast::Star>()) return "*";
    if (name.empty()) {
      if (site_.object.columns.empty()) possible_ = false;
      name = new_name("");
      lower_edits_.push_back({end_of(span_of(code_, item)), words(" AS ") + name});
    }
    return add_column(item.value, name);
  }

  // Takes the blocked items out and puts the new ones last, so that the others keep their comments.
  void thin_out_items(const std::string& comma) {
    const auto item = [&](std::size_t i) { return span_of(code_, select_.items[i]); };
    const Span last = item(select_.items.size() - 1);
    std::size_t end = select_.items.size();
    while (end > 0 && is_blocked(item(end - 1))) --end;
    for (std::size_t i = 0; i < end; ++i) {
      if (is_blocked(item(i))) lower_edits_.push_back({between(start_of(item(i)), item(i + 1)), ""});
    }
    if (end == select_.items.size()) {
      if (!pushed_.empty()) lower_edits_.push_back({end_of(last), comma + join(pushed_, comma)});
    } else if (!pushed_.empty()) {
      lower_edits_.push_back({cover(item(end), last), join(pushed_, comma)});
    } else {
      const Span separator = code_.span_of(code_.before(item(end)));
      const bool has_comment = !trim(between(separator, item(end)).text()).empty();
      if (has_comment) lower_edits_.push_back({separator, ""});
      lower_edits_.push_back({cover(has_comment ? item(end) : separator, last), ""});
    }
  }

  // The items whose aliases are read anywhere but in a blocked item.
  std::set<const ast::SelectItem*> items_used_below() const {
    std::set<const Expression*> blocked;
    for (const ast::SelectItem& item : select_.items) {
      if (is_blocked(span_of(code_, item))) blocked.insert(&item.value);
    }
    std::set<const ast::SelectItem*> used;
    walk(select_, [&](const Expression& part) {
      if (blocked.contains(&part)) return false;
      used.insert(item_named_by(part, false));
      return true;
    });
    return used;
  }

  void lift_quantifier(Span span) {
    quantifiers_ += ' ' + std::string(span.text());
    lower_edits_.push_back({{span.file, span.begin, code_.after(span).begin}, ""});
    lifted_.push_back(span);
  }

  Span first_upper_clause() const {
    if (select_.group_by) return select_.group_by->keyword;
    const auto& condition = select_.having ? select_.having : select_.qualify;
    return condition ? code_.span_of(code_.before(code_.bracketed(condition->span))) : Span{};
  }

  std::string upper_clauses() {
    if (select_.top) lift_quantifier(select_.top->span);
    std::vector<Edit> edits;
    Span tail{query_.span.file, code_.after(select_.span).begin, query_.span.end};
    const bool lifts_clauses = !after_grouping_ && first_upper_clause();
    if (lifts_clauses) {
      tail.begin = first_upper_clause().begin;
      for (const Expression& key : select_.group_by ? select_.group_by->keys : std::span<const Expression>())
        lift(key, false, edits);
      if (select_.having) lift(*select_.having, false, edits);
      if (select_.qualify) lift(*select_.qualify, false, edits);
    } else if (query_.span.end == select_.span.end) {
      return {};
    }
    for (const Expression& key : query_.order) lift(key, true, edits);
    lifted_.push_back(tail);
    return words("\n") + spliced(tail, std::move(edits));
  }

  const Site& site_;
  const Code& code_;
  const ast::Query& query_;
  const ast::Select& select_;
  bool after_grouping_;
  Aliases aliases_;
  bool reads_one_table_;
  ExpressionIndex columns_;  // of the lower half
  std::vector<std::string> column_names_;
  bool possible_ = true;
  bool passes_star_ = false;
  std::string quantifiers_;  // DISTINCT and TOP, when they go on top
  std::vector<Span> lifted_;
  std::vector<Edit> lower_edits_;
  std::size_t kept_ = 0;              // items that stay where they are
  std::vector<std::string> pushed_;   // new items of the lower half
  std::vector<std::string> helpers_;  // the lower half's columns that the result does not show
  std::set<std::string> taken_;
};

std::optional<Halves> cut(const Site& site, bool after_grouping) {
  const Object& table = site.object;
  const ast::Query& query = site.query();
  const ast::Select* select = query.branches.size() == 1 ? select_of(query.branches.front()) : nullptr;
  // The lower half would show what a policy hides. And a string given to EXECUTE IMMEDIATE holds one statement.
  const std::string_view before = trim(table.statement.file->text().substr(0, table.statement.begin));
  if (table.kind != catalog::Kind::dynamic_table || !select || select->connect_by || !table.policies.empty() ||
      table.frozen || table.written->properties.backfill || before.ends_with("$$") || before.ends_with('\''))
    return std::nullopt;
  auto halves = name_lower_half(site);
  return halves ? Cut(site, *select, after_grouping).run(std::move(*halves)) : std::nullopt;
}

}  // namespace

std::optional<Halves> cut_after_grouping(const Site& site) { return cut(site, true); }
std::optional<Halves> cut_before_grouping(const Site& site) { return cut(site, false); }

Span head_of(const Site& site) { return between(start_of(site.object.statement), site.query().span); }

}  // namespace dtplan::change
