#include "jinja/value.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/budget.h"

namespace dtplan::jinja {
namespace {

constexpr int deepest_destruction = 100;

int depth_of(const Value& value) {
  return value.list() ? value.list()->depth : value.dict() ? value.dict()->depth() : 0;
}

std::string key_of(const Value& key) {
  spend_bytes(key.string().value_or("").size());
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

// The bytes to charge for this value's text. Copies share a MappedText, so it counts only when it has one owner.
std::size_t Value::own_bytes() const {
  if (const auto* text = std::get_if<std::string>(&data_)) return text->size();
  if (const auto* text = std::get_if<std::shared_ptr<const MappedText>>(&data_))
    return text->use_count() == 1 ? (*text)->bytes() : 0;
  return opaque() ? opaque()->label.size() : undefined() ? undefined()->name.size() : 0;
}

void Value::count_as_made() {
  spend_bytes(own_bytes());
  hold_bytes(static_cast<std::ptrdiff_t>(sizeof(Value) + own_bytes()));
}

Value::Value() { hold_bytes(sizeof(Value)); }
Value::Value(const Value& other) : data_(other.data_) { count_as_made(); }
Value::Value(Value&& other) noexcept : data_(std::exchange(other.data_, {})) { hold_bytes(sizeof(Value)); }
Value& Value::operator=(const Value& other) { return *this = Value(other); }

Value& Value::operator=(Value&& other) noexcept {
  Value old(std::move(other));
  data_.swap(old.data_);
  return *this;
}

// Appending can nest lists to any depth, and freeing them recursively would overflow the stack. So values below
// `deepest_destruction` are queued, and the outermost destructor frees them.
Value::~Value() {
  thread_local int depth = 0;
  thread_local std::vector<decltype(data_)>* postponed = nullptr;
  hold_bytes(-static_cast<std::ptrdiff_t>(sizeof(Value) + own_bytes()));
  if (!list() && !dict() && !object()) return;
  if (depth == deepest_destruction) {
    postponed->push_back(std::move(data_));
    return;
  }
  std::vector<decltype(data_)> pending;
  if (depth++ == 0) postponed = &pending;
  data_ = {};
  while (!pending.empty()) {
    const auto last = std::move(pending.back());
    pending.pop_back();
  }
  if (--depth == 0) postponed = nullptr;
}

Value::Value(bool truth) : data_(truth) { count_as_made(); }
Value::Value(int number) : Value(std::int64_t{number}) {}
Value::Value(std::int64_t number) : data_(number) { count_as_made(); }
Value::Value(std::size_t number) : Value(static_cast<std::int64_t>(number)) {}
Value::Value(double number) : data_(number) { count_as_made(); }
Value::Value(std::string text) : data_(std::move(text)) { count_as_made(); }
Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}
Value::Value(Undefined undefined) : data_(std::move(undefined)) { count_as_made(); }
Value::Value(Opaque opaque) : data_(std::move(opaque)) { count_as_made(); }
Value::Value(MappedText text) : data_(std::make_shared<const MappedText>(std::move(text))) { count_as_made(); }
Value::Value(Dict dict) : data_(std::make_shared<Dict>(std::move(dict))) { count_as_made(); }
Value::Value(Object object) : data_(std::make_shared<const Object>(std::move(object))) { count_as_made(); }

Value::Value(Values items) : data_(std::make_shared<List>(std::move(items))) {
  List& own = *list();
  for (const Value& item : own.items) own.depth = std::max(own.depth, depth_of(item) + 1);
  check_nesting(own.depth);
  count_as_made();
}

Value Value::tuple(Values items) {
  Value value(std::move(items));
  value.list()->tuple = true;
  return value;
}

bool Value::is_uncertain() const {
  spend_bytes(string().value_or("").size() / 8);
  return opaque() != nullptr || (string() && has_placeholder(*string()));
}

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
  spend_bytes(string().value_or("").size());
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
    spend_bytes(sizeof(Value) + item.size());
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

Value Value::deep_copy(int depth) const {
  check_nesting(depth);
  if (dict()) {
    Dict copy;
    for (const auto& [key, value] : dict()->entries()) copy.set(key, value.deep_copy(depth + 1));
    return copy;
  }
  if (!list()) return *this;
  Values items;
  for (const Value& item : list()->items) items.push_back(item.deep_copy(depth + 1));
  return list()->tuple ? tuple(std::move(items)) : Value(std::move(items));
}

const Value* Dict::find(const Value& key) const {
  const auto found = positions_.find(key_of(key));
  return found == positions_.end() ? nullptr : &entries_[found->second].second;
}

void Dict::set(const Value& key, Value value) {
  depth_ = std::max(depth_, depth_of(value) + 1);
  check_nesting(depth_);
  spend_bytes(sizeof(Value));
  const auto [position, added] = positions_.try_emplace(key_of(key), entries_.size());
  if (added) entries_.emplace_back(key, Value());
  entries_[position->second].second = std::move(value);
}

void Dict::erase(const Value& key) {
  const auto removed = positions_.extract(key_of(key));
  if (!removed) return;
  spend_bytes(entries_.size() * sizeof(Value));
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(removed.mapped()));
  for (auto& [name, position] : positions_) position -= position > removed.mapped() ? 1 : 0;
}

const Value* Arguments::find(std::size_t position, std::string_view name) const {
  if (position < positional.size()) return &positional[position];
  spend_bytes(named.size());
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
