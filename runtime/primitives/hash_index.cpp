#include "runtime/primitives/hash_index.h"

#include <algorithm>
#include <bit>
#include <utility>

#include <unistd.h>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {
namespace {

constexpr std::uint32_t kGroupSize = 8;
constexpr std::uint64_t kMaxSlots = std::uint64_t{1} << 31;
// Set in every hash, and so in each used slot.
constexpr std::uint32_t kUsedBit = std::uint32_t{1} << 31;
constexpr std::uint32_t kEmptySlot = 0;
constexpr std::uint32_t kRemovedSlot = 1;

// An index without a seed is crowded if a new entry would have to pass more groups than this, or
// more entries that look like it. By chance, neither happens with less than millions of entries.
constexpr std::uint32_t kMaxGroupsPassed = 48;
constexpr std::uint32_t kMaxAlikePassed = 15;

using SlotGroup __attribute__((ext_vector_type(kGroupSize), aligned(4))) = std::int32_t;

// One bit for each slot of a group that passed a comparison.
template <class Results>
std::uint32_t lanesOf(const Results& results) {
  using Flags __attribute__((ext_vector_type(kGroupSize))) = bool;
  return __builtin_bit_cast(std::uint8_t, __builtin_convertvector(results, Flags));
}

// A removed entry has a smaller number in place of its hash. At each end of a run of such entries,
// that is the length of the run.
constexpr bool isHole(std::uint32_t hash) { return hash < kUsedBit; }
constexpr std::uint32_t holesAt(std::uint32_t hash) { return isHole(hash) ? hash : 0; }

constexpr std::uint64_t entriesThatFit(std::uint64_t slots) { return slots - slots / 4; }

// This header is followed by a power of two of slots, and then by the hash of each entry, so that
// growing never calls the program's `hash`. A slot holds a position, and above that the bits of the
// hash that did not choose its group: most wrong entries are passed over without a look at them. A
// search compares a whole group at once, and goes on to the next only if none of its slots is
// empty.
struct IndexTable {
  std::uint64_t seed;
  std::uint32_t mask;
  std::uint32_t used;

  std::uint32_t* slots() { return reinterpret_cast<std::uint32_t*>(this + 1); }
  std::uint32_t* hashes() { return slots() + mask + 1; }
  bool isFull() const { return used == entriesThatFit(mask + std::uint64_t{1}); }
  std::uint32_t groupAround(std::uint32_t at) const { return at & mask & -kGroupSize; }
  const SlotGroup& group(std::uint32_t at) { return *reinterpret_cast<SlotGroup*>(slots() + at); }
  bool hasEmptySlot(std::uint32_t at) { return lanesOf(group(at) == kEmptySlot) != 0; }

  // One bit for each slot of a group whose entry may have this hash.
  std::uint32_t alikeIn(std::uint32_t at, std::uint32_t hash) {
    const std::int32_t tagBits = ~mask;
    return lanesOf((group(at) & tagBits) == static_cast<std::int32_t>(hash & tagBits));
  }

  // An integer is its own hash, so every bit must come to count in every other.
  std::uint32_t scramble(std::uint64_t hash) const {
    const auto product =
        static_cast<__uint128_t>(hash ^ seed ^ 0x243F6A8885A308D3) * 0x9E3779B97F4A7C15;
    const auto folded = static_cast<std::uint64_t>(product ^ product >> 64);
    return folded * 0xD6E8FEB86659FD93 >> 32 | kUsedBit;
  }

  // Passes over the first `skipped` slots of the first group. Keys can be chosen to fill a long row
  // of groups without colliding, so it stops where no entry could have got to.
  std::int64_t search(std::uint32_t hash, std::uint32_t at, std::uint32_t skipped) {
    for (std::uint32_t passed = 0;; at = groupAround(at + kGroupSize), skipped = 0) {
      if (const std::uint32_t lanes = alikeIn(at, hash) >> skipped << skipped) {
        at += std::countr_zero(lanes);
        return std::int64_t{at} << 32 | (slots()[at] & mask);
      }
      if (hasEmptySlot(at) || (++passed > kMaxGroupsPassed && seed == 0)) return -1;
    }
  }

  std::int64_t searchPast(std::uint32_t hash, std::uint32_t at) {
    return search(hash, groupAround(at), at % kGroupSize + 1);
  }

  // Returns false, and does nothing, if the index is crowded.
  bool link(std::uint32_t hash, std::uint32_t position) {
    std::uint32_t at = groupAround(hash);
    for (std::uint32_t passed = 0, alike = 0; lanesOf(group(at) >= 0) == 0;) {
      if (const std::uint32_t lanes = alikeIn(at, hash)) alike += std::popcount(lanes);
      if ((++passed > kMaxGroupsPassed || alike > kMaxAlikePassed) && seed == 0) return false;
      at = groupAround(at + kGroupSize);
    }
    at += std::countr_zero(lanesOf(group(at) >= 0));
    slots()[at] = (hash & ~mask) | position;
    if (seed != 0) moveBehindAlike(hash, at);
    return true;
  }

  // Keeps entries with the same hash in the order of their positions. The calls of a program's `eq`
  // then do not depend on the seed, and so are the same on both engines.
  [[gnu::cold]] void moveBehindAlike(std::uint32_t hash, std::uint32_t at) {
    for (auto cursor = searchPast(hash, at); cursor >= 0; cursor = searchPast(hash, cursor >> 32)) {
      if (hashes()[cursor & UINT32_MAX] != hash) continue;
      std::swap(slots()[at], slots()[cursor >> 32]);
      at = cursor >> 32;
    }
  }

