#include "refresh/view_runs.h"

#include <algorithm>

namespace dtplan::refresh {
namespace {

constexpr std::size_t longest_run_walked = 16;

struct ViewRun {
  const resolve::Read* last_read = nullptr;  // null in a cycle
  std::size_t views = 0;
  std::uint32_t filters = 0;
};

bool is_filter(const resolve::Step& step) { return step.kind == model::Operator::Kind::filter && !step.is_boundary; }

// The view that `view` reads. Null unless `view` is plain, as view_runs.h defines it.
const catalog::Object* plain_source(const Summaries& summaries, const catalog::Object& view) {
  const Summary* summary = summaries[view.id].get();
  if (view.kind != catalog::Kind::view || !summary || view.unreadable || view.session.script->guess) return nullptr;
  const auto& [steps, root, reads] = summary->operators;
  if (!summary->errors.empty() || !summary->calls.empty() || !summary->obstacles.front().empty() || reads.size() != 1)
    return nullptr;
  const resolve::Read& read = reads.front();
  const bool reads_view = read.object && read.object->kind == catalog::Kind::view && summaries[read.object->id];
  const bool only_filters = root + 1 == steps.size() && std::ranges::all_of(std::span(steps).subspan(1), is_filter);
  const bool calls_ai = std::ranges::any_of(steps, &resolve::Step::ai_calls);
  return reads_view && read.match == Confidence::certain && only_filters && !calls_ai ? read.object : nullptr;
}

void cut_short(Summary& head, const ViewRun& run) {
  resolve::Operators& operators = head.operators;
  operators.reads.front() = *run.last_read;
  operators.steps.resize(1);
  if (run.filters > 0)
    operators.steps.push_back({.kind = model::Operator::Kind::filter, .children = {0}, .times = run.filters});
  operators.root = static_cast<std::uint32_t>(operators.steps.size() - 1);
  head.starts_view_run = true;
}

}  // namespace

std::map<std::size_t, std::size_t> shorten_view_runs(const catalog::Catalog& catalog, Summaries& summaries) {
  std::map<std::size_t, std::size_t> next_views;
  std::map<std::size_t, ViewRun> runs;
  std::vector<std::size_t> path;
  for (const catalog::Object* view : catalog.objects()) {
    while (!runs.contains(view->id)) {
      const catalog::Object* source = plain_source(summaries, *view);
      if (!source) break;
      runs[view->id] = {};
      path.push_back(view->id);
      view = source;
    }
    for (std::size_t below = view->id; !path.empty(); below = path.back(), path.pop_back()) {
      const resolve::Operators& own = summaries[path.back()]->operators;
      const auto rest = runs.find(below);
      ViewRun run = rest == runs.end() ? ViewRun{.last_read = &own.reads.front()} : rest->second;
      if (!run.last_read) continue;
      if (rest != runs.end()) next_views.emplace(path.back(), below);
      ++run.views;
      run.filters += static_cast<std::uint32_t>(own.steps.size() - 1);
      runs[path.back()] = run;
    }
  }
  for (const auto& [id, run] : runs) {
    if (run.views > longest_run_walked) cut_short(*summaries[id], run);
  }
  return next_views;
}

}  // namespace dtplan::refresh
