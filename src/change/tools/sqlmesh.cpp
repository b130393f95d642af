#include <algorithm>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"
#include "project/sqlmesh/model_header.h"

// Follows SQLMesh's data hash in core/model/definition.py. A model with a new hash gets a new table, behind its view.
namespace dtplan::change {
namespace {

namespace header = project::sqlmesh;

// What decides whether a model keeps its table.
struct ModelData {
  std::map<std::string, std::string> properties;
  std::string_view statements;  // all that follows the header
  bool forward_only = false;
};

bool is_among(std::string_view word, std::string_view words) { return words.contains(fmt(" {} ", word)); }

ModelData data_of(const Object& model) {
  const std::string_view text = model.session.script->file->text();
  const auto open = header::header_start(text);
  if (!open) return {};
  const std::size_t close = header::find_outside(text, *open + 1, ")");
  ModelData data{.statements = text.substr(std::min(close + 1, text.size()))};
  const auto meaning = [&](const header::Property& property) {
    return meaning_of(text.substr(property.value, property.end - property.value));
  };
  for (const auto& [key, property] : header::properties_at(text, *open)) {
    if (is_among(key,
                 " table_format storage_format partitioned_by clustered_by stamp physical_version gateway "
                 "interval_unit optimize_query columns "))
      data.properties[key] = meaning(property);
    if (key != "kind" && key != "physical_properties") continue;
    const std::size_t bracket = std::min(text.find('(', property.value), property.end);
    const std::string& name = data.properties[key] = meaning_of(text.substr(property.value, bracket - property.value));
    data.forward_only |=
        name.starts_with("SCD_TYPE_2") || is_among(name, " INCREMENTAL_BY_PARTITION INCREMENTAL_UNMANAGED ");
    if (bracket == property.end) continue;
    for (const auto& [inner, value] : header::properties_at(text, bracket)) {
      if (inner == "forward_only") data.forward_only = meaning(value) == "TRUE";
      if (key != "kind" || is_among(inner, " time_column unique_key lookback when_matched merge_filter columns path "))
        data.properties[fmt("{}.{}", key, inner)] = meaning(value);
    }
  }
  return data;
}

void plan_sqlmesh_model(const ToolStep& step) {
  Edits& edits = step.planned.edits;
  if (!edits.any() && step.was.session.script->file == step.is.session.script->file) return;
  const ModelData was = data_of(step.was);
  const ModelData is = data_of(step.is);
  edits.query |= !same_meaning(was.statements, is.statements);
  edits.rest |= was.properties != is.properties;
  if (!edits.any()) return;
  is.forward_only && !edits.kind ? step.alter("SQLMesh keeps its table, since it is forward-only")
                                 : step.replace("SQLMesh builds a new table for it");
}

}  // namespace

// Models that are plain tables have no resolved query, so dependencies are found by searching for `schema.name`.
void rebuild_sqlmesh_descendants(const Side& after, std::vector<PlannedChange>& planned) {
  std::vector<const Object*> models;
  std::vector<const Object*> pending;
  for (const Object* object : after.live()) {
    if (deployment_of(*object) != project::Deployment::sqlmesh) continue;
    (planned[object->id].kind == PlannedChange::Kind::replaced ? pending : models).push_back(object);
  }
  if (pending.empty()) return;
  std::multimap<std::pair<std::string, std::string>, const Object*> readers;  // by the schema and name that they read
  for (const Object* model : models) {
    const ModelData data = data_of(*model);
    if (data.forward_only || !planned[model->id].origin) continue;
    const auto words =
        normal_words(model->has_query() ? std::string_view(model->definition->query_text) : data.statements);
    for (std::size_t i = 1; i + 1 < words.size(); ++i) {
      if (words[i] == ".") readers.emplace(std::pair(words[i - 1], words[i + 1]), model);
    }
  }
  while (!pending.empty()) {
    const Object& parent = *pending.back();
    pending.pop_back();
    auto [entry, end] =
        readers.equal_range({quote_identifier(parent.name.schema), quote_identifier(parent.name.object)});
    for (; entry != end; ++entry) {
      PlannedChange& child = planned[entry->second->id];
      if (child.kind == PlannedChange::Kind::replaced || entry->second->session.project != parent.session.project)
        continue;
      child.kind = PlannedChange::Kind::replaced;
      child.how = fmt("SQLMesh builds a new table for it, since {} changes", parent.quoted());
      pending.push_back(entry->second);
    }
  }
}

const Tool sqlmesh_tool{
    .source = "https://sqlmesh.readthedocs.io/en/stable/concepts/models/managed_models/",
    .plan = plan_sqlmesh_model,
    .drops = [](const Object&, const Side&) { return true; },
    .assumption =
        "SQLMesh: assumes that each change is planned as breaking. If you plan one as non-breaking, the downstream "
        "models keep their tables.",
    .to_keep_source = "consume the stream just before the plan is applied, and create it again afterwards",
    .restores_grants = true};

}  // namespace dtplan::change
