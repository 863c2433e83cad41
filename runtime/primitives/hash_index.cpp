#include "runtime/primitives/hash_index.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {
namespace {

constexpr std::uint32_t kEmptySlot = 0;
constexpr std::uint32_t kRemovedSlot = UINT32_MAX;
constexpr std::uint32_t kRemovedHash = 0;
constexpr std::uint64_t kMinSlots = 16;
constexpr std::uint64_t kMaxSlots = std::uint64_t{1} << 31;

// This header is followed by a power of two of slots, probed linearly and at most half used, and
// then by the hash of each entry, so that growing never calls the program's `hash`. A slot holds
// the position plus one, and above that the bits of the hash that did not choose the slot: most
// wrong entries are passed over without a look at them.
struct IndexTable {
  std::uint32_t mask;
  std::uint32_t used;

  std::uint32_t* slots() { return reinterpret_cast<std::uint32_t*>(this + 1); }
  std::uint32_t* hashes() { return slots() + mask + 1; }
  bool isFull() const { return used > mask / 2; }

  std::int64_t search(std::uint32_t hash, std::uint32_t at) {
    for (;; ++at) {
      at &= mask;
      const std::uint32_t slot = slots()[at];
      if (slot == kEmptySlot) return -1;
      if ((slot ^ hash) <= mask && slot != kRemovedSlot) {
        return std::int64_t{at} << 32 | ((slot & mask) - 1);
      }
    }
  }

  void link(std::uint32_t hash, std::uint32_t position) {
    std::uint32_t at = hash & mask;
    while (slots()[at] != kEmptySlot && slots()[at] != kRemovedSlot) at = (at + 1) & mask;
    slots()[at] = (hash & ~mask) | (position + 1);
  }
};

IndexTable& tableOf(const Array* index) {
  return *elementsOf<IndexTable>(const_cast<Array*>(index));
}

// An integer is its own hash, so every bit must come to count in every other.
std::uint32_t scramble(std::uint64_t hash) {
  const auto product = static_cast<__uint128_t>(hash ^ 0x243F6A8885A308D3) * 0x9E3779B97F4A7C15;
  const auto folded = static_cast<std::uint64_t>(product ^ product >> 64);
  return std::max<std::uint32_t>(folded * 0xD6E8FEB86659FD93 >> 32, kRemovedHash + 1);
}

// Replaces the index by one with the given entries and room for at least one more.
void rebuildIndex(Array*& index, std::span<const std::uint32_t> hashes) {
  const std::uint64_t slots = std::max(kMinSlots, std::bit_ceil(2 * hashes.size() + 2));
  if (slots > kMaxSlots) sprout_out_of_memory();
  const std::int64_t words = sizeof(IndexTable) / sizeof(std::uint32_t) + slots + slots / 2;
  Array* rebuilt = sprout_array_repeat(&kPlain<std::uint32_t>, &kEmptySlot, words, Site{});
  IndexTable& table = tableOf(rebuilt);
  table = {static_cast<std::uint32_t>(slots - 1), static_cast<std::uint32_t>(hashes.size())};
  std::ranges::copy(hashes, table.hashes());
  releasePlain(index);
  index = rebuilt;

  constexpr std::uint32_t kLookAhead = 16;
  for (std::uint32_t position = 0; position < table.used; ++position) {
    if (position + kLookAhead < table.used) {
      __builtin_prefetch(table.slots() + (table.hashes()[position + kLookAhead] & table.mask));
    }
    if (table.hashes()[position] != kRemovedHash) table.link(table.hashes()[position], position);
  }
}

IndexTable& unsharedTable(Array*& index) {
  if (index->count != 1) index = sprout_array_unshare(index, &kPlain<std::uint32_t>);
  return tableOf(index);
}

}  // namespace

std::int64_t sprout_index_find(const Array* index, std::uint64_t hash) {
  if (index->length == 0) return -1;
  const std::uint32_t scrambled = scramble(hash);
  return tableOf(index).search(scrambled, scrambled);
}

std::int64_t sprout_index_find_next(const Array* index, std::uint64_t hash, std::int64_t cursor) {
  return tableOf(index).search(scramble(hash), (cursor >> 32) + 1);
}

void sprout_index_add(Array** index, std::uint64_t hash) {
  if ((*index)->length == 0) {
    rebuildIndex(*index, {});
  } else if (IndexTable& table = tableOf(*index); table.isFull()) {
    rebuildIndex(*index, {table.hashes(), table.used});
  }
  IndexTable& table = unsharedTable(*index);
  const std::uint32_t position = table.used++;
  table.hashes()[position] = scramble(hash);
  table.link(scramble(hash), position);
}

void sprout_index_remove(Array** index, std::int64_t position) {
  IndexTable& table = unsharedTable(*index);
  std::uint32_t at = std::exchange(table.hashes()[position], kRemovedHash) & table.mask;
  while ((table.slots()[at] & table.mask) != position + 1) at = (at + 1) & table.mask;
  table.slots()[at] = kRemovedSlot;
}

bool sprout_index_has(const Array* index, std::int64_t position) {
  return tableOf(index).hashes()[position] != kRemovedHash;
}

void sprout_index_compact(Array** index) {
  IndexTable& table = unsharedTable(*index);
  std::uint32_t* end = std::remove(table.hashes(), table.hashes() + table.used, kRemovedHash);
  rebuildIndex(*index, {table.hashes(), end});
}

}  // namespace sprout::runtime
