#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <string>

// For tables with an entry for each file or object. They outgrow the processor's cache, where each pointer that the
// standard containers follow is a wait. Adding an entry moves the others.
namespace dtplan {

template <typename Key, typename Value, typename Hash = boost::hash<Key>>
using FlatMap = boost::unordered_flat_map<Key, Value, Hash>;

template <typename Key>
using FlatSet = boost::unordered_flat_set<Key>;

// Most names have one bearer.
template <typename Value>
using ListsByName = FlatMap<std::string, boost::container::small_vector<Value, 1>>;

}  // namespace dtplan
