#pragma once

#include "resolve/environment.h"
#include "resolve/facts/facts.h"

namespace dtplan::resolve {

class Binder;

// The tree that `bind` makes, with its facts.
std::unique_ptr<Bound> bound_by(const Environment& environment, const std::function<ScanId(Binder&)>& bind);

std::unique_ptr<Bound> bind_statement(const ast::Query& query, const Environment& environment);

// Null if there is nothing to bind, as for TRUNCATE. For a multi-table INSERT, binds only its query.
std::unique_ptr<Bound> bind_statement(const ast::Dml& statement, const Environment& environment);

}  // namespace dtplan::resolve
