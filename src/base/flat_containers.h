#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <string>

// For what there is one of for each file or table. That outgrows the processor's cache, and then each pointer that the
// standard containers follow is a wait. Adding an entry moves the others.
namespace dtplan {

template <typename Key, typename Value, typename Hash = boost::hash<Key>>
using FlatMap = boost::unordered_flat_map<Key, Value, Hash>;

template <typename Key>
using FlatSet = boost::unordered_flat_set<Key>;

// Holds its first few items in itself.
template <typename Item, std::size_t Few>
using ShortList = boost::container::small_vector<Item, Few>;

// Most names have one bearer.
template <typename Value>
using ListsByName = FlatMap<std::string, ShortList<Value, 1>>;

}  // namespace dtplan
