#pragma once

#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include "dtplan/values.h"

// Not part of the API, and free to change with the library's soname.
//
// The library holds its own C++ runtime, which may be newer than the caller's or of another make. So no C++ object,
// allocation or exception crosses between them: only bytes do.
extern "C" {
// From encoded Options to an encoded Reply, which dtplan_free releases. Null when memory runs out.
[[gnu::visibility("default")]] char* dtplan_plan(const char* request) noexcept;
[[gnu::visibility("default")]] void dtplan_free(char* reply) noexcept;
}

namespace dtplan::api::detail {

struct Reply {
  std::optional<std::string> error;
  Plan plan;
};

template <typename Value, typename... Types>
constexpr bool is_one_of = (std::is_same_v<std::remove_const_t<Value>, Types> || ...);

// A member that is added to a struct and not counted here does not compile.
template <typename Value>
auto members(Value& value) {
  if constexpr (is_one_of<Value, Reply>) {
    auto& [a, b] = value;
    return std::tie(a, b);
  } else if constexpr (is_one_of<Value, Range>) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else if constexpr (is_one_of<Value, Reason, Plan>) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else if constexpr (is_one_of<Value, Options, Place>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (is_one_of<Value, Finding>) {
    auto& [a, b, c, d, e, f, g] = value;
    return std::tie(a, b, c, d, e, f, g);
  } else {
    static_assert(is_one_of<Value, DynamicTable>);
    auto& [a, b, c, d, e, f, g, h, i] = value;
    return std::tie(a, b, c, d, e, f, g, h, i);
  }
}

struct Writer {
  std::string bytes;

  template <typename Value>
  void write(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      std::apply([this](const auto&... member) { (this->write(member), ...); }, members(value));
    }
  }
  void write(const std::string& text) {
    write(text.size());
    bytes += text;
  }
  template <typename Value>
  void write(const std::optional<Value>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <typename Value>
  void write(const std::vector<Value>& values) {
    write(values.size());
    for (const Value& value : values) write(value);
  }
  void write(const std::map<std::string, std::string>& values) {
    write(values.size());
    for (const auto& [key, value] : values) {
      write(key);
      write(value);
    }
  }
};

struct Reader {
  const char* next;

  template <typename Value>
  Value take() {
    Value value{};
    read(value);
    return value;
  }
  template <typename Value>
  void read(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      std::memcpy(&value, next, sizeof value);
      next += sizeof value;
    } else {
      std::apply([this](auto&... member) { (this->read(member), ...); }, members(value));
    }
  }
  void read(std::string& text) {
    const auto size = take<std::size_t>();
    text.assign(next, size);
    next += size;
  }
  template <typename Value>
  void read(std::optional<Value>& value) {
    if (take<bool>()) value = take<Value>();
  }
  template <typename Value>
  void read(std::vector<Value>& values) {
    values.resize(take<std::size_t>());
    for (Value& value : values) read(value);
  }
  void read(std::map<std::string, std::string>& values) {
    for (auto count = take<std::size_t>(); count > 0; --count) read(values[take<std::string>()]);
  }
};

template <typename Value>
std::string encode(const Value& value) {
  Writer writer;
  writer.write(value);
  return std::move(writer.bytes);
}

template <typename Value>
Value decode(const char* bytes) {
  return Reader{bytes}.take<Value>();
}

}  // namespace dtplan::api::detail
