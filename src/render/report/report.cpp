#include "render/report/report.h"

#include <array>

namespace dtplan::render {
namespace {

// The scripts share one scope, and the last one starts the page.
constexpr std::array report_scripts = {"data.js",   "elements.js", "place.js",  "summary.js", "actions.js", "scenes.js",
                                       "layout.js", "graph.js",    "detail.js", "lists.js",   "charts.js",  "main.js"};

std::string_view asset(std::string_view path) {
  for (const EmbeddedFile& file : report_assets()) {
    if (file.path == path) return file.text;
  }
  return {};
}

// Escapes every `<`, so that the JSON cannot close its script element or open an HTML comment.
std::string inert(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

void fill(std::string& page, std::string_view marker, std::string_view content) {
  page.replace(page.find(marker), marker.size(), content);
}

}  // namespace

std::string report_html(const Report& report) {
  std::string code = "\"use strict\";\n";
  for (const char* script : report_scripts) code += asset(script);
  std::string page(asset("report.html"));
  fill(page, "/* styles */", asset("report.css"));
  fill(page, "/* scripts */", code);
  fill(page, "/* data */", inert(report_data(report)));  // last, since users' text may hold a marker
  return page;
}

}  // namespace dtplan::render