  void unlink(std::uint32_t hash, std::uint32_t position) {
    const std::int32_t slot = (hash & ~mask) | position;
    std::uint32_t at = groupAround(hash);
    while (lanesOf(group(at) == slot) == 0) at = groupAround(at + kGroupSize);
    slots()[at + std::countr_zero(lanesOf(group(at) == slot))] =
        hasEmptySlot(at) ? kEmptySlot : kRemovedSlot;
  }
};

IndexTable& tableOf(const Array* index) {
  return *elementsOf<IndexTable>(const_cast<Array*>(index));
}

// Replaces the index by one with the given entries and room for at least one more. Returns false if
// that is crowded.
bool rebuildIndex(Array*& index, std::uint64_t seed, std::span<const std::uint32_t> hashes) {
  std::uint64_t slots = kGroupSize;
  while (entriesThatFit(slots) <= hashes.size()) slots *= 2;
  if (slots > kMaxSlots) sprout_out_of_memory();
  const std::int64_t words =
      sizeof(IndexTable) / sizeof(std::uint32_t) + slots + entriesThatFit(slots);
  Array* rebuilt = sprout_array_repeat(&kPlain<std::uint32_t>, &kEmptySlot, words, Site{});
  IndexTable& table = tableOf(rebuilt);
  table = {seed, static_cast<std::uint32_t>(slots - 1), static_cast<std::uint32_t>(hashes.size())};
  std::ranges::copy(hashes, table.hashes());
  releasePlain(index);
  index = rebuilt;

  constexpr std::uint32_t kLookAhead = 16;
  for (std::uint32_t position = 0; position < table.used; ++position) {
    if (position + kLookAhead < table.used) {
      __builtin_prefetch(table.slots() + (table.hashes()[position + kLookAhead] & table.mask));
    }
    const std::uint32_t hash = table.hashes()[position];
    if (!isHole(hash) && !table.link(hash, position)) return false;
  }
  return true;
}

IndexTable& unsharedTable(Array*& index) {
  if (index->count != 1) index = sprout_array_unshare(index, &kPlain<std::uint32_t>);
  return tableOf(index);
}

}  // namespace

std::int64_t sprout_index_find(const Array* index, std::uint64_t hash) {
  if (index->length == 0) return -1;
  IndexTable& table = tableOf(index);
  const std::uint32_t scrambled = table.scramble(hash);
  return table.search(scrambled, table.groupAround(scrambled), 0);
}

std::int64_t sprout_index_find_next(const Array* index, std::uint64_t hash, std::int64_t cursor) {
  IndexTable& table = tableOf(index);
  return table.searchPast(table.scramble(hash), cursor >> 32);
}

bool sprout_index_add(Array** index, std::uint64_t hash) {
  bool isLinked = true;
  if ((*index)->length == 0) {
    rebuildIndex(*index, 0, {});
  } else if (IndexTable& table = tableOf(*index); table.isFull()) {
    isLinked = rebuildIndex(*index, table.seed, {table.hashes(), table.used});
  }
  IndexTable& table = unsharedTable(*index);
  const std::uint32_t position = table.used++;
  const std::uint32_t scrambled = table.hashes()[position] = table.scramble(hash);
  return isLinked && table.link(scrambled, position);
}

void sprout_index_remove(Array** index, std::int64_t position) {
  IndexTable& table = unsharedTable(*index);
  std::uint32_t* hash = table.hashes() + position;
  table.unlink(std::exchange(*hash, 0), position);
  const std::uint32_t before = position > 0 ? holesAt(hash[-1]) : 0;
  const std::uint32_t after = position + 1 < table.used ? holesAt(hash[1]) : 0;
  *(hash - before) = *(hash + after) = before + 1 + after;
}

bool sprout_index_has(const Array* index, std::int64_t position) {
  return !isHole(tableOf(index).hashes()[position]);
}

std::int64_t sprout_index_start(const Array* index) { return holesAt(tableOf(index).hashes()[0]); }

std::int64_t sprout_index_stop(const Array* index) {
  IndexTable& table = tableOf(index);
  return table.used - holesAt(table.hashes()[table.used - 1]);
}

bool sprout_index_compact(Array** index) {
  IndexTable& table = unsharedTable(*index);
  std::uint32_t* end = std::remove_if(table.hashes(), table.hashes() + table.used, isHole);
  return rebuildIndex(*index, table.seed, {table.hashes(), end});
}

void sprout_index_reseed(Array** index) {
  IndexTable& table = unsharedTable(*index);
  // If the system has no randomness to give, the address is still hard to guess.
  table.seed = reinterpret_cast<std::uintptr_t>(&table);
  getentropy(&table.seed, sizeof table.seed);
  table.seed |= 1;
  std::fill(table.slots(), table.hashes(), kEmptySlot);
}

void sprout_index_rehash(Array** index, std::int64_t position, std::uint64_t hash) {
  IndexTable& table = unsharedTable(*index);
  table.hashes()[position] = table.scramble(hash);
  table.link(table.hashes()[position], position);
}

}  // namespace sprout::runtime
