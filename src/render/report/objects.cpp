#include "render/report/objects.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>

#include "analysis/views.h"
#include "base/short_placeholders.h"
#include "base/text.h"

namespace dtplan::render {
namespace {

using Labels = std::vector<std::string>;

// Gives each object the first of its candidate labels that no other object has at the same position in its list.
Labels distinct_labels(std::span<const Labels> candidates) {
  Labels chosen(candidates.size());
  FlatSet<std::string> taken;
  for (std::size_t place = 0; !candidates.empty() && place < candidates.front().size(); ++place) {
    FlatMap<std::string_view, std::size_t> counts;
    for (std::size_t i = 0; i < chosen.size(); ++i) counts[candidates[i][place]] += chosen[i].empty() ? 1 : 0;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const std::string& label = candidates[i][place];
      if (chosen[i].empty() && counts[label] == 1 && taken.insert(label).second) chosen[i] = label;
    }
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (std::size_t number = i + 1; chosen[i].empty(); ++number) {
      const std::string label = fmt("{} #{}", candidates[i].front(), number);
      if (taken.insert(label).second) chosen[i] = label;
    }
  }
  return chosen;
}

// Stands for the project of a table that several projects define under one name. The pipeline has that table once.
constexpr std::size_t shared = std::numeric_limits<std::size_t>::max();

FlatSet<std::string> shared_tables(const analysis::Analysis& analysis) {
  FlatMap<std::string, std::size_t> projects;
  FlatSet<std::string> names;
  for (const catalog::Object& object : analysis::dataflow_of(analysis).catalog.all()) {
    if (!object.defined || object.kind != catalog::Kind::table) continue;
    const auto entry = projects.try_emplace(object.name.text(), object.session.project).first;
    if (entry->second != object.session.project) names.insert(entry->first);
  }
  return names;
}

struct Schema {
  std::string name;
  std::string database;
  std::size_t project = 0;

  auto operator<=>(const Schema&) const = default;
};

// `schemas` are sorted, so schemas that differ only in their project are next to each other.
Labels schema_labels(const analysis::Analysis& analysis, std::span<const Schema> schemas) {
  const auto shortened = [](const std::string& part) { return quote_identifier(with_short_placeholders(part)); };
  const auto are_namesakes = [](const Schema& a, const Schema& b) {
    return a.name == b.name && a.database == b.database;
  };
  std::vector<Labels> candidates;
  for (const auto namesakes : schemas | std::views::chunk_by(are_namesakes)) {
    Labels roots;
    for (const Schema& schema : namesakes)
      roots.push_back(schema.project == shared ? "shared" : analysis.projects[schema.project].root);
    const Schema& schema = namesakes.front();
    const std::string own = schema.name.empty() ? "(no schema)" : shortened(schema.name);
    const std::string whole = schema.database.empty() ? own : fmt("{}.{}", shortened(schema.database), own);
    for (const std::string& folder : short_folders(roots))
      candidates.push_back({own, whole, fmt("{} ({})", own, folder), fmt("{} ({})", whole, folder)});
  }
  return distinct_labels(candidates);
}

}  // namespace

ReportObjects::ReportObjects(const analysis::GraphView& graph)
    : names(graph.analysis, Style{}), nodes(graph.nodes.size()), of_table(graph.analysis.pipeline.tables.size()) {
  const analysis::Analysis& analysis = graph.analysis;
  const cost::Plan& plan = analysis.evaluation.plan;
  std::vector<Labels> candidates;
  std::vector<Schema> homes(nodes.size());
  std::vector<bool> is_outside(nodes.size());
  const FlatSet<std::string> shared_names = shared_tables(analysis);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const analysis::GraphView::Node& node = graph.nodes[i];
    const catalog::Object* object =
        node.table ? &analysis::dataflow_of(analysis).catalog.all()[analysis.pipeline.tables[*node.table].object]
                   : node.object;
    const Name name = node.table ? analysis.pipeline.tables[*node.table].name
                      : object   ? object->name
                                 : parse_name(node.name).value_or(Name{.object = node.name});
    const bool is_shared = node.is_source() && shared_names.contains(name.text());
    const std::string label = object && !is_shared ? names(*object) : names(name.text());
    const std::string with_kind = fmt("{} ({})", label, node.table ? "dynamic table" : node.kind);
    candidates.push_back({label, node.table || node.is_source() ? label : with_kind, with_kind, node.name});
    by_name_.emplace(name.text(), i);
    is_outside[i] = !is_shared && (!object || !object->defined);
    homes[i] = {name.schema, name.database, is_shared ? shared : is_outside[i] ? 0 : object->session.project};
    if (object && object->defined) nodes[i].defined_at = object->span;
    if (node.task) nodes[i].credits = plan.task_credits[*node.task];
    if (!node.table) continue;
    of_table[*node.table] = i;
    nodes[i].credits = plan.tables[*node.table].credits;
    if (nodes[i].credits) *nodes[i].credits += plan.tables[*node.table].credits_elsewhere;
  }
  // An object that no project defines is grouped with a project that reads or writes it.
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const analysis::GraphView::Edge& edge : graph.nodes[i].inputs) {
      if (is_outside[edge.from] && !is_outside[i]) homes[edge.from].project = homes[i].project;
      if (is_outside[i] && !is_outside[edge.from]) homes[i].project = homes[edge.from].project;
    }
  }
  const std::vector<Schema> all(std::from_range, std::set(std::from_range, homes));
  schemas = schema_labels(analysis, all);
  Labels labels = distinct_labels(candidates);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].label = std::move(labels[i]);
    if (homes[i].project != shared) nodes[i].project = analysis.projects[homes[i].project].root;
    nodes[i].schema = static_cast<std::size_t>(std::ranges::lower_bound(all, homes[i]) - all.begin());
  }
}

std::optional<std::size_t> ReportObjects::node_of(const Finding& finding) const {
  const auto [first, end] = by_name_.equal_range(finding.object);
  const auto same_file = std::find_if(first, end, [&](const auto& entry) {
    return finding.statement && nodes[entry.second].defined_at.file == finding.statement.file;
  });
  return first == end ? std::nullopt : std::optional((same_file == end ? first : same_file)->second);
}

}  // namespace dtplan::render
