#include "refresh/reach.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace dtplan::refresh {
namespace {

bool is_view(const catalog::Object* object) { return object && object->kind == catalog::Kind::view; }

Confidence trust_in(const catalog::Object& object) { return object.session.script->guess ? likely : certain; }

class Expansion {
 public:
  explicit Expansion(std::span<const Reached> reached) : reached_(reached) {
    for (std::size_t i = 1; i < reached.size(); ++i) {
      if (is_view(reached[i].object) && reached[i].summary) views_.emplace(reached[i].object, i);
    }
  }

  // Depth first. A long chain of views could overflow the call stack, so this does not recurse.
  std::vector<PlacedStep> run() {
    std::vector<Place> path = {{0, reached_.front().summary->operators.root}};
    placed_[path.back()];
    std::vector<std::size_t> visited = {0};
    while (!path.empty()) {
      const Place place = path.back();
      if (const auto child = child_of(place, visited.back()++)) {
        if (!placed_.try_emplace(*child).second) continue;
        path.push_back(*child);
        visited.push_back(0);
        continue;
      }
      placed_[place] = finish(place);
      path.pop_back();
      visited.pop_back();
    }
    return std::move(steps_);
  }

 private:
  using Place = std::pair<std::size_t, std::uint32_t>;  // which definition, and which of its steps

  const resolve::Step& step_at(Place place) const {
    return reached_[place.first].summary->operators.steps[place.second];
  }

  std::optional<Place> child_of(Place place, std::size_t index) const {
    const resolve::Step& step = step_at(place);
    if (index < step.children.size()) return Place{place.first, step.children[index]};
    if (step.kind != model::Operator::Kind::scan || index > 0) return std::nullopt;
    const auto view = views_.find(reached_[place.first].summary->operators.reads[step.read].object);
    if (view == views_.end()) return std::nullopt;
    return Place{view->second, reached_[view->second].summary->operators.root};
  }

  std::uint32_t finish(Place place) {
    const resolve::Step& step = step_at(place);
    model::Operator::Children children;
    for (std::size_t i = 0; const auto child = child_of(place, i); ++i) {
      if (const auto index = placed_[*child]) children.push_back(*index);  // a child in a view cycle has no index
    }
    const bool passes_through = step.is_boundary || step.kind == model::Operator::Kind::scan;
    if (passes_through && !children.empty()) {
      steps_[children.front()].ai_calls += step.ai_calls;
      return children.front();
    }
    steps_.push_back({&step, place.first, std::move(children), step.ai_calls});
    return static_cast<std::uint32_t>(steps_.size() - 1);
  }

  std::span<const Reached> reached_;
  std::map<const catalog::Object*, std::size_t> views_;
  std::map<Place, std::optional<std::uint32_t>> placed_;
  std::vector<PlacedStep> steps_;
};

}  // namespace

std::vector<Reached> reach(const Summaries& summaries, const catalog::Object& table) {
  std::vector<Reached> reached = {{.object = &table, .summary = summaries[table.id].get(), .match = trust_in(table)}};
  std::set<std::tuple<std::size_t, bool, Clause>> seen;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Reached from = reached[i];
    if (!from.summary) continue;
    const auto visit = [&](const catalog::Object& object, Span reference, bool boundary, Clause caller,
                           Confidence match) {
      boundary |= from.behind_boundary;
      if (!seen.emplace(object.id, boundary, caller).second) return;
      reached.push_back(
          {.object = &object,
           .summary = summaries[object.id].get(),
           .parent = i,
           .reference = reference,
           .first_reference = i == 0 ? reference : from.first_reference,
           .behind_boundary = boundary,
           .behind_view = from.behind_view || is_view(&object),
           .caller = caller,
           .match = std::max({from.match, match, trust_in(object), object.position.conditional ? likely : certain})});
    };
    for (const resolve::Read& read : from.summary->operators.reads) {
      if (is_view(read.object) && read.bare) visit(*read.object, read.span, false, Clause::select_list, read.match);
      if (is_view(read.object) && read.wrapped) visit(*read.object, read.span, true, Clause::select_list, read.match);
    }
    for (const Summary::FunctionUse& call : from.summary->calls)
      visit(*call.function, call.span, false, effective_clause(*from.object, call.clause, from.caller),
            call.is_overloaded ? likely : certain);
  }
  return reached;
}

std::vector<PlacedStep> expand_views(std::span<const Reached> reached) {
  return reached.front().summary ? Expansion(reached).run() : std::vector<PlacedStep>();
}

}  // namespace dtplan::refresh
