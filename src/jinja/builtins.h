#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "jinja/value.h"

// Jinja's filters, tests and global functions, and the methods of Python's types. All throw Error.
namespace dtplan::jinja {

Value apply_filter(std::string_view name, const Value& input, const Arguments& arguments);
Value apply_test(std::string_view name, const Value& input, const Arguments& arguments);
std::optional<Value> call_method(const Value& owner, std::string_view name, const Arguments& arguments);
std::optional<Value> global_function(std::string_view name);

std::string percent_format(std::string_view pattern, const Value& values);
std::string brace_format(std::string_view pattern, const Arguments& arguments);
std::size_t find_text(std::string_view text, std::string_view wanted);  // in linear time, unlike the library's find()
std::string to_json(const Value& value, int depth = 0);

// The filters and methods by name. Each function's first argument is the filter's input, or the method's object.
using Builtins = std::map<std::string_view, Value (*)(const Value&, const Arguments&)>;
const Builtins& string_methods();
const Builtins& scalar_filters();
const Builtins& sequence_filters();

}  // namespace dtplan::jinja
