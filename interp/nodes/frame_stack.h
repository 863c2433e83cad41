#pragma once

// An interpreted program uses two stacks of the same size. Its frames lie on this one, which grows
// upwards and is checked by each call. The nodes that are waiting for a value lie on the native
// one, which the runtime guards.

#include <cstddef>
#include <span>

#include "interp/nodes/node.h"

namespace sprout::interp {

class FrameStack {
 public:
  FrameStack() = default;
  FrameStack(const FrameStack&) = delete;
  FrameStack& operator=(const FrameStack&) = delete;
  ~FrameStack();

  // Call it as a run starts.
  void start();
  Frame firstFrame() const { return memory_.data() + kFrameHeaderSize; }
  // Keeps `frameLimit` far enough from the end for a frame of this size.
  void reserveFrame(std::size_t size);

 private:
  std::span<std::byte> memory_;
  std::size_t largestFrame_ = 0;
};

}  // namespace sprout::interp
