#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "base/text.h"
#include "render/page.h"

namespace dtplan::render {

inline constexpr std::size_t most_bullets = 10;
inline constexpr std::size_t most_grid_rows = 40;

// A heading and the first of `items`, or all of them when verbose. Nothing when there are none.
template <typename Item, typename Add>
void add_list(Page& page, std::string_view heading, std::span<const Item> items, Add add) {
  if (items.empty()) return;
  page.heading(heading);
  const auto shown = items.first(page.verbose() ? items.size() : std::min(items.size(), most_bullets));
  for (const Item& item : shown) add(item);
  if (shown.size() < items.size()) page.bullet(fmt("and {} more; see --verbose", items.size() - shown.size()));
}

inline void add_lines(Page& page, std::string_view heading, std::span<const std::string> lines) {
  add_list(page, heading, lines, [&](const std::string& line) { page.bullet(line); });
}

inline void add_grid(Page& page, std::span<const Column> columns, std::span<const Row> rows) {
  const auto shown = rows.first(page.verbose() ? rows.size() : std::min(rows.size(), most_grid_rows));
  page.grid(columns, shown);
  if (shown.size() < rows.size()) page.paragraph(fmt("and {} more; see --verbose", rows.size() - shown.size()));
}

}  // namespace dtplan::render
