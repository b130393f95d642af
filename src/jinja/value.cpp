#include "jinja/value.h"

#include <algorithm>
#include <cmath>

#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/error.h"

namespace dtplan::jinja {
namespace {

int depth_of(const Value& value) {
  return value.list() ? value.list()->depth : value.dict() ? value.dict()->depth() : 0;
}

std::string key_of(const Value& key) {
  if (const auto text = key.string()) return std::string(*text);
  return '\0' + (key.number() ? fmt("{}", *key.number()) : key.repr());
}

// Python writes the shortest digits that read back, and an exponent only outside 1e-4 to 1e16.
std::string real_text(double number) {
  std::string text = fmt("{}", number);
  if (!std::isfinite(number)) return text;
  if (text.contains('e') && std::abs(number) >= 1e-4 && std::abs(number) < 1e16) {
    text = fmt("{:f}", number);
    text.erase(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
  }
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string string_repr(std::string_view text) {
  const char quote = text.contains('\'') && !text.contains('"') ? '"' : '\'';
  std::string result(1, quote);
  for (const char c : text) {
    const auto escape = std::string_view("\n\r\t\\").find(c);
    if (escape != std::string_view::npos || c == quote) result += '\\';
    result += escape == std::string_view::npos ? c : "nrt\\"[escape];
  }
  return result + quote;
}

}  // namespace

Value::Value() = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value::Value(bool truth) : data_(truth) {}
Value::Value(int number) : data_(std::int64_t{number}) {}
Value::Value(std::int64_t number) : data_(number) {}
Value::Value(std::size_t number) : data_(static_cast<std::int64_t>(number)) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(Undefined undefined) : data_(std::move(undefined)) {}
Value::Value(Opaque opaque) : data_(std::move(opaque)) {}
Value::Value(MappedText text) : data_(std::make_shared<const MappedText>(std::move(text))) {}
Value::Value(Dict dict) : data_(std::make_shared<Dict>(std::move(dict))) {}
Value::Value(Object object) : data_(std::make_shared<const Object>(std::move(object))) {}

Value::Value(Values items) : data_(std::make_shared<List>(std::move(items))) {
  List& own = *list();
  for (const Value& item : own.items) own.depth = std::max(own.depth, depth_of(item) + 1);
  check_nesting(own.depth);
}

Value Value::tuple(Values items) {
  Value value(std::move(items));
  value.list()->tuple = true;
  return value;
}

bool Value::is_uncertain() const { return opaque() != nullptr || (string() && has_placeholder(*string())); }

std::optional<std::int64_t> Value::integer() const {
  if (const auto* truth = std::get_if<bool>(&data_)) return *truth ? 1 : 0;
  if (const auto* whole = std::get_if<std::int64_t>(&data_)) return *whole;
  return std::nullopt;
}

std::optional<double> Value::number() const {
  if (const auto* real = std::get_if<double>(&data_)) return *real;
  if (const auto whole = integer()) return static_cast<double>(*whole);
  return std::nullopt;
}

std::optional<std::string_view> Value::string() const {
  if (const auto* plain = std::get_if<std::string>(&data_)) return *plain;
  if (mapped()) return mapped()->text();
  return std::nullopt;
}

bool Value::truth() const {
  if (number()) return *number() != 0;
  if (string()) return !string()->empty();
  if (list()) return !list()->items.empty();
  if (dict()) return !dict()->entries().empty();
  return object() != nullptr;
}

std::string Value::text() const {
  if (string()) return std::string(*string());
  return undefined() ? std::string() : repr();
}

std::string Value::repr(int depth) const {
  check_nesting(depth);
  if (is_none()) return "None";
  if (undefined()) return "Undefined";
  if (opaque()) return opaque_placeholder(opaque()->label);
  if (is_boolean()) return truth() ? "True" : "False";
  if (integer()) return std::to_string(*integer());
  if (number()) return real_text(*number());
  if (string()) return string_repr(*string());
  if (object()) return object()->text;
  std::string items;
  const auto add = [&](const std::string& item) {
    items += items.empty() ? item : ", " + item;
    check_size(items.size());
  };
  if (dict()) {
    for (const auto& [key, value] : dict()->entries()) add(key.repr(depth + 1) + ": " + value.repr(depth + 1));
    return "{" + items + "}";
  }
  for (const Value& item : list()->items) add(item.repr(depth + 1));
  return list()->tuple ? "(" + items + (list()->items.size() == 1 ? ",)" : ")") : "[" + items + "]";
}

std::string Value::label() const {
  if (opaque()) return opaque()->label;
  std::string result = text();
  std::erase_if(result, [](char c) { return c == '{' || c == '}'; });
  return result;
}

std::string_view Value::type_name() const {
  constexpr std::array names = {"none",       "an undefined value", "an unbound value", "a boolean",
                                "an integer", "a number",           "a string",         "a string",
                                "a list",     "a dictionary",       "an object"};
  return names[data_.index()];
}

Value Value::deep_copy() const {
  if (dict()) {
    Dict copy;
    for (const auto& [key, value] : dict()->entries()) copy.set(key, value.deep_copy());
    return copy;
  }
  if (!list()) return *this;
  Values items;
  for (const Value& item : list()->items) items.push_back(item.deep_copy());
  return list()->tuple ? tuple(std::move(items)) : Value(std::move(items));
}

const Value* Dict::find(const Value& key) const {
  const auto found = positions_.find(key_of(key));
  return found == positions_.end() ? nullptr : &entries_[found->second].second;
}

void Dict::set(const Value& key, Value value) {
  depth_ = std::max(depth_, depth_of(value) + 1);
  check_nesting(depth_);
  const auto [position, added] = positions_.try_emplace(key_of(key), entries_.size());
  if (added) entries_.emplace_back(key, Value());
  entries_[position->second].second = std::move(value);
}

void Dict::erase(const Value& key) {
  const auto removed = positions_.extract(key_of(key));
  if (!removed) return;
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(removed.mapped()));
  for (auto& [name, position] : positions_) position -= position > removed.mapped() ? 1 : 0;
}

const Value* Arguments::find(std::size_t position, std::string_view name) const {
  if (position < positional.size()) return &positional[position];
  const auto found = std::ranges::find(named, name, &Named::name);
  return found == named.end() ? nullptr : &found->value;
}

Value Arguments::get(std::size_t position, std::string_view name, Value fallback) const {
  if (const Value* found = find(position, name)) return *found;
  return fallback;
}

const Value& Arguments::required(std::size_t position, std::string_view name) const {
  if (const Value* found = find(position, name)) return *found;
  throw Error(fmt("the argument `{}` is missing", name));
}

std::int64_t Arguments::integer(std::size_t position, std::string_view name, std::int64_t fallback) const {
  const Value* found = find(position, name);
  if (!found || found->is_none()) return fallback;
  if (found->integer()) return *found->integer();
  throw Error(fmt("`{}` must be an integer, and is {}", name, found->type_name()),
              found->opaque() ? Error::Kind::unavailable : Error::Kind::broken);
}

Value function(Function body) { return Object{.text = "<function>", .call = std::move(body)}; }

}  // namespace dtplan::jinja
