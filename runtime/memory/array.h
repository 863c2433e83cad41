#pragma once

// Arrays and Strings, whose layout is in abi/abi.h. Engines read, write and push inline when
// `count` is 1 and there is room, and call the functions here otherwise. Arrays share their
// elements as parts.h describes.

#include <cstddef>
#include <cstdint>

#include "runtime/memory/heap.h"
#include "runtime/process/failure.h"

namespace sprout::runtime {

// A function that takes a mutable array consumes that reference and returns the one to store in its
// place, which is unshared. Const arrays are borrowed. Callers have checked all positions.
extern "C" {

// The value of `[]` at every type: a static object, so each use retains it.
extern Array sprout_empty_array;

// Unshared, with length 0. A capacity below 0 counts as 0.
Array* sprout_array_new(const ElementType* type, std::int64_t capacity);
// `count` copies of the borrowed value. Panics with `negative length`.
Array* sprout_array_repeat(const ElementType* type, const void* value, std::int64_t count,
                           Site site);
Array* sprout_array_append_range(Array* array, const ElementType* type, const Array* source,
                                 std::int64_t start, std::int64_t end);
// Those between shift by one. From or to the end, this takes time only for the shorter side.
Array* sprout_array_move_element(Array* array, const ElementType* type, std::int64_t from,
                                 std::int64_t to);

// Callers of these three may also use the C convention.
[[gnu::cold, clang::preserve_most]] Array* sprout_array_unshare(Array* array,
                                                                const ElementType* type);
// May leave out the elements from `length` on.
[[gnu::cold, clang::preserve_most]] Array* sprout_array_unshare_start(Array* array,
                                                                      const ElementType* type,
                                                                      std::int64_t length);
// Makes room for `more` elements, in amortised constant time for each.
[[clang::preserve_most]] Array* sprout_array_reserve(Array* array, const ElementType* type,
                                                     std::int64_t more);

// `freeArray`, out of line.
void sprout_array_free(Array* array);
}

// A new array with copies of those elements.
Array* copyOfRange(const Array* source, const ElementType& type, std::int64_t start,
                   std::int64_t end);

// Frees the storage, once the last reference is gone and the elements have been dropped.
inline void freeArray(Array* array) {
  if (array->smallSize == 0) return sprout_free_large(array);
  __builtin_assume(array->smallSize <= kMaxSmallSize);
  deallocate(array, array->smallSize);
}

}  // namespace sprout::runtime
