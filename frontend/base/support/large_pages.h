#pragma once

// On a large program the compiler would spend a fifth of its time in page faults, so its big tables
// ask for huge pages.

#include <cstddef>
#include <memory>

namespace sprout {

inline constexpr std::size_t kHugePageSize = std::size_t{2} << 20;

// Only a hint, for memory that has not been touched yet.
void preferHugePages(void* start, std::size_t size);

template <class T>
struct TableAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  TableAllocator() = default;
  template <class Other>
  TableAllocator(const TableAllocator<Other>& /*other*/) {}
  bool operator==(const TableAllocator&) const = default;

  T* allocate(std::size_t count) {
    T* items = std::allocator<T>().allocate(count);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): tables of pointers are meant.
    if (const std::size_t size = count * sizeof(T); size > kHugePageSize)
      preferHugePages(items, size);
    return items;
  }
  void deallocate(T* items, std::size_t count) { std::allocator<T>().deallocate(items, count); }
};

}  // namespace sprout
