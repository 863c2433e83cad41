#pragma once

// Where an array's elements lie, for the files of this folder that move them.

#include <cstddef>
#include <cstdint>

#include "runtime/abi/abi.h"

namespace sprout::runtime {

inline char* elementAt(const Array* array, const ElementType& type, std::int64_t position) {
  return static_cast<char*>(array->elements) + position * static_cast<std::ptrdiff_t>(type.size);
}

// The room before the first element of an array that has its own storage. Elements must take space.
inline std::int64_t roomInFront(const Array* array, const ElementType& type) {
  if (!array->isDisplaced) return 0;
  const char* storage = reinterpret_cast<const char*>(array) + elementsOffset(type.alignment);
  return (elementAt(array, type, 0) - storage) / type.size;
}

// Makes such an array start `steps` elements later, or earlier. No element moves.
inline void shiftStart(Array* array, const ElementType& type, std::int64_t steps) {
  array->elements = elementAt(array, type, steps);
  array->isDisplaced =
      array->elements != reinterpret_cast<char*>(array) + elementsOffset(type.alignment);
}

}  // namespace sprout::runtime
