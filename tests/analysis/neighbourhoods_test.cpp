#include "analysis/live/neighbourhoods.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "analysis/compilation.h"
#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::analysis {
namespace {

std::multiset<std::string> upstream_findings_in(const std::string& shown, std::span<const Finding> findings) {
  std::multiset<std::string> found;
  for (const Finding& finding : findings) {
    if (finding.span && finding.span.file->path() == shown && Neighbourhoods::looks_only_upstream(finding.rule))
      found.insert(fmt("{} {} {}", describe(finding.span), finding.rule, finding.message));
  }
  return found;
}

std::vector<std::string> edits_of(std::string_view text) {
  std::vector<std::string> edits;
  const std::size_t select = upper(text).rfind("SELECT ");
  if (select == std::string::npos) return edits;
  for (const char* added : {"RANDOM() AS r, ", "nope, ", "( "})
    edits.push_back(std::string(text).insert(select + 7, added));
  return edits;
}

}  // namespace

TEST_CASE("a file's neighbourhood gives it the findings that the whole project does") {
  const std::string sample = GENERATE("shop", "cdc", "styles/dbt", "styles/flyway", "styles/schemachange", "styles/dcm",
                                      "styles/scripts", "styles/snowflake-cli", "styles/sqlmesh");
  const std::string root = fmt("{}/samples/{}", DTPLAN_SOURCE_DIR, sample);
  Follower follower({.input = {.paths = {root}}});
  // Any file that no other needs makes the rest a small part of the project.
  Texts unsaved = {{root + "/padding.sql", "--" + std::string(100'000, ' ')}};
  const auto whole = follower.follow(unsaved).analysis;
  const Neighbourhoods neighbourhoods(whole);

  std::size_t findings = 0;
  for (const catalog::ParsedScript& script : whole->compilation->scripts) {
    const SourceFile& file = *script.source->file;
    const std::string path = project::resolve(std::filesystem::current_path().string(), file.path());
    if (project::extension_of(path) != "sql") continue;
    for (const std::string& text : edits_of(file.text())) {
      INFO(path << '\n' << text);
      unsaved[path] = text;
      const auto early = neighbourhoods.after_edit(path, unsaved);
      REQUIRE(early);
      const auto expected = upstream_findings_in(file.path(), follower.follow(unsaved).analysis->findings);
      CHECK(upstream_findings_in(file.path(), early->findings) == expected);
      findings += expected.size();
    }
    unsaved.erase(path);
  }
  CHECK(findings > 0);
}

TEST_CASE("only what a file reads is analysed, and findings that need the rest move with the text") {
  const std::string root = fmt("{}/samples/shop", DTPLAN_SOURCE_DIR);
  Texts unsaved = {{root + "/padding.sql", "--" + std::string(100'000, ' ')}};
  const auto whole = Follower({.input = {.paths = {root}}}).follow(unsaved).analysis;
  const auto dead = std::ranges::find(whole->findings, "downstream-never-refreshes", &Finding::rule);
  REQUIRE(dead != whole->findings.end());

  const std::string path = root + "/marts/product_margins.sql";
  unsaved[path] = fmt("-- a new line\n{}", dead->span.file->text());
  const auto early = Neighbourhoods(whole).after_edit(path, unsaved);
  REQUIRE(early);
  CHECK(early->part.pipeline.tables.size() < whole->pipeline.tables.size() / 2);
  const auto moved = std::ranges::find(early->findings, dead->rule, &Finding::rule);
  REQUIRE(moved != early->findings.end());
  CHECK(moved->span.text() == dead->span.text());
  CHECK(moved->span.begin == dead->span.begin + 14);
}

}  // namespace dtplan::analysis
