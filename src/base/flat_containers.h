#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <string>

// Use these for collections with an entry for each file or table. They miss the processor's cache less often than the
// standard containers. Adding an entry may move the others, so keep no pointers to them.
namespace dtplan {

template <typename Key, typename Value, typename Hash = boost::hash<Key>>
using FlatMap = boost::unordered_flat_map<Key, Value, Hash>;

template <typename Key>
using FlatSet = boost::unordered_flat_set<Key>;

// A vector that allocates nothing until it has more than `Few` items.
template <typename Item, std::size_t Few>
using ShortList = boost::container::small_vector<Item, Few>;

// Most names belong to only one object, so each list has room for one item without allocating.
template <typename Value>
using ListsByName = FlatMap<std::string, ShortList<Value, 1>>;

}  // namespace dtplan
