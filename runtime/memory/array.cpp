#include "runtime/memory/array.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/memory/elements.h"
#include "runtime/memory/heap_control.h"
#include "runtime/memory/parts.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/copy_report.h"
#include "runtime/process/short_bytes.h"

namespace sprout::runtime {

Array sprout_empty_array = {.count = kStaticCount, .elements = &sprout_empty_array + 1};

namespace {

// More than any machine has, and far enough from overflow for the sums below.
constexpr std::size_t kMaxArrayBytes = std::size_t{1} << 56;

// Shifting no more than this is quicker than finding out whether the other side is shorter.
constexpr std::size_t kMaxShiftedBytes = 256;

std::size_t bytesFor(const ElementType& type, std::int64_t capacity) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(static_cast<std::size_t>(capacity), type.size, &bytes) ||
      bytes > kMaxArrayBytes) {
    sprout_out_of_memory();
  }
  return alignUp(elementsOffset(type.alignment) + bytes, kSizeStep);
}

// The capacity of an array of `bytes` bytes that was sized for `wanted` elements.
std::int64_t capacityIn(std::size_t bytes, const ElementType& type, std::int64_t wanted) {
  if (type.size == 0) return INT64_MAX;
  return type.size == 1 ? bytes - sizeof(Array) : wanted;
}

Array* emptyArrayIn(void* storage, std::size_t bytes, const ElementType& type,
                    std::int64_t capacity) {
  auto* array = static_cast<Array*>(storage);
  *array = {.count = 1,
            .smallSize = static_cast<std::uint16_t>(isSmall(bytes, type.alignment) ? bytes : 0),
            .length = 0,
            .capacity = capacityIn(bytes, type, capacity),
            .elements = static_cast<char*>(storage) + elementsOffset(type.alignment)};
  return array;
}

[[gnu::always_inline]] inline Array* newArray(const ElementType& type, std::int64_t capacity) {
  const std::size_t bytes = bytesFor(type, capacity);
  return emptyArrayIn(allocate(bytes, type.alignment), bytes, type, capacity);
}

void retainElements(const ElementType& type, char* first, std::int64_t count) {
  if (type.retain != nullptr && count > 0) type.retain(&type, first, count);
}

// A new array with room for `capacity` elements, which starts with copies of some of the source's.
[[gnu::always_inline]] inline Array* copyWithRoom(const Array* source, const ElementType& type,
                                                  std::int64_t start, std::int64_t count,
                                                  std::int64_t capacity) {
  const ElementType layout = type;  // Unlike the original, this need not be read after each store.
  Array* copy = newArray(layout, capacity);
  copy->length = count;
  char* to = elementAt(copy, layout, 0);
  copyBytes(to, elementAt(source, layout, start), count * layout.size);
  retainElements(type, to, count);
  return copy;
}

// Gives an array of its own with at least the first `length` elements, and leaves a copy room for
// `capacity`.
Array* unshared(Array* array, const ElementType& type, std::int64_t length, std::int64_t capacity) {
  if (array->count == (kLinked | 1)) {
    if (Array* own = takeOverStorage(array)) return own;
  }
  if (countCopy != nullptr) countCopy(length * type.size);
  Array* copy = copyWithRoom(array, type, 0, length, capacity);
  if (releaseShared(array)) destroyArray(array, type);
  return copy;
}

// Moves all elements by `steps`, within the storage.
void slide(Array* array, const ElementType& type, std::int64_t steps) {
  std::memmove(elementAt(array, type, steps), array->elements, array->length * type.size);
  shiftStart(array, type, steps);
  array->capacity -= steps;
}

Array* growUnshared(Array* array, const ElementType& type, std::int64_t capacity) {
  const std::size_t used = array->length * type.size;
  const std::size_t bytes = bytesFor(type, capacity);
  if (array->smallSize == 0 && !isSmall(bytes, type.alignment)) {
    const std::size_t kept = elementsOffset(type.alignment) + used;
    array = static_cast<Array*>(growLarge(array, kept, bytes, type.alignment));
    array->capacity = capacityIn(bytes, type, capacity);
    array->elements = reinterpret_cast<char*>(array) + elementsOffset(type.alignment);
    return array;
  }
  Array* grown = newArray(type, capacity);
  copyBytes(elementAt(grown, type, 0), elementAt(array, type, 0), used);
  grown->length = array->length;
  freeArray(array);
  return grown;
}

// Short arrays skip the first doublings. Text takes up 64, 128 and 256 bytes with its header.
std::int64_t nextCapacity(const ElementType& type, std::int64_t capacity) {
  if (type.size == 1 && capacity == 0) return 0;
  if (type.size == 1 && capacity + sizeof(Array) < kMaxSmallSize) {
    return std::bit_ceil(capacity + sizeof(Array) + 1) - sizeof(Array);
  }
  return std::max<std::int64_t>(2 * capacity, type.size <= 56 ? 4 : 1);
}

Array* makeRoom(Array* array, const ElementType& type, std::int64_t more) {
  const auto hasRoom = [&] { return more <= array->capacity - array->length; };
  if (array->count == 1 && hasRoom()) return array;
  std::int64_t needed = 0;
  if (__builtin_add_overflow(array->length, std::max<std::int64_t>(more, 0), &needed)) {
    sprout_out_of_memory();
  }
  if (array->count != 1) {
    array = unshared(array, type, array->length,
                     std::max(needed, more == 1 ? nextCapacity(type, 0) : 0));
    if (hasRoom()) return array;
  }
  if (array->isDisplaced) {
    // A slide must gain enough room to pay for itself.
    const std::int64_t gained = roomInFront(array, type);
    slide(array, type, -gained);
    if (gained >= array->length / 2 && hasRoom()) return array;
  }
  return growUnshared(array, type, std::max(needed, nextCapacity(type, array->capacity)));
}

