#pragma once

#include "compile/check.h"
#include "model/pipeline.h"
#include "resolve/resolve.h"

namespace dtplan::refresh {

// What downstream tables need to know about a definition. It is built once, before the definition's tree is freed.
struct Summary {
  struct FunctionUse {
    const catalog::Object* function = nullptr;
    std::string name;  // as it is called
    Span span;
    resolve::Clause clause = resolve::Clause::select_list;
    bool is_overloaded = false;  // so `function` may not be the one that is meant
  };

  resolve::Operators operators;
  std::vector<FunctionUse> calls;  // of the project's own functions
  std::vector<compile::CompileError> errors;
  std::vector<std::vector<model::Reason>> obstacles;  // one list, or for a function one for each calling clause
  bool has_from = false;
  bool starts_view_run = false;  // its operators replace a long chain of views; see view_runs.h
  model::Key key = model::Key::none;
};

// Indexed by object id. Null for an object with no readable query or body.
using Summaries = std::vector<std::unique_ptr<Summary>>;

Summaries summarise(resolve::Resolved& resolved);

// Summarises only one view, and the views and functions that it uses. Call it after `summarise`.
Summaries summarise_below(const resolve::Resolved& resolved, const catalog::Object& view);

// A function's result expression counts as being in the clause that calls the function. Every filter counts as WHERE.
resolve::Clause effective_clause(const catalog::Object& owner, resolve::Clause clause, resolve::Clause caller);

}  // namespace dtplan::refresh
