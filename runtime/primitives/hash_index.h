#pragma once

// The part of Map and Set that is the same at every type: an index from hashes to positions in the
// array of entries, which is in insertion order. It is a [u32] that only these functions look into,
// and starts as `[]`. A removed entry keeps its position until the index is compacted.
//
// A search gives a *cursor* at an entry whose hash is very probably the one wanted, or -1. The low
// 32 bits of a cursor are the entry's position.
//
// The first word of an index is the seed that its keys must be hashed with. It starts as 0, so that
// runs repeat exactly. When keys collide far more than chance explains, the index reports that it
// is *crowded*. Before any other use, the map must then give it a random seed, and a new hash for
// each entry. An index that has a seed is never crowded.

#include <cstdint>

#include "runtime/memory/array.h"

namespace sprout::runtime {

extern "C" {

std::int64_t sprout_index_find(const Array* index, std::uint64_t hash);
std::int64_t sprout_index_find_next(const Array* index, std::uint64_t hash, std::int64_t cursor);
// The entry gets the next position. Returns false if the index is crowded.
bool sprout_index_add(Array** index, std::uint64_t hash);
void sprout_index_remove(Array** index, std::int64_t position);
// False for a removed entry.
bool sprout_index_has(const Array* index, std::int64_t position);
// The position of the first entry that has not been removed, and that after the last. Some must
// remain.
std::int64_t sprout_index_start(const Array* index);
std::int64_t sprout_index_stop(const Array* index);
// Renumbers the entries that remain, in order. Returns false if the index is crowded.
bool sprout_index_compact(Array** index);

// Picks a random seed. No entry can be found until it has been rehashed.
void sprout_index_reseed(Array** index);
void sprout_index_rehash(Array** index, std::int64_t position, std::uint64_t hash);
}

}  // namespace sprout::runtime
