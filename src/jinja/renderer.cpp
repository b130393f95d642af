#include "jinja/renderer.h"

#include <algorithm>

#include "base/text.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using StatementKind = Statement::Kind;

// The map from the output back to its sources may take this many times the limit on output.
constexpr std::size_t map_bytes_for_output_byte = 4;

// Jinja's `loop` variable. It holds the items weakly: a template may store `loop` in an item, and that cycle would
// leak.
Value loop_state(const std::shared_ptr<const Values>& all, std::size_t index) {
  return Object{.text = "<loop>",
                .attribute = [all = std::weak_ptr(all), size = all->size(), index](auto name) -> std::optional<Value> {
                  const auto items = all.lock();
                  if (name == "index") return index + 1;
                  if (name == "index0") return index;
                  if (name == "revindex") return size - index;
                  if (name == "revindex0") return size - index - 1;
                  if (name == "first") return index == 0;
                  if (name == "last") return index + 1 == size;
                  if (name == "length") return size;
                  if (name == "previtem" && items && index > 0) return (*items)[index - 1];
                  if (name == "nextitem" && items && index + 1 < size) return (*items)[index + 1];
                  if (name != "cycle") return std::nullopt;
                  return function([index](const Arguments& given) {
                    return given.required(index % std::max<std::size_t>(given.positional.size(), 1), "item");
                  });
                }};
}

}  // namespace

Renderer::~Renderer() {
  for (const auto& scope : closed_over_) *scope = {};
}

Value Renderer::guarded(const Template* root, const std::function<Value()>& work) {
  if (root) root_ = root;
  try {
    const Evaluation outermost(budget());
    return work();
  } catch (Error& error) {
    if (!error.span && current_) error.span = current_->span(place_);
    throw;
  } catch (const Return& early) {
    return early.value;
  }
}

MappedText Renderer::render(const Template& source) {
  MappedText out;
  guarded(&source, [&] {
    run(source.body, Frame{&source}.inner(), out);
    return Value();
  });
  return out;
}

Value Renderer::evaluate(const Template& source) {
  if (source.body.size() != 1 || source.body.front().kind != StatementKind::output) return render(source);
  return guarded(&source, [&] { return evaluate(source.body.front().expressions.front(), Frame{&source}.inner()); });
}

Value Renderer::call(const Value& callee, const Arguments& arguments) {
  return guarded(nullptr, [&] { return callee.object()->call(arguments); });
}

Span Renderer::place_in_root() const { return root_ ? root_->span(root_place_) : Span(); }

void Renderer::visit(const Frame& frame, Extent extent) {
  current_ = frame.source;
  place_ = extent;
  if (current_ == root_) root_place_ = extent;
}

void Renderer::guess(const Frame& frame, const Expression& condition, const Value& value, std::string_view construct,
                     std::string_view assumed) {
  const Span span = frame.source->span(condition.extent);
  if (!guessed_.emplace(frame.source, &condition).second) return;
  std::string_view label = value.opaque()->label;
  while (label.starts_with("not(")) label.remove_prefix(4);
  guesses_.push_back(
      {span, std::string(label.substr(0, label.find_first_of(" |()["))), std::string(construct), std::string(assumed)});
}

Renderer::Flow Renderer::run(const Block& block, const Frame& frame, MappedText& out) {
  const Evaluation deeper(budget());
  for (const Statement& statement : block) {
    visit(frame, statement.extent);
    const std::size_t before = out.text().size();
    const Flow flow = execute(statement, frame, out);
    spend_steps(1 + (statement.blocks.empty() ? (out.text().size() - before) / bytes_in_step : 0));
    check_size(out.text().size() - std::min(out.text().size(), frame.source->source.text().size()));
    check_size((out.bytes() - out.text().size()) / map_bytes_for_output_byte);
    if (flow != Flow::onward) return flow;
  }
  return Flow::onward;
}

