#include "interp/nodes/stacks.h"

#include <algorithm>
#include <exception>
#include <limits>

#include <sys/mman.h>

#include "runtime/memory/system_memory.h"
#include "runtime/start/stack.h"

namespace sprout::interp {
namespace {

// Below the first frame: its caller's site.
constexpr std::size_t kFirstFrame = kWordSize;

std::uintptr_t nativePosition() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

Stacks::~Stacks() {
  if (frames_ != nullptr) munmap(frames_, size_);
}

Frame Stacks::start() {
  const std::size_t size = runtime::programStackSize();
  if (frames_ == nullptr) {
    // Offsets into a frame have 32 bits, which no frame that fits can outgrow.
    size_ = std::min<std::size_t>(size, std::numeric_limits<Offset>::max());
    frames_ = static_cast<std::byte*>(runtime::orOutOfMemory(runtime::mapPages(size_)));
    if (size_ > runtime::kShallowStackSize) {
      madvise(frames_ + runtime::kShallowStackSize, size_ - runtime::kShallowStackSize,
              MADV_HUGEPAGE);
    }
  }
  nativeEnd_ = nativePosition() - size;
  reserveFrame(0);
  return frames_ + kFirstFrame;
}

void Stacks::reserveFrame(std::size_t size) {
  // A small value at the end of a frame may be read as a whole word.
  largestFrame_ = std::max(largestFrame_, size + kWordSize);
  if (largestFrame_ > size_) runtime::sprout_stack_overflow();
  frameLimit = frames_ + (size_ - largestFrame_);
}

void Stacks::runCompiler(const std::function<void()>& work) const {
  // Changing stacks costs system calls, more than most functions take to build.
  if (nativePosition() > nativeEnd_ + runtime::kDefaultStackSize / 2) return work();
  std::exception_ptr failure;
  runtime::runOnLargeStack([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sprout::interp
