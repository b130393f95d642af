#include <algorithm>

#include "analysis/compilation.h"
#include "base/error.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "render/scripts.h"
#include "resolve/dump.h"

namespace dtplan::cli {
namespace {

bool is_asked_for(const project::Repository& repository, const project::Script& script) {
  const std::string& path = script.file->path();
  return repository.focus.empty() || std::ranges::any_of(repository.focus, [&](const std::string& asked) {
           return path == asked || path.starts_with(asked + '/');
         });
}

void print_trees(const analysis::Compilation& compilation) {
  for (const catalog::Object* object : compilation.catalog.objects()) {
    const auto bound =
        is_asked_for(compilation.repository, *object->session.script) ? compilation.resolved.bind(*object) : nullptr;
    if (bound) print(render::tree_text(catalog::to_string(object->kind), object->name, resolve::dump(*bound)));
  }
}

Exit run_render(const Invocation& invocation) {
  if (invocation.has("--resolved")) {
    if (invocation.format != "text") throw Error("--resolved prints text, and takes no --format");
    const analysis::Analysis& analysis = analyze(invocation);
    with_deep_stack([&] { print_trees(*analysis.compilation); });
    return Exit::done;
  }
  const project::Repository& repository = analyze(invocation).compilation->repository;
  std::vector<render::ProjectScript> scripts;
  for (const project::Project& project : repository.projects) {
    for (const project::Script& script : project.scripts) {
      if (is_asked_for(repository, script)) scripts.push_back({project, script});
    }
  }
  if (invocation.format == "json") {
    print(render::scripts_json(scripts));
  } else {
    for (const render::ProjectScript& script : scripts) print(render::script_text(script));
  }
  return Exit::done;
}

}  // namespace

Command render_command() {
  return {.name = "render",
          .summary = "Print the SQL that dtplan reads from each file, in deployment order",
          .examples =
              "dtplan render models/marts/daily_sales.sql\n"
              "dtplan render migrations/ --var env=prod",
          .formats = {"text", "json"},
          .options = {{.names = "--resolved",
                       .help = "Print each query's resolved tree: what its names mean, and their types"}},
          .run = run_render};
}

}  // namespace dtplan::cli
