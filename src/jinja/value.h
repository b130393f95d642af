#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/mapped_text.h"

namespace dtplan::jinja {

class Value;
class Dict;
struct List;
struct Object;
using Values = std::vector<Value>;

// Jinja's undefined value. It prints as nothing, counts as false, and throws in arithmetic.
struct Undefined {
  std::string name;
};

// A value that is known at deployment but not to dtplan, such as an unset variable. It prints as a placeholder like
// `{{env}}`, and what is computed from it is opaque too.
struct Opaque {
  std::string label;
};

// A value with Python's meaning. Lists and dictionaries are shared between copies. The default is None.
class Value {
 public:
  // These charge each value's memory to the budget in budget.h.
  Value();
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  Value(bool truth);
  Value(int number);
  Value(std::int64_t number);
  Value(std::size_t number);
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(Undefined undefined);
  Value(Opaque opaque);
  Value(MappedText text);  // a string that knows where it was written
  Value(Values items);
  Value(Dict dict);
  Value(Object object);
  static Value tuple(Values items);

  bool is_none() const { return std::holds_alternative<std::monostate>(data_); }
  bool is_boolean() const { return std::holds_alternative<bool>(data_); }
  bool is_real() const { return std::holds_alternative<double>(data_); }
  bool is_missing() const { return is_none() || undefined() != nullptr; }
  bool is_uncertain() const;  // opaque, or a string with an opaque part

  // Each is null unless the value is of that type. As in Python, a boolean is an integer and an integer is a number.
  const Undefined* undefined() const { return std::get_if<Undefined>(&data_); }
  const Opaque* opaque() const { return std::get_if<Opaque>(&data_); }
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  std::optional<std::string_view> string() const;
  const MappedText* mapped() const { return pointer<const MappedText>(); }
  List* list() const { return pointer<List>(); }
  Dict* dict() const { return pointer<Dict>(); }
  const Object* object() const { return pointer<const Object>(); }

  bool truth() const;
  std::string text() const;               // Python's str()
  std::string repr(int depth = 0) const;  // Python's repr()
  std::string label() const;              // how it reads inside the label of an opaque value
  std::string_view type_name() const;
  Value deep_copy(int depth = 0) const;

 private:
  std::size_t own_bytes() const;
  void count_as_made();

  template <typename T>
  T* pointer() const {
    const auto* held = std::get_if<std::shared_ptr<T>>(&data_);
    return held ? held->get() : nullptr;
  }

  std::variant<std::monostate, Undefined, Opaque, bool, std::int64_t, double, std::string,
               std::shared_ptr<const MappedText>, std::shared_ptr<List>, std::shared_ptr<Dict>,
               std::shared_ptr<const Object>>
      data_;
};

struct List {
  Values items;
  bool tuple = false;
  int depth = 1;
};

// Keeps the order of insertion.
class Dict {
 public:
  const Value* find(const Value& key) const;
  void set(const Value& key, Value value);
  void erase(const Value& key);
  const std::vector<std::pair<Value, Value>>& entries() const { return entries_; }
  int depth() const { return depth_; }

 private:
  std::vector<std::pair<Value, Value>> entries_;
  std::unordered_map<std::string, std::size_t> positions_;
  int depth_ = 1;
};

struct Arguments {
  struct Named {
    std::string name;
    Value value;
    Span span;  // of `name=value`
  };

  Values positional;
  std::vector<Named> named;
  Span span;  // of the call

  // The argument at `position` or called `name`.
  const Value* find(std::size_t position, std::string_view name = {}) const;
  Value get(std::size_t position, std::string_view name, Value fallback = {}) const;
  const Value& required(std::size_t position, std::string_view name) const;
  std::int64_t integer(std::size_t position, std::string_view name, std::int64_t fallback) const;
};

using Function = std::function<Value(const Arguments&)>;

// Anything else: a function, a macro, a module, a dbt relation.
struct Object {
  std::string text;
  std::function<std::optional<Value>(std::string_view name)> attribute;
  Function call;
};

Value function(Function body);

}  // namespace dtplan::jinja
