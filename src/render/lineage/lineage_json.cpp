#include "render/json_parts.h"
#include "render/json_stream.h"
#include "render/lineage/lineage.h"
#include "render/pipelines/pipelines.h"

namespace dtplan::render {
namespace {

Json reference_json(const lineage::Graph& graph, std::size_t index) {
  const lineage::Column& column = graph.columns[index];
  return object_of({{"relation", graph.relations[column.relation].name.text()}, {"column", column.name}});
}

Json traced_column_json(const lineage::Answer& answer, std::size_t index) {
  const lineage::Graph& graph = answer.graph;
  const lineage::Column& column = graph.columns[index];
  const auto input_json = [&](const lineage::Input& input) {
    Json reference = reference_json(graph, input.column);
    add_fields(reference, {{"role", to_string(input.role)}});
    return reference;
  };
  Json object = object_of({{"name", column.name}});
  add_place(object, column.span);
  add_fields(object, {{"type", text_or_null(column.type)},
                      {"nullable", column.nullable},
                      {"inputs", array_of(graph.inputs_of(index), input_json)}});
  if (answer.is_focus(index)) {
    const auto source_json = [&](std::size_t source) { return reference_json(graph, source); };
    add_fields(object, {{"sources", array_of(graph.sources_of(index), source_json)}});
  }
  add_fields(object, {{"readers", names_of(column.readers)}, {"gaps", to_json(graph.gaps_of(index))}});
  return object;
}

Json relation_json(const lineage::Answer& answer, std::size_t index) {
  const lineage::Relation& relation = answer.graph.relations[index];
  const catalog::Object* object = relation.object;
  const Span span = !object ? Span{} : object->statement.file == object->span.file ? object->statement : object->span;
  const auto column_json = [&](std::size_t column) { return traced_column_json(answer, column); };
  return object_of({{"name", relation.name.text()},
                    {"table", relation.name.object},
                    {"kind", relation.kind()},
                    {"project", object ? text_or_null(answer.analysis.projects[object->session.project].root) : Json()},
                    {"file", span ? text_or_null(span.file->path()) : Json()},
                    {"line", span ? Json(span.file->position(span.begin).line) : Json()},
                    {"complete", relation.complete},
                    {"writers", names_of(relation.writers)},
                    {"columns", array_of(answer.columns_of(index), column_json)}});
}

Json focus_json(const lineage::Answer& answer) {
  if (!answer.focus) return {};
  const auto column = answer.focus_column;
  return object_of({{"relation", answer.graph.relations[*answer.focus].name.text()},
                    {"column", column ? text_or_null(answer.graph.columns[*column].name) : Json()}});
}

}  // namespace

void write_lineage_json(const lineage::Answer& answer, const JsonOutput& output) {
  JsonStream document(output);
  document.add({{"schema_version", schema_version}, {"focus", focus_json(answer)}});
  document.add_array_in_parallel("relations", answer.relations.size(),
                                 [&](std::size_t i) { return relation_json(answer, answer.relations[i]); });
  document.add({{"coverage", to_json(answer.analysis.coverage)}});
  document.close();
}

}  // namespace dtplan::render
