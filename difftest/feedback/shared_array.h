#pragma once

#include <cstddef>

#include <sys/mman.h>

#include "difftest/support/error.h"

namespace sprout::difftest {

// Zeroed memory that this process shares with its later forks. A page costs nothing until it is
// used.
template <class Element>
class SharedArray {
 public:
  explicit SharedArray(std::size_t size)
      : bytes_(size * sizeof(Element)),
        data_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (data_ == MAP_FAILED) refuse("cannot map memory");
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { munmap(data_, bytes_); }

  Element* data() const { return static_cast<Element*>(data_); }
  Element& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::size_t bytes_;
  void* data_;
};

}  // namespace sprout::difftest
