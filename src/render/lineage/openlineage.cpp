#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "render/json_stream.h"
#include "render/lineage/lineage.h"

// OpenLineage 2-0-2: https://openlineage.io/spec/2-0-2/OpenLineage.json
namespace dtplan::render {
namespace {

constexpr std::string_view openlineage_producer = "pkg:generic/dtplan";

class OpenLineageEvents {
 public:
  OpenLineageEvents(const lineage::Answer& answer, std::string_view dataset_namespace)
      : answer_(answer), graph_(answer.graph), namespace_(dataset_namespace) {}

  Json event(std::size_t index, calendar::Time time) const {
    const lineage::Relation& relation = graph_.relations[index];
    Json inputs = Json::array();
    std::set<std::size_t> seen;
    for (const auto& [read, actor] : relation.upstream) {
      if (seen.insert(read).second) inputs.push_back(dataset(read));
    }
    Json output = dataset(index);
    add_fields(output,
               {{"facets", object_of({{"schema", schema_facet(relation)}, {"columnLineage", lineage_facet(index)}})}});
    return object_of({{"eventTime", calendar::iso_text(time)},
                      {"producer", openlineage_producer},
                      {"schemaURL", "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent"},
                      {"job", object_of({{"namespace", "dtplan"}, {"name", relation.name.text()}})},
                      {"inputs", std::move(inputs)},
                      {"outputs", Json::array({std::move(output)})}});
  }

 private:
  Json dataset(std::size_t relation) const {
    return object_of({{"namespace", namespace_}, {"name", graph_.relations[relation].name.text()}});
  }

  static Json facet(std::string_view name, Json fields) {
    return object_of({{"_producer", openlineage_producer},
                      {"_schemaURL", fmt("https://openlineage.io/spec/facets/1-2-0/{0}.json#/$defs/{0}", name)},
                      {"fields", std::move(fields)}});
  }

  Json schema_facet(const lineage::Relation& relation) const {
    const auto field_json = [&](std::size_t index) {
      const lineage::Column& column = graph_.columns[index];
      return column.type.empty() ? object_of({{"name", column.name}})
                                 : object_of({{"name", column.name}, {"type", column.type}});
    };
    return facet("SchemaDatasetFacet", array_of(relation.columns, field_json));
  }

  Json lineage_facet(std::size_t relation) const {
    Json fields = Json::object();
    for (const std::size_t index : answer_.columns_of(relation)) {
      const lineage::Column& column = graph_.columns[index];
      add_fields(fields, {{column.name, object_of({{"inputFields", input_fields(column.feed.inputs)}})}});
    }
    Json object = facet("ColumnLineageDatasetFacet", std::move(fields));
    add_fields(object, {{"dataset", input_fields(graph_.relations[relation].rows.inputs)}});
    return object;
  }

  // The inputs are sorted by column, and each column is one field with all of its roles.
  Json input_fields(std::span<const lineage::Input> inputs) const {
    constexpr std::array subtypes = {"", "FILTER", "JOIN", "GROUP_BY"};
    Json fields = Json::array();
    for (std::size_t i = 0; i < inputs.size();) {
      const std::size_t column = inputs[i].column;
      Json roles = Json::array();
      for (; i < inputs.size() && inputs[i].column == column; ++i) {
        const lineage::Role role = inputs[i].role;
        roles.push_back(role == lineage::Role::value
                            ? object_of({{"type", "DIRECT"}})
                            : object_of({{"type", "INDIRECT"}, {"subtype", subtypes.at(std::to_underlying(role))}}));
      }
      add_fields(fields.emplace_back(dataset(graph_.columns[column].relation)),
                 {{"field", graph_.columns[column].name}, {"transformations", std::move(roles)}});
    }
    return fields;
  }

  const lineage::Answer& answer_;
  const lineage::Graph& graph_;
  std::string_view namespace_;
};

}  // namespace

void write_openlineage(const lineage::Answer& answer, std::string_view dataset_namespace, calendar::Time time,
                       const JsonOutput& output) {
  std::vector<std::size_t> fed = answer.relations;
  std::erase_if(fed, [&](std::size_t relation) { return answer.graph.relations[relation].upstream.empty(); });
  const OpenLineageEvents events(answer, dataset_namespace);
  JsonStream document(output, Json::array());
  document.add_in_parallel(fed.size(), [&](std::size_t i) { return events.event(fed[i], time); });
  document.close();
}

}  // namespace dtplan::render
