#include "interp/nodes/frame_stack.h"

#include <algorithm>
#include <limits>

#include <sys/mman.h>

#include "runtime/memory/system_memory.h"
#include "runtime/start/stack.h"

namespace sprout::interp {

FrameStack::~FrameStack() {
  if (!memory_.empty()) munmap(memory_.data(), memory_.size());
}

void FrameStack::start() {
  if (memory_.empty()) {
    memory_ = std::as_writable_bytes(runtime::mapStack(runtime::programStackSize()));
    if (memory_.size() > runtime::kShallowStackSize) {
      const std::span deepPart = memory_.subspan(runtime::kShallowStackSize);
      madvise(deepPart.data(), deepPart.size(), MADV_HUGEPAGE);
    }
  }
  latestFrame = firstFrame();
  reserveFrame(0);
}

void FrameStack::reserveFrame(std::size_t size) {
  // A small value at the end of a frame may be read as a whole word.
  largestFrame_ = std::max(largestFrame_, size + kWordSize);
  if (largestFrame_ > std::min<std::size_t>(memory_.size(), std::numeric_limits<Offset>::max())) {
    runtime::sprout_stack_overflow();
  }
  frameLimit = memory_.data() + (memory_.size() - largestFrame_);
}

}  // namespace sprout::interp
