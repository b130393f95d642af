#include "jinja/operators.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "jinja/budget.h"
#include "jinja/builtins.h"

namespace dtplan::jinja {
namespace {

[[noreturn]] void mismatch(std::string_view operation, const Value& left, const Value& right) {
  for (const Value* operand : {&left, &right}) {
    if (operand->undefined()) throw Error(fmt("`{}` is undefined", operand->undefined()->name));
  }
  throw Error(fmt("`{}` cannot be applied to {} and {}", operation, left.type_name(), right.type_name()));
}

Value unknown(std::string_view operation, const Value& left, const Value& right) {
  // Put the unknown operand first, because a guess takes the variable's name from the start of the label.
  if (!left.is_uncertain()) return Opaque{fmt("{} ({} {})", right.label(), left.label(), operation)};
  return Opaque{fmt("{} {} {}", left.label(), operation, right.label())};
}

Value real_arithmetic(std::string_view operation, double a, double b) {
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "**") return std::pow(a, b);
  if (b == 0) throw Error("division by zero");
  if (operation == "/") return a / b;
  double remainder = std::fmod(a, b);
  if (remainder != 0 && (remainder < 0) != (b < 0)) remainder += b;
  return operation == "%" ? remainder : std::round((a - remainder) / b);
}

// Python's integers have no bounds. One that outgrows 64 bits becomes a real number here.
Value arithmetic(std::string_view operation, const Value& left, const Value& right) {
  Value real = real_arithmetic(operation, *left.number(), *right.number());
  if (!left.integer() || !right.integer() || operation == "/" || !(std::abs(*real.number()) < 9e18)) return real;
  const std::int64_t a = *left.integer();
  const std::int64_t b = *right.integer();
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "**") return b < 0 ? real : Value(std::int64_t{std::llround(*real.number())});
  if (b == -1) return operation == "%" ? std::int64_t{0} : -a;
  const bool rounds_up = a % b != 0 && (a < 0) != (b < 0);
  return operation == "%" ? a % b + (rounds_up ? b : 0) : a / b - (rounds_up ? 1 : 0);
}

Value like(const Value& sequence, Values items) {
  if (sequence.list()) return sequence.list()->tuple ? Value::tuple(std::move(items)) : Value(std::move(items));
  std::string text;
  for (const Value& character : items) text += *character.string();
  return text;
}

Value repeat(const Value& sequence, std::int64_t times) {
  const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(times, 0, output_limit + 1));
  if (const auto text = sequence.string()) {
    check_size(text->size() * count);
    std::string result;
    while (result.size() < text->size() * count) result += *text;
    return result;
  }
  const Values& once = sequence.list()->items;
  check_size(once.size() * count * sizeof(Value));
  Values items;
  while (items.size() < once.size() * count) items.append_range(once);
  return like(sequence, std::move(items));
}

Value contains(const Value& container, const Value& wanted) {
  bool found = false;
  bool uncertain = wanted.is_uncertain() || container.is_uncertain();
  if (container.string() && wanted.string()) {
    found = find_text(*container.string(), *wanted.string()) != std::string_view::npos;
  } else if (container.dict()) {
    found = container.dict()->find(wanted) != nullptr;
  } else if (container.list()) {
    found = std::ranges::any_of(container.list()->items, [&](const Value& held) { return equal(held, wanted); });
    uncertain = uncertain || std::ranges::any_of(container.list()->items, &Value::is_uncertain);
  } else if (!uncertain && !container.undefined()) {
    mismatch("in", wanted, container);
  }
  return found || !uncertain ? Value(found) : unknown("in", wanted, container);
}

Value compare(std::string_view operation, const Value& left, const Value& right) {
  const bool equality = operation == "==" || operation == "!=";
  if (equality && (equal(left, right) || left.is_none() || right.is_none())) {
    return equal(left, right) == (operation == "==");
  }
  if (left.is_uncertain() || right.is_uncertain()) return unknown(operation, left, right);
  if (equality) return operation == "!=";
  const bool strictly = operation.front() == '<' ? less(left, right) : less(right, left);
  return strictly || (operation.size() == 2 && equal(left, right));
}

}  // namespace

