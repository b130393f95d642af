#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/definitions.h"
#include "base/text.h"
#include "cli/command.h"

namespace dtplan::cli {
namespace {

bool is_asked_for(const project::Repository& repository, const project::Script& script) {
  const std::string& path = script.file->path();
  return repository.focus.empty() || std::ranges::any_of(repository.focus, [&](const std::string& asked) {
           return path == asked || path.starts_with(asked + '/');
         });
}

std::string as_text(const project::Project& project, const project::Script& script) {
  std::string text = fmt("-- {} ({})\n", render::printable(script.file->path()), project.style);
  if (script.unrendered) text += fmt("-- not rendered: {}\n", render::printable(script.unrendered->text));
  for (std::string_view line : split(trim(script.sql.text()), '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    text += render::printable(line) + '\n';
  }
  return text + '\n';
}

Exit run(const Invocation& invocation) {
  const project::Repository& repository = analyze(invocation).definitions->repository;
  auto scripts = nlohmann::ordered_json::array();
  for (const project::Project& project : repository.projects) {
    for (const project::Script& script : project.scripts) {
      if (!is_asked_for(repository, script)) continue;
      if (invocation.format == "text") {
        print(as_text(project, script));
        continue;
      }
      scripts.push_back({{"project", project.root},
                         {"style", project.style},
                         {"file", script.file->path()},
                         {"sql", script.sql.text()},
                         {"not_rendered", script.unrendered ? nlohmann::ordered_json(script.unrendered->text)
                                                            : nlohmann::ordered_json()}});
    }
  }
  if (invocation.format == "json") {
    const nlohmann::ordered_json document = {{"schema_version", 1}, {"scripts", std::move(scripts)}};
    print(document.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
  }
  return Exit::done;
}

}  // namespace

Command render_command() {
  return {.name = "render",
          .summary = "Print the SQL that dtplan reads from each file, in the order of replay",
          .examples =
              "dtplan render models/marts/daily_sales.sql\n"
              "dtplan render migrations/ --var env=prod",
          .formats = {"text", "json"},
          .run = run};
}

}  // namespace dtplan::cli
