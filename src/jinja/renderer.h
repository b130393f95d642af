#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jinja/budget.h"
#include "jinja/template.h"
#include "jinja/value.h"

namespace dtplan::jinja {

// All that a template can reach. The renderer itself touches no file and no environment variable.
struct Environment {
  std::function<std::optional<Value>(std::string_view name)> global;
  std::function<const Template*(std::string_view name)> load;  // for include and import; null when there is none

  // A condition on an opaque value counts as false, unless this returns true for the source text of its branch.
  std::function<bool(std::string_view branch)> wants_branch;

  Budget* budget = nullptr;  // shared with other renderers on this thread; else it has its own

  bool unknown_names_are_opaque = true;  // else undefined, as in Jinja
  bool unknown_calls_are_opaque = false;
  bool foreign_macros_map_to_call = false;  // the output of another file's macro is placed at the call
};

// An `if` or `for` whose outcome had to be assumed, because it depends on an opaque value.
struct Guess {
  Span condition;
  std::string variable;   // the first unbound name in it
  std::string construct;  // the source of the whole `if` or `for`; empty for `a if b else c`
  std::string assumed;    // "true", "false" or "one item"
};

// Thrown by a function to end the innermost macro with a value: dbt's `return`.
struct Return {
  Value value;
};

// One rendering, on one thread. Templates must outlive it, and it must outlive the macros that it hands out.
class Renderer {
 public:
  explicit Renderer(Environment environment) : environment_(std::move(environment)) {}
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  // These throw Error, with a place.
  MappedText render(const Template& source);
  Value evaluate(const Template& source);  // a template that is one `{{ }}` keeps the type of its value
  Value call(const Value& callee, const Arguments& arguments);

  Value macro(const Template& source, const Statement& definition);  // sees the globals only
  const std::vector<Guess>& guesses() const { return guesses_; }
  Span place_in_root() const;  // the place being rendered in the outermost template

 private:
  struct Scope {
    std::shared_ptr<Scope> parent;
    std::map<std::string, Value, std::less<>> names;
  };
  struct Frame {
    const Template* source = nullptr;
    std::shared_ptr<Scope> scope;

    Frame inner() const { return {source, std::make_shared<Scope>(scope)}; }
  };
  enum class Flow { onward, next_item, out_of_loop };
  class Deeper;

  Value guarded(const Template* root, const std::function<Value()>& work);
  Budget& budget() { return environment_.budget ? *environment_.budget : own_budget_; }
  void visit(const Frame& frame, Extent extent);
  void guess(const Frame& frame, const Expression& condition, const Value& value, std::string_view construct,
             std::string_view assumed);

  Value evaluate(const Expression& expression, const Frame& frame);
  Value compute(const Expression& expression, const Frame& frame);
  Value look_up(const std::string& name, const Frame& frame);
  Value collection(const Expression& expression, const Frame& frame);
  Value unary(const Expression& expression, const Frame& frame);
  Value logical(const Expression& expression, const Frame& frame);
  Value conditional(const Expression& expression, const Frame& frame);
  Value builtin(const Expression& expression, const Frame& frame);
  Value invoke(const Expression& expression, const Frame& frame, const Value* caller = nullptr);
  Arguments arguments(const Expression& expression, const Frame& frame);

  Flow run(const Block& block, const Frame& frame, MappedText& out);
  Flow execute(const Statement& statement, const Frame& frame, MappedText& out);
  Flow choose(const Statement& statement, const Frame& frame, MappedText& out);
  Flow loop(const Statement& statement, const Frame& frame, MappedText& out);
  Values loop_items(const Statement& statement, const Frame& frame);
  void emit(const Value& value, const Statement& statement, const Frame& frame, MappedText& out);
  void assign(const Expression& target, const Value& value, const Frame& frame);
  Value captured(const Statement& statement, const Frame& frame);

  Value closure(const Statement& definition, const Frame& frame);
  void bind(const Statement& definition, const Arguments& given, const Frame& frame);
  void load(const Statement& statement, const Frame& frame, MappedText& out);

  Environment environment_;
  std::vector<Guess> guesses_;
  std::set<std::pair<const Template*, const Expression*>> guessed_;
  std::map<std::string, Value, std::less<>> globals_;
  // A macro and its scope point to each other, so the destructor clears these scopes to free them.
  std::vector<std::shared_ptr<Scope>> closed_over_;
  std::vector<const Template*> loading_;  // the includes under way, and a null for each macro call
  const Template* root_ = nullptr;
  const Template* current_ = nullptr;
  Extent root_place_;
  Extent place_;
  Value piped_;
  Budget own_budget_;
};

}  // namespace dtplan::jinja