bool equal(const Value& a, const Value& b, int depth) {
  check_nesting(depth);
  spend_bytes(sizeof(Value) + a.string().value_or("").size());
  if (a.integer() && b.integer()) return a.integer() == b.integer();
  if (a.number()) return a.number() == b.number();
  if (a.string()) return a.string() == b.string();
  if (a.list() && b.list()) {
    const auto same = [&](const Value& x, const Value& y) { return equal(x, y, depth + 1); };
    return a.list()->tuple == b.list()->tuple && std::ranges::equal(a.list()->items, b.list()->items, same);
  }
  if (a.dict() && b.dict()) {
    return a.dict()->entries().size() == b.dict()->entries().size() &&
           std::ranges::all_of(a.dict()->entries(), [&](const auto& entry) {
             const Value* other = b.dict()->find(entry.first);
             return other && equal(entry.second, *other, depth + 1);
           });
  }
  return a.type_name() == b.type_name() && a.text() == b.text();
}

bool less(const Value& a, const Value& b, int depth) {
  check_nesting(depth);
  spend_bytes(sizeof(Value) + a.string().value_or("").size());
  if (a.number() && b.number()) return a.number() < b.number();
  if (a.string() && b.string()) return a.string() < b.string();
  if (a.opaque() || b.opaque()) return a.text() < b.text();
  if (!a.list() || !b.list()) mismatch("<", a, b);
  const auto [x, y] = std::ranges::mismatch(a.list()->items, b.list()->items,
                                            [](const Value& p, const Value& q) { return equal(p, q); });
  return y != b.list()->items.end() && (x == a.list()->items.end() || less(*x, *y, depth + 1));
}

Value apply_operator(std::string_view operation, const Value& left, const Value& right) {
  if (operation == "~") return left.text() + right.text();
  if (operation.ends_with("in")) {
    Value found = contains(right, left);
    if (operation == "in") return found;
    return found.opaque() ? unknown(operation, left, right) : Value(!found.truth());
  }
  if (operation.find_first_of("=<>") != std::string_view::npos) return compare(operation, left, right);
  if (left.number() && right.number()) return arithmetic(operation, left, right);
  const auto textual = [](const Value& value) { return value.string() || value.opaque(); };
  if (operation == "+" && textual(left) && textual(right)) return left.text() + right.text();
  if (operation == "%" && left.string()) return percent_format(*left.string(), right);
  if (left.opaque() || right.opaque()) return unknown(operation, left, right);
  if (operation == "+" && left.list() && right.list()) {
    Values items = left.list()->items;
    items.append_range(right.list()->items);
    return like(left, std::move(items));
  }
  if (operation == "*" && (left.string() || left.list()) && right.integer()) return repeat(left, *right.integer());
  if (operation == "*" && (right.string() || right.list()) && left.integer()) return repeat(right, *left.integer());
  mismatch(operation, left, right);
}

Value attribute(const Value& owner, std::string_view name) {
  if (owner.opaque()) return Opaque{fmt("{}.{}", owner.label(), name)};
  if (owner.undefined()) return Undefined{fmt("{}.{}", owner.undefined()->name, name)};
  if (const Value* entry = owner.dict() ? owner.dict()->find(name) : nullptr) return *entry;
  if (owner.object() && owner.object()->attribute) {
    if (auto found = owner.object()->attribute(name)) return *found;
  }
  return Undefined{std::string(name)};
}

