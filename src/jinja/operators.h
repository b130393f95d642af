#pragma once

#include <string_view>

#include "jinja/value.h"

// Python's operators. All throw Error for operands of the wrong type.
namespace dtplan::jinja {

bool equal(const Value& a, const Value& b, int depth = 0);
bool less(const Value& a, const Value& b, int depth = 0);

// Arithmetic, `~`, comparisons, `in` and `not in`.
Value apply_operator(std::string_view operation, const Value& left, const Value& right);

Value attribute(const Value& owner, std::string_view name);
Value item(const Value& owner, const Value& key);
Value slice(const Value& owner, const Value& start, const Value& stop, const Value& step);

// What `for` runs over: items, keys or characters.
Values iterate(const Value& iterable);

// The opaque result of calling `label`.
Value opaque_call(std::string_view label, const Arguments& arguments);

// Call before adding `added` to `owner`. Throws Error if `owner` would then contain itself, since it would never be
// freed.
void refuse_cycle(const Value& owner, const Value& added, int depth = 0);
void set_entry(const Value& dict, const Value& key, const Value& value);

}  // namespace dtplan::jinja
