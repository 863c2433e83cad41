#include "frontend/base/support/large_pages.h"

#include <sys/mman.h>

namespace sprout {

void preferHugePages(void* start, std::size_t size) {
  if (std::align(kHugePageSize, kHugePageSize, start, size) != nullptr) {
    madvise(start, size - size % kHugePageSize, MADV_HUGEPAGE);
  }
}

}  // namespace sprout
