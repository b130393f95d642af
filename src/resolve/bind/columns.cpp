#include "resolve/bind/binder.h"

namespace dtplan::resolve {
namespace {

// `SELECT *, *` in a chain of CTEs doubles the columns at every link. Past this, they count as unknown.
constexpr std::size_t most_columns = 200'000;

constexpr std::size_t widest_unindexed = 32;

// Limits pass_unlisted. Otherwise, in a long chain of `SELECT *` over a table with unknown columns, each CTE would copy
// every name that the earlier ones used.
constexpr std::size_t most_unlisted_passed = 64;
constexpr int longest_trace = 64;

}  // namespace

ScanId Binder::begin_scan(Span span) {
  const ScanId id = tree_.scans.next_id();
  tree_.scans.push_back({.id = id, .span = span});
  return id;
}

ScanId Binder::finish_scan(ScanId id, decltype(Scan::node) node) {
  tree_.scans[id].node = std::move(node);
  tree_.finished.push_back(id);
  return id;
}

ScanId Binder::add_opaque_scan(Span span, OpaqueScan::Kind kind) {
  const ScanId id = add_scan(span, OpaqueScan{kind});
  tree_.scans[id].open = true;
  return id;
}

ColumnId Binder::add_column(ScanId scan, Column column) {
  const ColumnId id = tree_.columns.next_id();
  column.scan = scan;
  column.expressions_before = tree_.expressions.next_id();
  (column.presence == Presence::listed ? tree_.scans[scan].columns : tree_.scans[scan].unlisted).push_back(id);
  tree_.columns.push_back(std::move(column));
  return id;
}

bool Binder::has_room_for(std::size_t columns) const {
  return columns <= widest_unindexed || tree_.columns.size() + columns <= most_columns;
}

std::string_view Binder::keep(std::string text) { return tree_.texts.emplace_front(std::move(text)); }

// Renames the input's columns by position, as in `t (a, b)`. Columns past the end of the list keep their names.
ScanId Binder::add_alias_scan(ScanId input, std::span<const ast::Identifier> names, Span name) {
  const ScanId id = add_scan(name, AliasScan{input, names, name});
  const std::size_t width = tree_[input].columns.size();
  const bool open = tree_[input].open || !has_room_for(width);
  tree_.scans[id].open = open;
  tree_.scans[id].rests_on_table = tree_[input].rests_on_table && names.size() < width;
  // If the input has unknown columns, there is no telling which column each new name belongs to.
  const std::size_t passed = (open && !names.empty()) || !has_room_for(width) ? 0 : width;
  tree_.scans[id].columns.reserve(passed);
  for (std::size_t i = 0; i < std::max(passed, names.size()); ++i) {
    Column column{.has_unknown_inputs = i >= passed};
    if (i < passed) {
      const ColumnId from = tree_[input].columns[i];
      column = {.name = tree_[from].name, .span = tree_[from].span, .inputs = {from}};
    }
    if (i < names.size()) std::tie(column.name, column.span) = std::tie(names[i].name, names[i].span);
    add_column(id, std::move(column));
  }
  if (open && names.empty()) {
    open_inputs_[id] = input;
    pass_unlisted(id, input, [](std::string_view) { return true; });
  }
  return id;
}

void Binder::share_columns(ScanId scan, ScanId input) {
  Scan& sharer = tree_.scans[scan];
  const Scan& owner = tree_[input];
  std::tie(sharer.columns, sharer.unlisted) = std::tie(owner.columns, owner.unlisted);
  std::tie(sharer.open, sharer.rests_on_table) = std::tie(owner.open, owner.rests_on_table);
  if (owner.open) open_inputs_[scan] = input;
}

// Passes an open input's unlisted columns through a `*`, so that keys and repeated names are still recognised.
void Binder::pass_unlisted(ScanId scan, ScanId input, const std::function<bool(std::string_view)>& is_passed) {
  for (std::size_t i = 0; i < std::min(tree_[input].unlisted.size(), most_unlisted_passed); ++i) {
    const ColumnId from = tree_[input].unlisted[i];
    const Column& column = tree_[from];
    if (is_passed(column.name))
      add_column(scan, {.name = column.name, .span = tree_[scan].span, .presence = column.presence, .inputs = {from}});
  }
}

std::optional<Binder::Found> Binder::find_column(ScanId scan, std::string_view name) {
  const Scan& in = tree_[scan];
  const auto note = [&](Found& found, ColumnId column) {
    found.repeated |= tree_[found.column].presence == Presence::listed && tree_[column].presence == Presence::listed;
  };
  if (in.columns.size() + in.unlisted.size() <= widest_unindexed) {
    std::optional<Found> found;
    for (const auto* list : {&in.columns, &in.unlisted}) {
      for (const ColumnId column : *list) {
        if (tree_[column].name != name) continue;
        if (found) note(*found, column);
        if (!found) found = {column};
      }
    }
    return found;
  }
  NameIndex& index = indexes_[scan];
  for (const auto& [list, done] : {std::pair(&in.columns, &index.listed), std::pair(&in.unlisted, &index.unlisted)}) {
    for (; *done < list->size(); ++*done) {
      const ColumnId column = (*list)[*done];
      const auto [entry, is_new] = index.by_name.try_emplace(tree_[column].name, Found{column});
      if (!is_new) note(entry->second, column);
    }
  }
  const auto found = index.by_name.find(name);
  return found == index.by_name.end() ? std::nullopt : std::optional(found->second);
}

// Finds the column, or adds it as one of an open scan's unknown columns.
ColumnId Binder::assume_column(ScanId scan, std::string_view name, Presence presence, int depth) {
  if (const auto found = find_column(scan, name)) {
    Presence& known = tree_.columns[found->column].presence;
    known = std::min(known, std::max(presence, Presence::proven));
    return found->column;
  }
  Column column{.name = name, .span = tree_[scan].span, .presence = presence, .has_unknown_inputs = true};
  // Trace the column to the input, unless the input lists that name. A listed column that did not reach this scan was
  // dropped or renamed, so the name must mean another one.
  if (const auto input = open_inputs_.find(scan); input != open_inputs_.end() && depth < longest_trace) {
    const ScanId from = input->second;
    const auto there = find_column(from, name);
    if (!there || tree_[there->column].presence != Presence::listed) {
      column.inputs = {assume_column(from, name, Presence::assumed, depth + 1)};
      column.has_unknown_inputs = false;
    }
  }
  return add_column(scan, std::move(column));
}

}  // namespace dtplan::resolve
