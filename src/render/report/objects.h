#pragma once

#include "render/json_stream.h"
#include "render/report/report.h"
#include "render/short_names.h"

// What the parts of the report's data share.
namespace dtplan::render {

// The nodes of the graph, as the page names and groups them. No two nodes, and no two schemas, have one label.
class ReportObjects {
 public:
  explicit ReportObjects(const analysis::GraphView& graph);

  struct Node {
    std::string label;
    std::size_t schema = 0;
    std::string_view project;
    Span defined_at;
    std::optional<cost::Range> credits;  // of a table or a task that is priced
  };

  ShortNames names;
  std::vector<Node> nodes;
  std::vector<std::string> schemas;
  std::vector<std::optional<std::size_t>> of_table;  // indexed like Pipeline::tables

  std::optional<std::size_t> node_of(const Finding& finding) const;

 private:
  std::multimap<std::string, std::size_t> by_name_;
};

std::string place_text(const Span& span);
Json headings_json(std::span<const Column> columns);
Json grid_json(const Grid& grid);

// Each adds fields to the report's data.
void write_pipeline(JsonStream& data, const Report& report, const ReportObjects& objects);
void write_lists(JsonStream& data, const Report& report, const ReportObjects& objects);
void write_bill(JsonStream& data, const Report& report, const ReportObjects& objects);
void write_actions(JsonStream& data, const Report& report, const ReportObjects& objects);

}  // namespace dtplan::render