Renderer::Flow Renderer::execute(const Statement& statement, const Frame& frame, MappedText& out) {
  const auto& expressions = statement.expressions;
  switch (statement.kind) {
    case StatementKind::text: out.append(frame.source->source, statement.extent.begin, statement.extent.end); break;
    case StatementKind::output: emit(evaluate(expressions[0], frame), statement, frame, out); break;
    case StatementKind::evaluate: evaluate(expressions[0], frame); break;
    case StatementKind::choice: return choose(statement, frame, out);
    case StatementKind::loop: return loop(statement, frame, out);
    case StatementKind::filter: emit(captured(statement, frame), statement, frame, out); break;
    case StatementKind::assign:
      assign(expressions[0], statement.blocks.empty() ? evaluate(expressions[1], frame) : captured(statement, frame),
             frame);
      break;
    case StatementKind::scope: {
      const Frame inner = frame.inner();
      for (std::size_t i = 0; i < expressions.size(); i += 2) {
        assign(expressions[i], evaluate(expressions[i + 1], frame), inner);
      }
      return run(statement.blocks[0], inner, out);
    }
    case StatementKind::macro: frame.scope->names[statement.name] = closure(statement, frame); break;
    case StatementKind::call: {
      const Value caller = closure(statement, frame);
      emit(invoke(expressions.back(), frame, &caller), statement, frame, out);
      break;
    }
    case StatementKind::include:
    case StatementKind::import:
    case StatementKind::import_from: load(statement, frame, out); break;
    case StatementKind::leave: return statement.name == "break" ? Flow::out_of_loop : Flow::next_item;
  }
  return Flow::onward;
}

Renderer::Flow Renderer::choose(const Statement& statement, const Frame& frame, MappedText& out) {
  for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
    const Block& branch = statement.blocks[i];
    const Value condition = i < statement.expressions.size() ? evaluate(statement.expressions[i], frame) : Value(true);
    bool taken = condition.truth();
    if (condition.opaque()) {
      spend_bytes(branch.empty() ? 0 : branch.back().extent.end - branch.front().extent.begin);
      taken = !branch.empty() && environment_.wants_branch &&
              environment_.wants_branch(frame.source->text({branch.front().extent.begin, branch.back().extent.end}));
      guess(frame, statement.expressions[i], condition, frame.source->text(statement.extent), taken ? "true" : "false");
    }
    if (taken) return run(branch, frame, out);
  }
  return Flow::onward;
}

Values Renderer::loop_items(const Statement& statement, const Frame& frame) {
  const auto& expressions = statement.expressions;
  const std::string_view construct = frame.source->text(statement.extent);
  const Value iterable = evaluate(expressions[1], frame);
  if (iterable.opaque()) guess(frame, expressions[1], iterable, construct, "one item");
  Values items = iterate(iterable);
  spend_steps(items.size());
  if (expressions.size() < 3) return items;
  const Frame inner = frame.inner();
  std::erase_if(items, [&](const Value& held) {
    assign(expressions[0], held, inner);
    const Value wanted = evaluate(expressions[2], inner);
    if (wanted.opaque()) guess(frame, expressions[2], wanted, construct, "true");
    return !wanted.opaque() && !wanted.truth();
  });
  return items;
}

Renderer::Flow Renderer::loop(const Statement& statement, const Frame& frame, MappedText& out) {
  const auto items = std::make_shared<const Values>(loop_items(statement, frame));
  if (items->empty() && statement.blocks.size() > 1) return run(statement.blocks[1], frame.inner(), out);
  for (std::size_t i = 0; i < items->size(); ++i) {
    const Frame inner = frame.inner();
    spend_steps(4);
    assign(statement.expressions[0], (*items)[i], inner);
    inner.scope->names["loop"] = loop_state(items, i);
    if (run(statement.blocks[0], inner, out) == Flow::out_of_loop) break;
  }
  return Flow::onward;
}

void Renderer::emit(const Value& value, const Statement& statement, const Frame& frame, MappedText& out) {
  if (value.mapped()) {
    out.append(*value.mapped());
  } else {
    out.append_generated(value.text(), frame.source->span(statement.extent));
  }
}

void Renderer::assign(const Expression& target, const Value& value, const Frame& frame) {
  if (target.kind == Expression::Kind::variable) {
    frame.scope->names[target.name] = value;
  } else if (target.kind == Expression::Kind::attribute) {
    const Value owner = evaluate(target.operands[0], frame);
    if (!owner.dict()) throw Error(fmt("cannot set an attribute of {}", owner.type_name()));
    set_entry(owner, target.name, value);
  } else {
    const Values items = iterate(value);
    if (!value.opaque() && items.size() != target.operands.size()) {
      throw Error(
          fmt("cannot unpack {} into {}", counted(items.size(), "value"), counted(target.operands.size(), "name")));
    }
    for (std::size_t i = 0; i < target.operands.size(); ++i) {
      assign(target.operands[i], value.opaque() ? item(value, i) : items[i], frame);
    }
  }
}

Value Renderer::captured(const Statement& statement, const Frame& frame) {
  MappedText body;
  run(statement.blocks[0], frame.inner(), body);
  piped_ = std::move(body);
  return evaluate(statement.expressions.back(), frame);
}

}  // namespace dtplan::jinja
