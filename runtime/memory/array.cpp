#include "runtime/memory/array.h"

#include <algorithm>
#include <cstring>

#include "runtime/memory/heap_control.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/copy_report.h"
#include "runtime/process/short_bytes.h"

namespace sprout::runtime {

Array sprout_empty_array = {.count = kStaticCount};

namespace {

// More than any machine has, and far enough from overflow for the sums below.
constexpr std::size_t kMaxArrayBytes = std::size_t{1} << 56;

char* elementAt(const Array* array, const ElementType& type, std::int64_t position) {
  return const_cast<char*>(reinterpret_cast<const char*>(array)) + elementsOffset(type.alignment) +
         position * type.size;
}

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
            .smallSize = isSmall(bytes, type.alignment) ? static_cast<std::uint32_t>(bytes) : 0,
            .length = 0,
            .capacity = capacityIn(bytes, type, capacity)};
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
[[gnu::always_inline]] inline Array* copyOfRange(const Array* source, const ElementType& type,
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

Array* copyOfShared(Array* array, const ElementType& type, std::int64_t capacity) {
  --array->count;
  if (countCopy != nullptr) countCopy(array->length * type.size);
  return copyOfRange(array, type, 0, array->length, capacity);
}

Array* growUnshared(Array* array, const ElementType& type, std::int64_t capacity) {
  const std::size_t used = array->length * type.size;
  const std::size_t bytes = bytesFor(type, capacity);
  if (array->smallSize == 0 && !isSmall(bytes, type.alignment)) {
    const std::size_t kept = elementsOffset(type.alignment) + used;
    array = static_cast<Array*>(growLarge(array, kept, bytes, type.alignment));
    array->capacity = capacityIn(bytes, type, capacity);
    return array;
  }
  Array* grown = newArray(type, capacity);
  copyBytes(elementAt(grown, type, 0), elementAt(array, type, 0), used);
  grown->length = array->length;
  freeArray(array);
  return grown;
}

// Short arrays skip the first doublings. Text takes up 32, 64, 128 and 256 bytes with its header.
std::int64_t nextCapacity(const ElementType& type, std::int64_t capacity) {
  if (type.size == 1) return 2 * capacity + (capacity == 0 ? 0 : sizeof(Array));
  return std::max<std::int64_t>(2 * capacity, type.size <= 56 ? 4 : 1);
}

Array* makeRoom(Array* array, const ElementType& type, std::int64_t more) {
  if (array->count == 1 && more <= array->capacity - array->length) return array;
  std::int64_t needed = 0;
  if (__builtin_add_overflow(array->length, std::max<std::int64_t>(more, 0), &needed)) {
    sprout_out_of_memory();
  }
  if (array->count == 1) {
    return growUnshared(array, type, std::max(needed, nextCapacity(type, array->capacity)));
  }
  return copyOfShared(array, type, std::max(needed, more == 1 ? nextCapacity(type, 0) : 0));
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

Array* sprout_array_copy_range(const Array* source, const ElementType* type, std::int64_t start,
                               std::int64_t end) {
  return copyOfRange(source, *type, start, end - start, end - start);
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

Array* sprout_array_move_element(Array* array, const ElementType* type, std::int64_t from,
                                 std::int64_t to) {
  array = makeRoom(array, *type, 0);
  const std::size_t size = type->size;
  auto* held = static_cast<char*>(__builtin_alloca(size));
  char* source = elementAt(array, *type, from);
  char* target = elementAt(array, *type, to);
  copyBytes(held, source, size);
  if (from < to) {
    std::memmove(source, source + size, target - source);
  } else {
    std::memmove(target + size, target, source - target);
  }
  copyBytes(target, held, size);
  return array;
}

Array* sprout_array_unshare(Array* array, const ElementType* type) {
  return array->count == 1 ? array : copyOfShared(array, *type, array->length);
}

Array* sprout_array_reserve(Array* array, const ElementType* type, std::int64_t more) {
  return makeRoom(array, *type, more);
}

void sprout_array_free(Array* array) { freeArray(array); }

}  // namespace sprout::runtime
