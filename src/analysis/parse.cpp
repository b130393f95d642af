#include "analysis/parse.h"

#include "base/flat_containers.h"
#include "base/parallel.h"
#include "base/progress.h"

namespace dtplan::analysis {
namespace {

// Each thread must warm up its own ANTLR parser, which takes about as long as parsing this many bytes.
constexpr std::size_t bytes_worth_a_parser = 32'000;

// Compares every field that parse() reads.
bool parses_alike(const project::Script& a, const project::Script& b) {
  return a.sql == b.sql && a.fallback == b.fallback && a.guess.has_value() == b.guess.has_value();
}

void share_parses(std::span<const catalog::ParsedScript> earlier, std::span<catalog::ParsedScript> scripts) {
  if (earlier.empty()) return;
  using Content = std::pair<const SourceFile*, std::string_view>;
  const auto content_of = [](const catalog::ParsedScript& script) {
    return Content(script.source->file, script.source->sql.text());
  };
  FlatMap<Content, const catalog::ParsedScript*> known(earlier.size());
  for (const catalog::ParsedScript& script : earlier) known.emplace(content_of(script), &script);
  for (catalog::ParsedScript& script : scripts) {
    const auto found = known.find(content_of(script));
    if (found == known.end()) continue;
    if (parses_alike(*found->second->source, *script.source)) script.parsed = found->second->parsed;
    known.erase(found);  // each parse is reused once, so scripts never share nodes
  }
}

}  // namespace

std::shared_ptr<const sql::Script> parse(const project::Script& script) {
  sql::Script parsed = sql::parse_script(script.sql, script.guess.has_value());
  if (script.fallback && parsed.failed > 0) parsed = sql::parse_script(*script.fallback);
  return std::make_shared<const sql::Script>(std::move(parsed));
}

std::vector<catalog::ParsedScript> parse_scripts(const project::Repository& repository,
                                                 std::span<const catalog::ParsedScript> earlier, unsigned jobs) {
  std::vector<catalog::ParsedScript> scripts;
  for (std::size_t project = 0; project < repository.projects.size(); ++project) {
    for (const project::Script& script : repository.projects[project].scripts) scripts.push_back({project, &script});
  }
  share_parses(earlier, scripts);

  std::vector<catalog::ParsedScript*> changed;
  std::size_t bytes = 0;
  for (catalog::ParsedScript& script : scripts) {
    if (script.parsed) continue;
    changed.push_back(&script);
    bytes += script.source->sql.text().size();
  }
  Activity activity("parsing files", changed.size());
  parallel_for(changed.size(), at_most(jobs, bytes / bytes_worth_a_parser), [&](std::size_t i) {
    changed[i]->parsed = parse(*changed[i]->source);
    activity.advance();
  });
  return scripts;
}

}  // namespace dtplan::analysis
