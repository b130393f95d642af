#include "pipelines/trace/tracer.h"

#include <algorithm>

#include "base/overloaded.h"
#include "base/text.h"

namespace dtplan::pipelines {
namespace {

// Without a limit, a chain of procedures that each call the next one twice would take exponential time.
constexpr std::size_t most_called_statements = 5'000;
constexpr std::size_t deepest_call = 16;

bool has_callers_rights(const Object& procedure) {
  const ast::Option* rights = procedure.option("EXECUTE AS");
  return rights && rights->value != "OWNER";
}

}  // namespace

void Tracer::trace_owner() {
  frame_.scope = home_of(*run_.owner);
  enter(*run_.owner);
}

void Tracer::trace_statement(const ast::Statement& statement) {
  frame_.scope = *run_.session;
  follow(statement);
}

void Tracer::enter(const Object& object) {
  frame_.within = &object;
  if (object.kind == Kind::procedure && !has_callers_rights(object)) {
    frame_.scope = home_of(object);
    if (!frame_.owner_rights) frame_.owner_rights = &object;
  }
  if (!object.program) return lose_sight(object.span, fmt("the body of {} is not known", object.quoted()));
  stack_.push_back(&object);
  follow(*object.program);
  stack_.pop_back();
}

void Tracer::lose_sight(Span span, std::string why) {
  if (run_.unseen.empty() || run_.unseen.back().text != why) run_.unseen.push_back({span, std::move(why)});
}

bool Tracer::follow(const ast::Body& body) {
  return std::ranges::all_of(body, [&](const ast::Statement& statement) { return follow(statement); });
}

bool Tracer::follow(const ast::Statement& statement) {
  if (!frame_.calls.empty() && ++called_statements_ > most_called_statements) {
    lose_sight(frame_.calls.front().span, fmt("calls are followed for only {} statements", most_called_statements));
    return false;
  }
  bool goes_on = true;
  statement.visit(Overloaded{
      [&](const auto& node) { add(statement, node); },
      [&](const ast::Invoke& node) { call(statement, node); },
      [&](const ast::Transaction& node) { transact(node); },
      [&](const ast::Leave&) {
        goes_on = false;
        frame_.may_have_left = true;
      },
      [&](const ast::Block& node) { goes_on = follow(node); },
      [&](const ast::Opaque& node) { lose_sight(statement.span, node.why); },
      [](const ast::UseRole&) {},
  });
  return goes_on;
}

void Tracer::transact(ast::Transaction step) {
  switch (step) {
    case ast::Transaction::begin: return offsets_.begin(++transactions_);
    case ast::Transaction::commit: return offsets_.commit();
    case ast::Transaction::rollback: return offsets_.roll_back();
  }
}

bool Tracer::follow(const ast::Block& block) {
  using enum ast::Block::Kind;
  if (block.kind == sequence) {
    // A RETURN ends only its anonymous block or EXECUTE IMMEDIATE text, so the statements after it still run.
    const bool may_have_left = frame_.may_have_left;
    follow(block.bodies.front());
    frame_.may_have_left = may_have_left;
    return true;
  }
  run_.has_control_flow = true;
  const bool was_conditional = std::exchange(frame_.conditional, true);
  bool goes_on = true;
  if (block.kind == choice) goes_on = follow_choice(block);
  if (block.kind == for_each || block.kind == loop) follow_loop(block);
  for (const ast::Body& handler : block.kind == handlers ? std::span(block.bodies) : std::span<const ast::Body>()) {
    // The block may have failed at its first statement, so a handler starts with no stream consumed.
    const Offsets before = std::exchange(offsets_, {});
    const bool may_have_left = frame_.may_have_left;
    follow(handler);
    frame_.may_have_left = may_have_left;
    offsets_ = before;
  }
  frame_.conditional = was_conditional;
  return goes_on;
}

bool Tracer::follow_choice(const ast::Block& block) {
  const Offsets before = offsets_;
  std::optional<Offsets> after;
  for (const ast::Body& body : block.bodies) {
    offsets_ = before;
    if (!follow(body)) continue;
    after ? after->join(offsets_) : void(after = offsets_);
  }
  if (after) offsets_ = *after;
  return after.has_value();
}

// A FOR body is traced twice, since its second turn may read a stream that the first consumed. Other loops are traced
// once: a WHILE loop often consumes a stream again on purpose, until it is empty.
void Tracer::follow_loop(const ast::Block& block) {
  const Offsets before = offsets_;
  if (!follow(block.bodies.front())) {
    offsets_ = before;
  } else if (block.kind == ast::Block::Kind::for_each && !std::exchange(repeating_, true)) {
    const std::size_t steps = run_.steps.size();
    const std::size_t rereads = run_.rereads.size();
    follow(block.bodies.front());
    for (Reread& reread : std::span(run_.rereads).subspan(rereads)) {
      const auto first_turn = std::ranges::find(run_.steps, run_.steps[reread.step].statement, &Step::statement);
      reread.step = std::min(static_cast<std::size_t>(first_turn - run_.steps.begin()), steps - 1);
    }
    run_.steps.resize(steps);
    repeating_ = false;
  }
  offsets_.join(before);
}

void Tracer::call(const ast::Statement& statement, const ast::Invoke& invoke) {
  Lookup wanted = lookup(Kind::procedure, invoke.procedure, frame_.scope);
  wanted.arguments = invoke.arguments;
  const Object* procedure = catalog_.index().find(wanted).object;
  if (!procedure && frame_.within) {
    Lookup in_session = wanted;
    in_session.name = frame_.within->session.qualified(invoke.procedure, Kind::procedure);
    procedure = catalog_.index().find(in_session).object;
  }
  const Span span = invoke.procedure.span;
  if (!procedure) return lose_sight(span, fmt("no single procedure of the project matches `{}`", wanted.name.text()));
  if (std::ranges::contains(stack_, procedure)) return;
  if (stack_.size() >= deepest_call) return lose_sight(span, fmt("calls are followed only {} deep", deepest_call));

  called_.push_back(procedure);
  const Frame outer = frame_;
  const std::size_t transaction = offsets_.transaction();
  frame_.calls.push_back({cover(statement.span, span), fmt("calls {}", procedure->quoted())});
  enter(*procedure);
  frame_ = outer;
  // A procedure cannot leave its own transaction open, so go back to the caller's. If none is open, the procedure
  // committed the caller's (with DDL, say), and it stays closed.
  if (offsets_.transaction() != 0) offsets_.resume(transaction);
}

}  // namespace dtplan::pipelines
