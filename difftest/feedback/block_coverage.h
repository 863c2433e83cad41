#pragma once

// Which blocks of this executable's machine code have run, found without instrumenting it.
//
// The compiler lists each block's address in a section that is never loaded
// (cmake/BlockMaps.cmake). A fork puts a breakpoint on every block that has not run yet; when one
// is hit, the handler counts it and puts the original byte back. So a block costs one signal in
// all, and `sprout`, which is made of the same object files, runs the very code that it would run
// without this.
//
// Machine blocks tell more than lines do. Each condition of an `&&` has its own, and so has each
// inlined copy of a function and each instance of a template, such as an operator at one type.

#include <cstdint>
#include <optional>
#include <vector>

#include "difftest/feedback/shared_array.h"

namespace sprout::difftest {

class BlockCoverage {
 public:
  BlockCoverage();

  // 0 if the executable was built without the list.
  std::size_t blockCount() const { return blocks_.size(); }
  std::uint64_t blocksReached() const { return reached_[0]; }

  // Call this in a fork: it changes the process's code for good.
  void startTracing() const;

 private:
  std::vector<std::uintptr_t> blocks_;  // Sorted.
  // Both are indexed by the distance from the first block.
  std::optional<SharedArray<std::uint8_t>> originalBytes_;
  std::optional<SharedArray<bool>> hasRun_;
  SharedArray<std::uint64_t> reached_{1};
};

}  // namespace sprout::difftest
