#include "render/short_names.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/views.h"
#include "base/short_placeholders.h"
#include "base/text.h"

namespace dtplan::render {
namespace {

struct NameBearer {
  const Name* name = nullptr;
  std::optional<std::size_t> project;  // null for what no project defines
};

// Shortest first.
std::array<std::string, 3> tails_of(const Name& name) {
  return {Name{.object = name.object}.text(), Name{.schema = name.schema, .object = name.object}.text(), name.text()};
}

// Counts how many distinct names end in each suffix, such as ORDERS or CORE.ORDERS.
class TailCounts {
 public:
  void add(const Name& name) {
    FlatSet<std::string> own;
    for (const std::string& tail : tails_of(name)) own.insert({upper(tail), upper(with_short_placeholders(tail))});
    for (const std::string& tail : own) ++counts_[tail];
  }

  std::string shortest(const Name& name) const {
    for (const std::string& tail : tails_of(name)) {
      for (const std::string& form : {with_short_placeholders(tail), tail}) {
        if (counts_.at(upper(form)) == 1) return form;
      }
    }
    return name.text();
  }

 private:
  FlatMap<std::string, std::size_t> counts_;
};

// Labels each project with one folder of its path that the other projects do not have.
class FolderCounts {
 public:
  void add(std::string_view path) {
    FlatSet<std::string> own;
    for (const std::string_view folder : split(path, '/')) own.insert({std::string(folder), start_of(folder)});
    for (const std::string& form : own) ++counts_[form];
  }

  std::string shortest(std::string_view path) const {
    for (const std::string_view folder : split(path, '/') | std::views::reverse) {
      if (folder.size() > kept + 4 && counts_.at(start_of(folder)) == 1) return start_of(folder);
      if (!folder.empty() && counts_.at(std::string(folder)) == 1) return std::string(folder);
    }
    return std::string(path);
  }

 private:
  static constexpr std::size_t kept = 20;

  static std::string start_of(std::string_view folder) {
    std::size_t end = std::min(kept, folder.size());
    while (end < folder.size() && !starts_character(folder[end])) ++end;
    return fmt("{}...", folder.substr(0, end));
  }

  FlatMap<std::string, std::size_t> counts_;
};

// Grouped by the last part of the name, since only names that share it can be confused.
ListsByName<NameBearer> namesakes_in(const analysis::Analysis& analysis) {
  using catalog::Kind;
  ListsByName<NameBearer> groups;
  const auto add = [&](const Name& name, std::optional<std::size_t> project) {
    groups[upper(with_short_placeholders(name.object))].push_back({&name, project});
  };
  for (const catalog::Object& object : analysis::dataflow_of(analysis).catalog.all()) {
    if (object.kind > Kind::pipe || object.kind == Kind::policy || object.kind == Kind::file_format) continue;
    if (object.counts()) add(object.name, object.session.project);
    if (object.local || (!object.defined && object.current.object == &object)) add(object.name, std::nullopt);
  }
  for (const model::Source& source : analysis.pipeline.sources) add(source.name, std::nullopt);
  return groups;
}

}  // namespace

std::vector<std::string> short_folders(std::span<const std::string> paths) {
  FolderCounts folders;
  for (const std::string& path : paths) folders.add(path);
  return {std::from_range,
          paths | std::views::transform([&](const std::string& path) { return folders.shortest(path); })};
}

ShortNames::ShortNames(const analysis::Analysis& analysis, const Style& style)
    : projects_(std::from_range, analysis.projects | std::views::transform(&analysis::ProjectSummary::root)) {
  for (const auto& [last_part, bearers] : namesakes_in(analysis)) {
    if (bearers.size() == 1) {
      const Name& name = *bearers.front().name;
      if (!style.verbose) by_name_[name.text()] = quote_identifier(with_short_placeholders(name.object));
      continue;
    }
    std::map<Name, std::set<std::size_t>> projects_of;
    for (const NameBearer& bearer : bearers) {
      std::set<std::size_t>& projects = projects_of[*bearer.name];
      if (bearer.project) projects.insert(*bearer.project);
    }
    TailCounts all;
    std::map<std::size_t, TailCounts> in_project;
    for (const auto& [name, projects] : projects_of) {
      all.add(name);
      for (const std::size_t project : projects) in_project[project].add(name);
    }
    FolderCounts folders;
    for (const std::size_t project : in_project | std::views::keys) folders.add(projects_[project]);
    for (const auto& [name, projects] : projects_of) {
      if (!style.verbose) by_name_[name.text()] = all.shortest(name);
      if (projects.size() < 2) continue;
      for (const std::size_t project : projects) {
        by_project_[{projects_[project], name.text()}] =
            style.verbose ? fmt("{}:{}", projects_[project], name.text())
                          : fmt("{}:{}", folders.shortest(projects_[project]), in_project[project].shortest(name));
      }
    }
  }
  FlatMap<std::string, std::size_t> counts;
  for (const model::Warehouse& each : analysis.pipeline.warehouses) ++counts[with_short_placeholders(each.name)];
  for (const model::Warehouse& each : analysis.pipeline.warehouses) {
    const std::string shown = with_short_placeholders(each.name);
    if (!style.verbose && counts[shown] == 1) warehouses_[each.name] = shown;
  }
}

std::string ShortNames::operator()(const Name& name, std::string_view project) const {
  const auto shared = by_project_.find({std::string(project), name.text()});
  return shared == by_project_.end() ? (*this)(name.text()) : shared->second;
}

std::string ShortNames::operator()(const catalog::Object& object) const {
  const bool has_project = object.counts() && object.session.project < projects_.size();
  return has_project ? (*this)(object.name, projects_[object.session.project]) : (*this)(object.name);
}

std::string ShortNames::operator()(const std::string& full_name) const {
  const auto found = by_name_.find(full_name);
  return found == by_name_.end() ? full_name : found->second;
}

std::string ShortNames::within(std::string_view sentence, std::string_view project) const {
  std::vector<std::string> parts(
      std::from_range,
      split(sentence, '`') | std::views::transform([](std::string_view part) { return std::string(part); }));
  for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
    const auto shared = by_project_.find({std::string(project), parts[i]});
    parts[i] = shared == by_project_.end() ? (*this)(parts[i]) : shared->second;
  }
  return join(parts, "`");
}

std::string ShortNames::warehouse(const std::string& name) const {
  const auto found = warehouses_.find(name);
  return found == warehouses_.end() ? name : found->second;
}

}  // namespace dtplan::render
