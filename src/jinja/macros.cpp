#include <algorithm>

#include "base/text.h"
#include "jinja/operators.h"
#include "jinja/renderer.h"

namespace dtplan::jinja {

// Counts a macro call or an include while it lives.
class Renderer::Deeper {
 public:
  explicit Deeper(Renderer& renderer, const Template* loaded = nullptr) : renderer_(renderer) {
    if (std::ssize(renderer.loading_) == call_limit) {
      throw Error(fmt("macros and includes nest deeper than the limit of {} levels", call_limit), Error::Kind::limit);
    }
    renderer.loading_.push_back(loaded);
  }
  ~Deeper() { renderer_.loading_.pop_back(); }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;

 private:
  Renderer& renderer_;
};

Value Renderer::macro(const Template& source, const Statement& definition) { return closure(definition, {&source}); }

Value Renderer::closure(const Statement& definition, const Frame& frame) {
  if (frame.scope) closed_over_.push_back(frame.scope);
  return function([this, &definition, frame](const Arguments& given) -> Value {
    const Deeper deeper(*this);
    const Frame inner = frame.inner();
    spend_steps(8);
    bind(definition, given, inner);
    MappedText out;
    try {
      run(definition.blocks[0], inner, out);
    } catch (const Return& early) {
      return early.value;
    }
    if (environment_.foreign_macros_map_to_call && frame.source != root_) return out.text();
    return out;
  });
}

void Renderer::bind(const Statement& definition, const Arguments& given, const Frame& frame) {
  auto& names = frame.scope->names;
  const std::size_t count = definition.expressions.size() - (definition.kind == Statement::Kind::call ? 1 : 0);
  for (std::size_t i = 0; i < count; ++i) {
    const Expression& parameter = definition.expressions[i];
    const Value* value = given.find(i, parameter.name);
    Value bound = value                        ? *value
                  : parameter.operands.empty() ? Value(Undefined{parameter.name})
                                               : evaluate(parameter, frame);
    names[parameter.name] = std::move(bound);
  }
  Dict extra;
  for (const auto& argument : given.named) {
    if (argument.name == "caller") names["caller"] = argument.value;
    if (!names.contains(argument.name)) extra.set(argument.name, argument.value);
  }
  if (definition.kind == Statement::Kind::call) return;
  const auto used = static_cast<std::ptrdiff_t>(std::min(count, given.positional.size()));
  names.try_emplace("varargs", Value::tuple({given.positional.begin() + used, given.positional.end()}));
  names.try_emplace("kwargs", std::move(extra));
  names.try_emplace("caller", Undefined{"caller"});
}

void Renderer::load(const Statement& statement, const Frame& frame, MappedText& out) {
  const std::string name = evaluate(statement.expressions[0], frame).text();
  const Template* loaded = environment_.load ? environment_.load(name) : nullptr;
  if (!loaded && statement.kind == Statement::Kind::include && statement.name == "missing") return;
  if (!loaded) throw Error(fmt("the template `{}` is not in the project", name), Error::Kind::unavailable);
  if (std::ranges::count(loading_, loaded) > call_limit / 10) throw Error(fmt("`{}` includes itself, in a loop", name));

  spend_steps(8);
  const Deeper deeper(*this, loaded);
  const Frame module{loaded, frame.inner().scope};
  MappedText discarded;
  run(loaded->body, module, statement.kind == Statement::Kind::include ? out : discarded);
  if (statement.kind == Statement::Kind::include) return;
  closed_over_.push_back(module.scope);
  const auto exported = [scope = module.scope](std::string_view key) {
    const auto found = scope->names.find(key);
    return found == scope->names.end() ? Value(Undefined{std::string(key)}) : found->second;
  };
  if (statement.kind == Statement::Kind::import)
    frame.scope->names[statement.name] = Object{.text = "<module>", .attribute = exported};
  for (const Expression& wanted : std::span(statement.expressions).subspan(1)) {
    frame.scope->names[wanted.operands[0].name] = exported(wanted.name);
  }
}

}  // namespace dtplan::jinja
