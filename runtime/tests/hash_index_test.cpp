#include "runtime/primitives/hash_index.h"

#include <algorithm>
#include <functional>
#include <random>

#include "runtime/tests/owned.h"

namespace sprout::runtime {
namespace {

using HashIndex = CheckedHeapTest;

// Does what Map does. A removed key is -1.
struct IndexedKeys {
  std::function<std::uint64_t(std::int64_t)> hash;
  Owned index{emptyArray()};
  std::vector<std::int64_t> keys;
  int reseeds = 0;

  // The positions whose keys a search for this one would compare, if it found none equal.
  std::vector<std::int64_t> candidates(std::int64_t key) const {
    std::vector<std::int64_t> positions;
    for (std::int64_t cursor = sprout_index_find(index, hash(key)); cursor >= 0;
         cursor = sprout_index_find_next(index, hash(key), cursor)) {
      positions.push_back(cursor & UINT32_MAX);
    }
    return positions;
  }

  std::int64_t find(std::int64_t key) const {
    for (const std::int64_t position : candidates(key)) {
      if (keys.at(position) == key) return position;
    }
    return -1;
  }

  void add(std::int64_t key) {
    keys.push_back(key);
    if (!sprout_index_add(index.place(), hash(key))) reseed();
  }

  void remove(std::int64_t position) {
    sprout_index_remove(index.place(), position);
    keys[position] = -1;
  }

  void compact() {
    std::erase(keys, -1);
    if (!sprout_index_compact(index.place())) reseed();
  }

  void reseed() {
    ++reseeds;
    sprout_index_reseed(index.place());
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (keys[at] != -1) sprout_index_rehash(index.place(), at, hash(keys[at]));
    }
  }
};

TEST_F(HashIndex, FindsWhatALinearSearchFinds) {
  for (const std::int64_t distinctHashes : {1, 7, 1000}) {
    std::mt19937 random(2);
    IndexedKeys table{[=](std::int64_t key) { return key % distinctHashes; }};
    for (int step = 1; step < 3000; ++step) {
      const std::int64_t key = random() % 200;
      const std::int64_t found = table.find(key);
      const auto expected = std::ranges::find(table.keys, key);
      ASSERT_EQ(found, expected == table.keys.end() ? -1 : expected - table.keys.begin());
      const IndexedKeys copy = table;
      if (found < 0) {
        table.add(key);
      } else {
        table.remove(found);
        ASSERT_FALSE(sprout_index_has(table.index, found));
      }
      ASSERT_EQ(copy.find(key), found);
      if (step % 700 == 0) table.compact();
    }
    EXPECT_LE(table.reseeds, 1);
  }
}

TEST_F(HashIndex, NeedsNoSeedForOrdinaryKeys) {
  for (const int shift : {0, 16, 32}) {
    IndexedKeys table{[=](std::int64_t key) { return key << shift; }};
    for (std::int64_t key = 0; key < 50'000; ++key) table.add(key);
    EXPECT_EQ(table.reseeds, 0);
  }
}

// The hash that an index without a seed stores for a key: it follows 4 words and 8 slots.
std::uint32_t storedHashOf(std::int64_t key) {
  IndexedKeys table{std::identity()};
  table.add(key);
  return spanOf<std::uint32_t>(table.index)[4 + 8];
}

TEST_F(HashIndex, SpreadsKeysThatWereChosenForOneGroup) {
  IndexedKeys table{std::identity()};
  for (std::int64_t key = 0; table.keys.size() < 500; ++key) {
    if (storedHashOf(key) % 1024 < 8) table.add(key);
  }
  EXPECT_EQ(table.reseeds, 1);
  for (std::int64_t at = 0; at < 500; ++at) ASSERT_EQ(table.find(table.keys[at]), at);
}

TEST_F(HashIndex, OffersEqualHashesInOrderWhateverItsSeed) {
  std::mt19937 random(3);
  IndexedKeys table{[](std::int64_t key) { return key % 3; }};
  for (std::int64_t key = 0; key < 90; ++key) table.add(key);
  ASSERT_EQ(table.reseeds, 1);
  for (int step = 0; step < 500; ++step) {
    const std::int64_t key = random() % 90;
    table.remove(table.find(key));
    table.add(key);
    ASSERT_TRUE(std::ranges::is_sorted(table.candidates(key)));
  }
}

}  // namespace
}  // namespace sprout::runtime
