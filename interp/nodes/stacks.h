#pragma once

// An interpreted program uses two stacks of the same size. Its frames lie on one that is kept here,
// and the nodes that are waiting for a value on the native one, which the runtime guards.

#include <cstddef>
#include <functional>

#include "interp/nodes/node.h"

namespace sprout::interp {

class Stacks {
 public:
  Stacks() = default;
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  // Call it on the program's native stack as a run starts. Returns the first frame.
  Frame start();
  // Keeps `frameLimit` far enough from the end for a frame of this size.
  void reserveFrame(std::size_t size);
  // Runs the compiler, which recurses deeply, however little is left of the program's stack.
  void runCompiler(const std::function<void()>& work) const;

 private:
  std::byte* frames_ = nullptr;
  std::size_t size_ = 0;
  std::size_t largestFrame_ = 0;
  std::uintptr_t nativeEnd_ = 0;
};

}  // namespace sprout::interp