Value item(const Value& owner, const Value& key) {
  if (const Value* entry = owner.dict() ? owner.dict()->find(key) : nullptr) return *entry;
  if (key.is_uncertain()) return Opaque{fmt("{}[{}]", owner.opaque() ? owner.label() : "", key.label())};
  if (!key.integer() || !(owner.list() || owner.string())) return attribute(owner, key.text());
  const Values characters = owner.list() ? Values() : iterate(owner);
  const Values& items = owner.list() ? owner.list()->items : characters;
  const std::int64_t index = *key.integer() + (*key.integer() < 0 ? std::ssize(items) : 0);
  if (index < 0 || index >= std::ssize(items)) return Undefined{fmt("item {}", key.text())};
  return items[static_cast<std::size_t>(index)];
}

Value slice(const Value& owner, const Value& start, const Value& stop, const Value& step) {
  const Arguments bounds{.positional = {start, stop, step}};
  if (owner.is_uncertain() || start.opaque() || stop.opaque()) return opaque_call(owner.label(), bounds);
  if (!owner.list() && !owner.string()) mismatch("[:]", owner, start);
  const Values items = iterate(owner);
  const std::int64_t size = std::ssize(items);
  const std::int64_t stride = std::clamp(bounds.integer(2, "step", 1), -size - 1, size + 1);
  if (stride == 0) throw Error("a slice's step cannot be zero");
  const std::int64_t shift = stride < 0 ? -1 : 0;
  const auto bound = [&](std::size_t which, std::int64_t fallback) {
    const std::int64_t given = bounds.integer(which, "a slice's bound", fallback);
    return std::clamp(given < 0 ? given + size : given, shift, size + shift);
  };
  const std::int64_t end = bound(1, stride < 0 ? -size - 1 : size);
  Values chosen;
  for (auto i = bound(0, stride < 0 ? size : 0); stride < 0 ? i > end : i < end; i += stride) {
    chosen.push_back(items[static_cast<std::size_t>(i)]);
  }
  return like(owner, std::move(chosen));
}

Values iterate(const Value& iterable) {
  if (iterable.list()) return iterable.list()->items;
  Values items;
  if (iterable.dict()) {
    for (const auto& [key, value] : iterable.dict()->entries()) items.push_back(key);
  } else if (const auto text = iterable.string()) {
    check_size(text->size() * sizeof(Value));
    for (std::size_t start = 0, i = 1; i <= text->size(); ++i) {
      if (i < text->size() && !starts_character((*text)[i])) continue;
      items.emplace_back(text->substr(start, i - start));
      start = i;
    }
  } else if (iterable.opaque()) {
    items.emplace_back(Opaque{iterable.label() + "[]"});
  } else if (!iterable.undefined()) {
    throw Error(fmt("cannot loop over {}", iterable.type_name()));
  }
  return items;
}

void refuse_cycle(const Value& owner, const Value& added, int depth) {
  if (!added.list() && !added.dict()) return;
  check_nesting(depth + 1);
  if (added.list() == owner.list() && added.dict() == owner.dict())
    throw Error(fmt("{} that holds itself is not supported", owner.type_name()), Error::Kind::unavailable);
  spend_bytes(sizeof(Value) * (1 + (added.list() ? added.list()->items.size() : added.dict()->entries().size()) / 4));
  if (added.list()) {
    for (const Value& held : added.list()->items) refuse_cycle(owner, held, depth + 1);
    return;
  }
  for (const auto& [key, held] : added.dict()->entries()) {
    refuse_cycle(owner, key, depth + 1);
    refuse_cycle(owner, held, depth + 1);
  }
}

void set_entry(const Value& dict, const Value& key, const Value& value) {
  refuse_cycle(dict, key);
  refuse_cycle(dict, value);
  dict.dict()->set(key, value);
}

Value opaque_call(std::string_view label, const Arguments& arguments) {
  std::vector<std::string> parts;
  for (const Value& argument : arguments.positional) parts.push_back(argument.label());
  for (const auto& argument : arguments.named) parts.push_back(argument.name + "=" + argument.value.label());
  return Opaque{fmt("{}({})", label, join(parts, ","))};
}

}  // namespace dtplan::jinja
