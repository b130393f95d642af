#pragma once

#include "change/compare/side.h"
#include "rewrite/code.h"

// Checks how a templated query could differ under other variable values.
namespace dtplan::change {

// A condition, a loop or a macro in the object's query or next to it, even one that renders as nothing.
Span find_template_logic(const Object& object);

// Whether other values could give the object other columns or types.
bool has_templated_columns(const Object& object);

// Whether a template computes the table's own name, as in `s.{{ name }}`. `{{ db }}.s.t` and `ref('t')` do not count.
bool has_templated_last_part(Span name);

// The first placeholder that is not in a string or a table's name. It could render as a list, or as any other SQL.
Span find_loose_placeholder(const rewrite::Code& code, const resolve::Tree& tree, Span query);

}  // namespace dtplan::change