// Makes room before the first element, in amortised constant time.
Array* makeRoomInFront(Array* array, const ElementType& type) {
  if (array->isDisplaced) return array;
  array = makeRoom(array, type, array->length / 2);
  slide(array, type, (array->capacity - array->length + 1) / 2);
  return array;
}

// Takes out the element at `from` and puts it at `to`. Those between shift by one.
void rotateBetween(Array* array, const ElementType& type, std::int64_t from, std::int64_t to) {
  const std::size_t size = type.size;
  auto* held = static_cast<char*>(__builtin_alloca(size));
  char* source = elementAt(array, type, from);
  char* target = elementAt(array, type, to);
  copyBytes(held, source, size);
  if (from < to) {
    std::memmove(source, source + size, target - source);
  } else {
    std::memmove(target + size, target, source - target);
  }
  copyBytes(target, held, size);
}

Array* moveFirstToEnd(Array* array, const ElementType& type) {
  array = makeRoom(array, type, 1);
  copyBytes(elementAt(array, type, array->length), elementAt(array, type, 0), type.size);
  shiftStart(array, type, 1);
  --array->capacity;
  return array;
}

Array* moveLastToFront(Array* array, const ElementType& type) {
  array = makeRoomInFront(array, type);
  shiftStart(array, type, -1);
  ++array->capacity;
  copyBytes(elementAt(array, type, 0), elementAt(array, type, array->length), type.size);
  return array;
}

// Words are stored one by one. Otherwise this doubles what has been written, up to a piece that
// stays in the cache.
void fillWithCopies(char* __restrict first, std::size_t total, const void* value,
                    std::size_t size) {
  if (size == sizeof(std::uint64_t)) {
    for (std::size_t at = 0; at < total; at += size)
      std::memcpy(first + at, value, sizeof(std::uint64_t));
    return;
  }
  std::memcpy(first, value, size);
  std::size_t piece = size;
  for (std::size_t done = size; done < total;) {
    const std::size_t step = std::min(piece, total - done);
    copyBytes(first + done, first, step);
    done += step;
    if (piece < 8192) piece = done;
  }
}

}  // namespace

Array* sprout_array_new(const ElementType* type, std::int64_t capacity) {
  return newArray(*type, std::max<std::int64_t>(capacity, 0));
}

Array* sprout_array_repeat(const ElementType* type, const void* value, std::int64_t count,
                           Site site) {
  if (count < 0) sprout_panic_negative_length(site);
  const std::size_t bytes = bytesFor(*type, count);
  const std::size_t total = count * type->size;
  const auto* valueBytes = static_cast<const char*>(value);
  const bool isZero = std::all_of(valueBytes, valueBytes + type->size, [](char c) { return !c; });
  Array* array = nullptr;
  if (isZero && !isSmall(bytes, type->alignment)) {
    array = emptyArrayIn(allocateZeroed(bytes, type->alignment), bytes, *type, count);
  } else {
    array = sprout_array_new(type, count);
    char* first = elementAt(array, *type, 0);
    if (isZero || type->size == 1) {
      std::memset(first, isZero ? 0 : valueBytes[0], total);
    } else if (count > 0) {
      fillWithCopies(first, total, value, type->size);
    }
    if (!isZero) retainElements(*type, first, count);
  }
  array->length = count;
  return array;
}

Array* copyOfRange(const Array* source, const ElementType& type, std::int64_t start,
                   std::int64_t end) {
  return copyWithRoom(source, type, start, end - start, end - start);
}

Array* sprout_array_append_range(Array* array, const ElementType* type, const Array* source,
                                 std::int64_t start, std::int64_t end) {
  const bool isOwnSource = array == source;
  array = makeRoom(array, *type, end - start);
  char* to = elementAt(array, *type, array->length);
  copyBytes(to, elementAt(isOwnSource ? array : source, *type, start), (end - start) * type->size);
  array->length += end - start;
  retainElements(*type, to, end - start);
  return array;
}

// `insert` and `remove` move an element from or to the end. Near the front, it goes the other way
// round, and the array then starts one element earlier or later.
Array* sprout_array_move_element(Array* array, const ElementType* type, std::int64_t from,
                                 std::int64_t to) {
  array = makeRoom(array, *type, 0);
  const auto [low, high] = std::minmax(from, to);
  if (high != array->length - 1 || low >= high - low ||
      (high - low) * type->size <= kMaxShiftedBytes) {
    rotateBetween(array, *type, from, to);
  } else if (from < to) {
    rotateBetween(array, *type, from, 0);
    array = moveFirstToEnd(array, *type);
  } else {
    array = moveLastToFront(array, *type);
    rotateBetween(array, *type, 0, to);
  }
  return array;
}

Array* sprout_array_unshare(Array* array, const ElementType* type) {
  return sprout_array_unshare_start(array, type, array->length);
}

Array* sprout_array_unshare_start(Array* array, const ElementType* type, std::int64_t length) {
  return array->count == 1 ? array : unshared(array, *type, length, length);
}

Array* sprout_array_reserve(Array* array, const ElementType* type, std::int64_t more) {
  return makeRoom(array, *type, more);
}

void sprout_array_free(Array* array) { freeArray(array); }

}  // namespace sprout::runtime
