#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/source.h"

namespace dtplan {

// Values indexed by their spans, for lookups by position without a linear search in queries with thousands of parts.
template <typename Value = std::monostate>
class Places {
 public:
  using Entries = std::vector<std::pair<Span, Value>>;

  Places() = default;
  explicit Places(Entries entries) : entries_(std::move(entries)) {
    std::ranges::stable_sort(entries_, {}, [](const auto& entry) { return key_of(entry.first); });
    for (const auto& [span, value] : entries_) {
      const bool is_covered = !farthest_.empty() && farthest_.back().contains(span);
      farthest_.push_back(is_covered ? farthest_.back() : span);
    }
  }

  // Indexes each of `items` by the span that `span_of` returns for it.
  static Places of(auto&& items, const auto& span_of) {
    Entries entries;
    for (const auto& item : items) {
      Value& value = entries.emplace_back(std::invoke(span_of, item), Value()).second;
      if constexpr (std::is_assignable_v<Value&, decltype(item)>) {
        value = item;
      } else if constexpr (std::is_pointer_v<Value>) {
        value = &item;
      }
    }
    return Places(std::move(entries));
  }

  // The first value at exactly that place, or null.
  const Value* at(Span span) const {
    const auto found = from(span);
    return found != entries_.end() && found->first == span ? &found->second : nullptr;
  }

  auto within(Span span) const {
    return std::ranges::subrange(from({span.file, span.begin, span.begin}), from({span.file, span.end, UINT32_MAX})) |
           std::views::filter([span](const auto& entry) { return span.contains(entry.first); }) | std::views::values;
  }

  bool any_within(Span span) const { return !within(span).empty(); }

  bool any_around(Span span) const {
    const auto earlier = static_cast<std::size_t>(from({span.file, span.begin, UINT32_MAX}) - entries_.begin());
    return earlier > 0 && farthest_[earlier - 1].contains(span);
  }

 private:
  static auto key_of(Span span) { return std::tuple(span.file, span.begin, span.end); }

  auto from(Span span) const {
    return std::ranges::lower_bound(entries_, key_of(span), {}, [](const auto& entry) { return key_of(entry.first); });
  }

  Entries entries_;
  std::vector<Span> farthest_;  // for each entry, the span that ends last among it and earlier ones in its file
};

}  // namespace dtplan
