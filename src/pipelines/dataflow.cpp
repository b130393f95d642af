#include "pipelines/dataflow.h"

#include <algorithm>
#include <unordered_set>

#include "base/words.h"
#include "pipelines/trace/tracer.h"

namespace dtplan::pipelines {
namespace {

// Records that a step resumes or executes a task, since bodies can do that as well as scripts.
void apply_to_task(const Step& step, catalog::Catalog& replayed) {
  const auto* define = step.statement->as<ast::Define>();
  if (!define || (define->kind != Kind::task && define->kind != Kind::task_graph)) return;
  Object* object = replayed.index().find(lookup(define->kind, define->name, step.scope)).object;
  if (!object) return;
  if (define->verb == ast::Define::Verb::enable) replayed.enable_dependents(*object, true);
  if (define->verb == ast::Define::Verb::execute) object->task->executed = true;
  if (define->flag("RESUME")) object->task->started = true;
}

}  // namespace

Dataflow::Dataflow(catalog::Catalog& replayed) : catalog(replayed) {
  trace_all(replayed);
  for (const Run& run : runs) {
    for (const Step& step : run.steps) apply_to_task(step, replayed);
  }
}

const std::vector<Link>& Dataflow::expand(const Object& view, catalog::Catalog& replayed) {
  const auto [entry, is_new] = under_.try_emplace(&view);
  if (is_new)
    entry->second =
        expand_view(view, [&](const Lookup& wanted, Span span) { return replayed.find_or_assume(wanted, span); });
  return entry->second;
}

std::span<const Link> Dataflow::under(const Object& view) const {
  const auto found = under_.find(&view);
  return found == under_.end() ? std::span<const Link>() : found->second;
}

void Dataflow::trace_all(catalog::Catalog& replayed) {
  for (std::size_t i = 0, known = catalog.id_limit(); i < known; ++i) {  // by index: the loop adds objects
    const Object& object = catalog.all()[i];
    if (object.stream && object.source && source_of(object).object->kind == Kind::view)
      expand(*source_of(object).object, replayed);
    if (object.kind == Kind::materialized_view) expand(object, replayed);
    const bool runs_a_body = object.kind == Kind::task || object.kind == Kind::procedure || object.kind == Kind::pipe;
    if (runs_a_body && object.counts())
      run_of_[&object] = &runs.emplace_back(Run{&object, object.statement, &object.session, object.position});
  }

  std::unordered_set<const Object*> called;
  for (Run& run : runs) {
    Tracer tracer(replayed, *this, run);
    tracer.trace_owner();
    if (!run.owner->dropped) called.insert_range(tracer.called());
  }
  for (const Action& action : catalog.actions()) {
    if (action.verb != Action::Verb::run) continue;
    Run& run = runs.emplace_back(Run{nullptr, action.statement->span, &action.session, action.position});
    Tracer(replayed, *this, run).trace_statement(*action.statement);
  }
  std::vector<Edge> edges;
  std::size_t vertices = catalog.id_limit();
  for (Run& run : runs) {
    run.is_called = called.contains(run.owner);
    if (run.is_opaque()) add_words(run.statement.text(), unseen_words);
    if (!run.owner || !run.owner->dropped) list_uses(run, run.owner ? run.owner->id : vertices++, edges);
  }
  replayed.connect(vertices, edges);
}

void Dataflow::list_uses(const Run& run, std::size_t vertex, std::vector<Edge>& edges) {
  FlatSet<std::pair<Edge::Kind, std::size_t>> known;
  const auto note = [&](Edge::Kind kind, const Step& step, const Access& access) {
    if (!known.emplace(kind, access.object->id).second) return false;
    Edge& edge = edges.emplace_back(Edge{vertex, access.object->id, kind, access.match, access.span, uses_.size()});
    if (kind == Edge::Kind::consumption) std::swap(edge.from, edge.to);
    uses_.push_back({&run, &step, &access});
    return true;
  };
  for (const Step& step : run.steps) {
    for (const Access& read : step.reads) {
      if (step.consumes && read.object->kind == Kind::stream) note(Edge::Kind::consumption, step, read);
    }
    for (const Access& target : step.targets) {
      if (step.effect == Step::Effect::none) continue;
      const bool defines =
          step.made && (!target.object->defined || (run.is_task() && step.effect == Step::Effect::replaces));
      if (note(Edge::Kind::write, step, target) && defines) made_for_.try_emplace(target.object, step.made);
      if (step.removes()) note(Edge::Kind::removal, step, target);
    }
  }
}

const Object* Dataflow::made_for(const Object& table) const {
  const auto found = made_for_.find(&table);
  return found == made_for_.end() ? nullptr : found->second;
}

const Run* Dataflow::run_of(const Object& owner) const {
  const auto found = run_of_.find(&owner);
  return found == run_of_.end() ? nullptr : found->second;
}

}  // namespace dtplan::pipelines
