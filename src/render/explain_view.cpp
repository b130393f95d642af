#include "render/explain_view.h"

#include "base/text.h"
#include "render/findings_text.h"
#include "render/json_parts.h"
#include "render/pipelines/pipelines.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

void add_list(Page& page, std::string_view heading, std::span<const std::string> items, std::string_view none) {
  constexpr std::size_t most = 12;
  const std::size_t shown = page.verbose() ? items.size() : std::min(items.size(), most);
  page.heading(heading);
  for (const std::string& item : items.first(shown)) page.bullet(item);
  if (shown < items.size()) page.bullet(fmt("and {} more, which --verbose lists", items.size() - shown));
  if (items.empty()) page.bullet(none);
}

std::string obstacle_text(const model::Reason& reason) {
  std::vector<std::string> hops;
  hops.reserve(reason.via.size());
  for (const model::Hop& hop : reason.via) hops.push_back(fmt("`{}`", hop.name));
  return fmt("{}: {}{}{} [{}]", to_string(reason.obstacle), reason.message,
             hops.empty() ? "" : ", through " + join(hops, ", "),
             reason.span ? fmt(" ({})", describe(reason.span)) : "", reason.rule);
}

}  // namespace

std::string view_text(const analysis::Analysis& analysis, const analysis::ViewExplanation& view, const Style& style) {
  Page page(Page::Markup::terminal, style, ShortNames(analysis, style));
  add_title(page, view.view);
  const auto each = [](const auto& items, const auto& text_of) {
    return std::vector<std::string>(std::from_range, items | std::views::transform(text_of));
  };
  if (const auto& unreadable = view.view.unreadable)
    page.paragraph(fmt("Its definition could not be read ({}).", describe(unreadable->span)));
  add_list(page, "What it passes on to a dynamic table that reads it", each(view.obstacles, obstacle_text),
           view.view.unreadable ? "not known"
                                : "no obstacle to incremental refresh, though AUTO counts its joins, groupings and "
                                  "windows as the table's own");
  add_list(page, "What it reads", each(view.reads, [](const Name& name) { return fmt("`{}`", name.text()); }),
           "no table that dtplan can see");
  add_list(page, "Who reads it",
           each(view.readers,
                [&](const catalog::Object* reader) {
                  return fmt("the {} `{}` ({})", catalog::to_string(reader->kind), page.names()(*reader),
                             describe(reader->span));
                }),
           "nothing that dtplan can see in the project");
  add_list(page, "The dynamic tables over it",
           each(view.tables,
                [&](std::size_t index) {
                  const TableView table(analysis, index);
                  return fmt("`{}` is {}", page.names()(table.table.name, table.table.project), table.mode().text);
                }),
           "none");
  page.verbatim(closing_text(analysis, style));
  return page.text();
}

std::string view_json(const analysis::Analysis& analysis, const analysis::ViewExplanation& view) {
  Json document = object_of({{"schema_version", schema_version}, {"kind", "view"}});
  document.update(identity_json(analysis, view.view));
  add_fields(document, {{"reads", array_of(view.reads, [](const Name& name) { return name.text(); })},
                        {"readers", names_of(view.readers)},
                        {"dynamic_tables", table_names_json(analysis, view.tables)},
                        {"obstacles", to_json(view.obstacles)},
                        {"coverage", to_json(analysis.coverage)}});
  return to_text(document);
}

}  // namespace dtplan::render
