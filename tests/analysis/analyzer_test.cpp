#include "analysis/analyzer.h"

#include <catch2/catch_test_macros.hpp>
#include <set>

#include "analysis/compilation.h"
#include "analysis/live/follower.h"
#include "base/cancellation.h"
#include "project/files/trees.h"

namespace dtplan::analysis {
namespace {

using model::Verdict;
using Names = std::vector<std::string>;

const std::string view = "/shop/view.sql";
const std::string plain_view = "CREATE VIEW v AS SELECT k FROM t;";
const std::string blocked_view = "CREATE VIEW v AS SELECT k FROM t EXCEPT SELECT k FROM u;";

std::string table(const std::string& name, const std::string& query) {
  return "CREATE DYNAMIC TABLE " + name + " TARGET_LAG = '1 hour' WAREHOUSE = wh AS " + query + ";";
}

Request shop(const std::string& view_text = plain_view) {
  const project::Tree root = project::routed([empty = project::empty_folders()](const std::string& path) {
    return project::Route{path == "/" || path == "/shop" ? empty : nullptr, path};
  });
  const std::map<std::string, std::string> files = {{view, view_text},
                                                    {"/shop/d.sql", table("d", "SELECT k FROM v")},
                                                    {"/shop/e.sql", table("e", "SELECT k, '{{ env }}' AS e FROM t")}};
  return {.input = {.paths = {"/shop"}, .variables = {{"env", "prod"}}, .tree = project::with_files(root, files)}};
}

Verdict verdict_of_d(const Analysis& analysis) { return analysis.pipeline.tables.at(0).outcome.verdict; }

Names parsed_again(const Analysis& earlier, const Analysis& later) {
  std::set<const sql::Script*> known;
  for (const catalog::ParsedScript& script : earlier.compilation->scripts) known.insert(script.parsed.get());
  Names names;
  for (const catalog::ParsedScript& script : later.compilation->scripts) {
    if (!known.contains(script.parsed.get()))
      names.push_back(std::filesystem::path(script.source->file->path()).filename());
  }
  return names;
}

std::shared_ptr<const SourceFile> text(const std::string& sql) { return std::make_shared<SourceFile>("text.sql", sql); }

}  // namespace

TEST_CASE("a trial parses only what its overlay changes, and leaves its base as it was") {
  const Analysis base = analyze(shop());
  const Analysis edited = trial(base, {.files = {{view, blocked_view}}});
  CHECK(parsed_again(base, edited) == Names{"view.sql"});
  CHECK(verdict_of_d(edited) == Verdict::full);
  CHECK(verdict_of_d(base) == Verdict::incremental);

  const Analysis revision = analyze(shop(blocked_view), &base);
  CHECK(parsed_again(base, revision) == Names{"view.sql"});
  CHECK(verdict_of_d(revision) == Verdict::full);
}

TEST_CASE("overlays add up") {
  const Analysis base = analyze(shop());
  const Analysis replaced = trial(base, {.scripts = {.replaced = {{ScriptId{0, 2}, text(blocked_view)}}}});
  const Analysis added = trial(replaced, {.scripts = {.added = {{.text = text(table("f", "SELECT k FROM t"))}}}});
  const Analysis created = trial(added, {.files = {{"/shop/z.sql", table("g", "SELECT k FROM t")}}});
  CHECK(parsed_again(base, replaced) == Names{"text.sql"});
  CHECK(parsed_again(replaced, added) == Names{"text.sql"});
  CHECK(parsed_again(added, created) == Names{"z.sql"});
  CHECK(created.pipeline.tables.size() == 4);
  CHECK(verdict_of_d(created) == Verdict::full);
}

TEST_CASE("a file that renders differently is parsed again") {
  Request request = shop();
  const Analysis base = analyze(request);
  request.input.variables["env"] = "test";
  CHECK(parsed_again(base, analyze(request, &base)) == Names{"e.sql"});
}

TEST_CASE("an analysis keeps the files of the parses that it shares, and no others") {
  std::optional<Analysis> base = analyze(shop());
  const SourceFiles& files = base->compilation->repository.sources;
  const std::vector<std::weak_ptr<const SourceFile>> watched(files.begin(), files.end());
  const Analysis edited = trial(*base, {.files = {{view, blocked_view}}});
  base.reset();
  CHECK(std::ranges::count_if(watched, [](const auto& file) { return file.expired(); }) == 1);
  CHECK(edited.pipeline.tables.at(0).span.text() == "d");
}

TEST_CASE("a follower reads an unsaved text for as long as it is given") {
  Follower follower(shop());
  const auto saved = follower.follow().analysis;
  CHECK(follower.follow({{view, plain_view}}).analysis == saved);
  const auto edited = follower.follow({{view, blocked_view}}).analysis;
  CHECK(parsed_again(*saved, *edited) == Names{"view.sql"});
  CHECK(verdict_of_d(*edited) == Verdict::full);
  CHECK(verdict_of_d(*follower.follow().analysis) == Verdict::incremental);
}

TEST_CASE("a cancelled analysis leaves a follower as it was") {
  Follower follower(shop());
  const auto saved = follower.follow().analysis;
  {
    std::stop_source stop;
    stop.request_stop();
    const Cancellable scope(stop.get_token());
    CHECK_THROWS_AS(follower.follow({{view, blocked_view}}), Cancelled);
  }
  CHECK(follower.follow().analysis == saved);
  CHECK(verdict_of_d(*follower.follow({{view, blocked_view}}).analysis) == Verdict::full);
}

}  // namespace dtplan::analysis
