#pragma once

// The part of Map and Set that is the same at every type: an index from hashes to positions in the
// array of entries, which is in insertion order. It is a [u32] that only these functions look into,
// and starts as `[]`. A removed entry keeps its position until the index is compacted.
//
// A search gives a *cursor* at an entry whose hash is very probably the one wanted, or -1. The low
// 32 bits of a cursor are the entry's position.

#include <cstdint>

#include "runtime/memory/array.h"

namespace sprout::runtime {

extern "C" {

std::int64_t sprout_index_find(const Array* index, std::uint64_t hash);
std::int64_t sprout_index_find_next(const Array* index, std::uint64_t hash, std::int64_t cursor);
// The entry gets the next position.
void sprout_index_add(Array** index, std::uint64_t hash);
void sprout_index_remove(Array** index, std::int64_t position);
// False for a removed entry.
bool sprout_index_has(const Array* index, std::int64_t position);
// Renumbers the entries that remain, in order.
void sprout_index_compact(Array** index);
}

}  // namespace sprout::runtime
