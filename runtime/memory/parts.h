#pragma once

// A *part*, such as `xs[a..b]`, is a header whose elements lie in another array, its *source*. The
// source lists its parts, and all of them are *linked*: their counts have `kLinked` set, so that an
// engine asks the runtime before it writes one, and tells it when the last reference goes.
//
// Copying is put off until one side is written or the source dies, and then the smaller side is
// copied. So sharing never costs more time than copying each part at once would have, and a source
// that has died stays only while its parts add up to a quarter of it.
//
// A part's header never moves, but its elements may, whenever *any* array is written or released.
// The address of a borrowed element is therefore good only until then. Taking a part moves nothing.
//
// While tasks run, links change only under the heap's lock, and no elements move: a write copies
// its own array unless that has the storage to itself, and a source that has died shrinks only
// later.

#include <cstddef>
#include <cstdint>

#include "runtime/abi/abi.h"
#include "runtime/memory/heap.h"

namespace sprout::runtime {

// Copying what fits in a cell is as quick as linking it. The heap's checking modes, which raise the
// floor, share nearly every part, so that small programs test the sharing too.
inline bool isWorthSharing(std::size_t bytes) {
  return bytes > (sprout_list_floor == 0 ? kMaxSmallSize - sizeof(Array) : kSizeStep);
}

extern "C" {

// The elements from `start` to `end`, in constant time: a few are copied, and more are shared.
Array* sprout_array_part(const Array* source, const ElementType* type, std::int64_t start,
                         std::int64_t end);

// For an array whose count has just dropped to `kLinked`.
[[clang::preserve_most]] void sprout_array_unlink(Array* array);
}

// Takes the only reference to a linked array. Gives an unlinked one with the same elements, or does
// nothing and gives null if copying the array would be less work.
Array* takeOverStorage(Array* array);

// Drops the elements of an array that has no reference left, and frees it.
void destroyArray(Array* array, const ElementType& type);

// For the sources that have died or lost parts while tasks ran.
void shrinkPostponedSources();

// Gives up a reference that was not the last, or is to a linked array. Gives true if other threads
// have meanwhile given up the rest, so that the caller must free the array.
inline bool releaseShared(Array* array) {
  const std::uint32_t count = addToCount(array->count, -1);
  if (count == kLinked) [[unlikely]] {
    sprout_array_unlink(array);
  }
  return kHasThreads && count == 0;
}

}  // namespace sprout::runtime
