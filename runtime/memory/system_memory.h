#pragma once

// Memory from the C library and the kernel.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <sys/mman.h>

#include "runtime/process/failure.h"

namespace sprout::runtime {

inline constexpr std::size_t kHugePageSize = std::size_t{2} << 20;

// A stack that grows past this gets huge pages, as deep recursion is otherwise mostly page faults.
inline constexpr std::size_t kShallowStackSize = 2 * kHugePageSize;

constexpr std::size_t alignUp(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

inline char* alignUp(char* address, std::size_t alignment) {
  return address + (-reinterpret_cast<std::uintptr_t>(address) & (alignment - 1));
}

inline void* orOutOfMemory(void* block) {
  if (block == nullptr) sprout_out_of_memory();
  return block;
}

// To be given back with `free`.
inline void* allocateBlock(std::size_t size, std::size_t alignment) {
  if (alignment <= alignof(std::max_align_t)) return orOutOfMemory(std::malloc(size));
  return orOutOfMemory(std::aligned_alloc(alignment, alignUp(size, alignment)));
}

// Zeroed pages that cost nothing until they are used, or null.
inline char* mapPages(std::size_t size, int flags = 0) {
  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return mapping == MAP_FAILED ? nullptr : static_cast<char*>(mapping);
}

}  // namespace sprout::runtime
