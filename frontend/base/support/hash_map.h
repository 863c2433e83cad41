#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "frontend/base/support/large_pages.h"

namespace sprout {

constexpr std::uint64_t mixHash(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t product = (seed ^ value) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 32);
}

// Open addressing needs well-mixed low bits, which std::hash does not give ids and pointers.
// A key type may also have a member `hash()`.
struct Hasher {
  template <class Key>
  std::size_t operator()(const Key& key) const {
    if constexpr (requires { key.hash(); }) {
      return key.hash();
    } else if constexpr (requires { key.first, key.second; }) {
      return mixHash((*this)(key.first), (*this)(key.second) << 1);
    } else {
      return mixHash(1, std::hash<Key>{}(key));
    }
  }
};

// Inserting moves the entries, and their order is arbitrary: never let it reach the output.
template <class Key, class Value>
using HashMap =
    tsl::robin_map<Key, Value, Hasher, std::equal_to<Key>, TableAllocator<std::pair<Key, Value>>>;
template <class Key>
using HashSet = tsl::robin_set<Key, Hasher, std::equal_to<Key>, TableAllocator<Key>>;

}  // namespace sprout
